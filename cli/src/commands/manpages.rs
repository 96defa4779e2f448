//! `sov manpages`.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_mangen::Man;

use super::Answer;
use crate::io::output::{self, Force};
use crate::print::console::{Console, count};
use crate::print::escape::plain;

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov manpages -o ~/.local/share/man/man1")]
pub struct Args {
    /// The folder to write the pages into
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Answer> {
    let mut root = crate::Cli::command().disable_help_subcommand(true);
    root.build();
    let (mut pending, mut pages) = (vec![root], Vec::new());
    while let Some(command) = pending.pop() {
        pending.extend(command.get_subcommands().cloned());
        let page = Man::new(command);
        pages.push((page.get_filename(), page));
    }
    let (number, existing) = (pages.len(), args.force.existing());
    output::stage_folder(
        console,
        &args.output,
        existing,
        pages,
        |page, out| Ok(page.render(out)?),
    )?
    .commit()?;
    console.summary(format_args!("{}: {}", plain(args.output.display()), count(number, "page")));
    Ok(Answer::Yes)
}
