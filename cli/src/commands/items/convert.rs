//! `sov items convert`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use sov_savefmt::Part;
use sov_savefmt::items::Spelling;

use crate::flags::values::one_of;
use crate::io::edit::Destination;
use crate::io::part::PartText;
use crate::print::console::Console;

/// Write an item list in another syntax, or take it out of a save
///
/// A list can be written in three ways. The game reads `named`, which starts with "moved:". `plain` is the
/// same without that name, and with spaces between its lists. `json` is for other tools.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov items convert world.sov --to json")]
pub struct Args {
    /// An item list in any syntax, or a save that holds one
    file: PathBuf,

    /// The syntax to write [default: named, or json with --json]
    #[arg(long, value_name = "SYNTAX", value_parser = one_of(&Spelling::ALL, Spelling::key))]
    to: Option<Spelling>,

    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let spelling = args.to.unwrap_or(if console.json { Spelling::Json } else { Spelling::Named });
    let spelt = |part: &PartText| {
        part.list(console)?.spelt(spelling).with_context(|| part.input().to_string())
    };
    if !args.destination.in_place {
        return args.destination.extract(&args.file, Part::Items, console, spelt);
    }
    args.destination.edit(&args.file, Part::Items, console, |part| {
        let input = part.input();
        if spelling == Spelling::Json && input.is_save() {
            bail!("{input}: a save holds its list as the game spells it; write the JSON with -o");
        }
        Ok((spelt(part)?, ()))
    })
}
