//! `sov items`.

mod convert;
mod edit;
mod resolve;
mod show;

use anyhow::Result;

use super::Answer;
use crate::print::console::Console;

/// Show, resolve and edit moved-item lists, bare or inside a save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov items show moved.txt
  sov items resolve --lands lands/ --moved moved.txt --around 1_0
  sov items move moved.txt b --to 1020,40 --lands lands/ --in-place
  sov items add world.sov gem_02 --qty 3 --into _me --in-place

An edit of a bare list is printed unless -o or --in-place says where it goes.")]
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
