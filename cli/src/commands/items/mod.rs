//! `sov items`.

mod convert;
mod edit;
mod resolve;
mod show;

use anyhow::Result;

use super::Answer;
use crate::print::console::Console;

/// Show and edit the item lists of the game On Land
///
/// On Land's world is made of squares called lands. A land file gives the items that start in its
/// land. Whatever the player has since moved, added or removed is recorded in one item list, the
/// moved list. These commands work on that list, whether it is a file of its own or inside a save.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov items show moved.txt
  sov items resolve --lands lands/ --moved moved.txt --around 1_0
  sov items move moved.txt b --to 1020,40 --lands lands/ --in-place
  sov items add world.sov gem_02 --qty 3 --into _me --in-place

An edit writes its result to -o or --in-place. With neither, it prints the edited list; a save \
needs one of them.")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Show(show::Args),
    Resolve(resolve::Args),
    Move(edit::Move),
    Add(edit::Add),
    Remove(edit::Remove),
    Compact(edit::Compact),
    Convert(convert::Args),
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    match args.command {
        Command::Show(args) => show::run(&args, console),
        Command::Resolve(args) => resolve::run(&args, console),
        Command::Move(args) => args.run(console),
        Command::Add(args) => args.run(console),
        Command::Remove(args) => args.run(console),
        Command::Compact(args) => args.run(console),
        Command::Convert(args) => convert::run(&args, console),
    }?;
    Ok(Answer::Yes)
}
