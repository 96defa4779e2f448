//! `sov inspect`.

mod file;
mod stats;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use sov_inspect::classify::FileKind;
use sov_inspect::describe::{Description, TileReport};
use sov_savefmt::{Point, TextKind};

use super::Answer;
use crate::flags::values;
use crate::io::input::{self, Input};
use crate::io::opened;
use crate::print::console::{Console, STRONG, styled};
use crate::print::{findings, table};

/// Show a save's header, byte map and damage, or its statistics, or one tile
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov inspect broken.sov
  sov inspect world.sov --tile 120,45
  git config diff.sov.textconv 'sov inspect --stats'

It shows all it can of a file however broken, and exits with 0; `sov validate` gives the verdict.")]
pub struct Args {
    /// The save
    save: PathBuf,

    /// Show only what is at this tile
    #[arg(long, value_name = "X,Y", value_parser = values::point, conflicts_with = "stats")]
    tile: Option<Point>,

    /// Add each layer's range, the shares of biomes and resources, the nations, and digests of the
    /// map's blocks. Byte offsets are left out unless the file has errors, which suits `git diff`
    #[arg(long)]
    stats: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let input = Input::open_damaged(&args.save).with_context(|| input::name(&args.save))?;
    if let Some(at) = args.tile {
        let report = TileReport::of(&input.contents, at).map_err(|error| input.refusal(error))?;
        opened::check_unwritten()?;
        findings::warn(console, &input, &report.findings);
        match console.json {
            true => console.json(&report)?,
            false => {
                for (label, value) in report.lines(&table::name) {
                    console.line(format_args!("{label:<12} {value}"));
                }
            }
        }
        return Ok(Answer::Yes);
    }

    match input.kind() {
        Some(FileKind::Text(TextKind::Items | TextKind::Land)) => {
            bail!("{input} is not a save; try `sov items show`")
        }
        Some(FileKind::Text(TextKind::State)) => {
            bail!("{input} is not a save; try `sov state show`")
        }
        _ => {}
    }
    let description =
        Description::of(&input.contents, args.stats).with_context(|| input.to_string())?;
    opened::check_unwritten()?;
    if console.json {
        console.json(&description)?;
    } else {
        file::print(console, &description);
        description.stats.iter().for_each(|it| stats::print(console, it));
    }
    Ok(Answer::Yes)
}

/// Starts a section, after a blank line.
fn heading(console: &Console, title: &str) {
    console.line(format_args!("\n{}", styled(STRONG, title)));
}
