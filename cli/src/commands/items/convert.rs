//! `sov items convert`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use sov_savefmt::items::Spelling;

use crate::carrier::{Carrier, Destination, Part, write_text};
use crate::console::Console;
use crate::input::Input;
use crate::values::one_of;

/// Write a list in either spelling, or as JSON. From a save, this takes the list out
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov items convert world.sov --to json")]
pub struct Args {
    /// A list in any spelling, or a save
    file: PathBuf,

    /// The spelling to write [default: named, which the game reads; with --json, json]
    #[arg(long, value_name = "SPELLING", value_parser = one_of(&Spelling::ALL, Spelling::key))]
    to: Option<Spelling>,

    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let spelling = args.to.unwrap_or(if console.json { Spelling::Json } else { Spelling::Named });
    let input = Input::open(&args.file)?;
    let output = args.destination.or_stdout(&input, false)?;
    let carrier = Carrier::open(&input, Part::Items)?;
    let text = carrier.list(console)?.spelt(spelling).with_context(|| input.to_string())?;
    if !args.destination.is_in_place() {
        return write_text(&text, &output, console);
    }
    if carrier.is_in_save() && spelling == Spelling::Json {
        bail!("{input}: a save holds its list as the game spells it; write the JSON with -o");
    }
    carrier.write(&text, &output, console)
}
