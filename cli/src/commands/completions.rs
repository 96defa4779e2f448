//! `sov completions`.

use clap::CommandFactory;

use super::Answer;
use crate::print::console::Console;

/// Print the script that lets a shell complete sov's commands and options
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov completions bash > ~/.local/share/bash-completion/completions/sov
  sov completions fish > ~/.config/fish/completions/sov.fish")]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Answer> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "sov", &mut script);
    console.line(String::from_utf8(script)?.trim_end());
    Ok(Answer::Yes)
}
