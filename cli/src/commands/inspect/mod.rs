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

/// Show what a save holds, and where it is damaged
///
/// This prints the save's header, a table of which bytes hold which part of the world, and each
/// fault with the bytes around it. It shows all that it can of a file, however broken.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov inspect broken.sov
  sov inspect world.sov --tile 120,45
  git config diff.sov.textconv 'sov inspect --stats'

It exits with 0 even if the save is damaged. For a verdict, use `sov validate`.")]
pub struct Args {
    /// The save to inspect
    save: PathBuf,

    /// Show only this tile's values, such as its biome, elevation and owner
    #[arg(long, value_name = "X,Y", value_parser = values::point, conflicts_with = "stats")]
    tile: Option<Point>,

    /// Add statistics: the range of each kind of value, the shares of biomes and resources, the
    /// nations, and a checksum for each square of the map. The text suits `git diff`, since it
    /// leaves out byte offsets unless the file has errors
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
