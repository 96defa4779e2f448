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
    ($($name:ident => $module:ident,)+) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($name($module::Args),)+
        }

        impl Command {
            pub fn run(self, console: &Console) -> anyhow::Result<Answer> {
                match self {
                    $(Self::$name(args) => $module::run(args, console),)+
                }
            }
        }
    };
}

commands! {
    Generate => generate,
    Recipe => recipe,
    Search => search,
    Edit => edit,
    Render => render,
    View => view,
    Export => export,
    Unpack => unpack,
    Pack => pack,
    Migrate => migrate,
    List => list,
    Validate => validate,
    Inspect => inspect,
    Diff => diff,
    Merge => merge,
    Extract => extract,
    Repair => repair,
    Items => items,
    State => state,
    Completions => completions,
    Manpages => manpages,
}
