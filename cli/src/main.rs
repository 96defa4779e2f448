//! The `sov` command: arguments, files, progress, printing and exit codes.

mod commands;
mod flags;
mod io;
mod print;
mod process;

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::{Answer, Command};
use crate::io::opened;
use crate::print::console::Console;
use crate::print::help;
use crate::process::signals;

/// Generate, edit and draw worlds for the game Sovereign, and check and repair its saves.
#[derive(Parser)]
#[command(
    name = "sov",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  sov generate --seed 42 --preview world.png -o world.sov
  sov validate saves/
  sov repair broken.sov -o mended.sov

`sov help COMMAND` explains a command, with examples. In place of a file, `-` means stdin or \
stdout. A save may be gzipped.

Exit codes: 0 done, or the answer is yes; 1 the answer is no (invalid, different, not found); 2 \
the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print no progress, notes or summaries; results, warnings and errors are still printed
    #[arg(long, short, global = true, help_heading = "Global options")]
    quiet: bool,

    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,

    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Global options")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn main() -> ExitCode {
    let mut command = help::grouped(Cli::command(), Command::GROUPS);
    let cli = Cli::from_arg_matches(&command.get_matches_mut())
        .unwrap_or_else(|error| error.format(&mut command).exit());
    let console = Console::new(cli.quiet, cli.json);
    let answer = run(cli, &console).and_then(|answer| console.finish().map(|()| answer));
    signals::wait_if_interrupted();
    ExitCode::from(match answer {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
        Err(error) => {
            console.error(&error);
            2
        }
    })
}

fn run(cli: Cli, console: &Console) -> anyhow::Result<Answer> {
    signals::install()?;
    // A pool that starts on first use panics if it cannot. With 0, it has a thread for each core.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from));
    pool.build_global().map_err(|cause| {
        anyhow::anyhow!("cannot start the threads: {cause}; allow more memory, or lower --threads")
    })?;
    // Bytes that change under a reader can break what it has checked. The change is then the error.
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if opened::check_unwritten().is_ok() {
            report_panic(panic);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| cli.command.run(console)));
    opened::check_unwritten()?;
    outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
}
