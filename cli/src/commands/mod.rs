//! One module a subcommand, each with its `Args` and its `run`.

mod completions;
mod diff;
mod edit;
mod export;
mod extract;
mod generate;
mod inspect;
mod items;
mod list;
mod manpages;
mod merge;
mod migrate;
mod pack;
mod recipe;
mod render;
mod repair;
mod search;
mod state;
mod unpack;
mod validate;
mod view;

use crate::print::console::Console;

/// How a job that could be done came out: exit code 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

macro_rules! commands {
    ($($heading:literal { $($name:ident => $module:ident,)+ })+) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($($name($module::Args),)+)+
        }

        impl Command {
            /// Each heading of `sov --help`, with the names of its commands.
            pub const GROUPS: &[(&str, &[&str])] = &[$(($heading, &[$(stringify!($module)),+])),+];

            pub fn run(self, console: &Console) -> anyhow::Result<Answer> {
                match self {
                    $($(Self::$name(args) => $module::run(args, console),)+)+
                }
            }
        }
    };
}

commands! {
    "Making a world, for a content author" {
        Generate => generate,
        Recipe => recipe,
        Search => search,
        Edit => edit,
        Merge => merge,
        Unpack => unpack,
        Pack => pack,
        View => view,
        Render => render,
        Export => export,
    }
    "Checking and converting files, for CI" {
        Validate => validate,
        Diff => diff,
        Migrate => migrate,
    }
    "Recovering a damaged save, for an engineer" {
        List => list,
        Extract => extract,
        Inspect => inspect,
        Repair => repair,
    }
    "Item lists and game state" {
        Items => items,
        State => state,
    }
    "Setting up your shell" {
        Completions => completions,
        Manpages => manpages,
    }
}
