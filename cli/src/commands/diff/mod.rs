//! `sov diff`.

mod items;
mod lists;
mod saves;

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;
use sov_inspect::diff::{Options, SaveDiff};
use sov_savefmt::items::Lands;
use sov_savefmt::parallel;

use super::Answer;
use crate::io::input::Input;
use crate::io::lands::{self, Source};
use crate::io::opened;
use crate::io::output::{Force, Output};
use crate::io::picture;
use crate::print::console::Console;
use crate::print::findings;

/// Show what differs between two saves, item lists or states
///
/// This compares what the files hold, not their bytes, so a save equals its compressed copy. For
/// saves it lists the header's values, the tiles, territory and nations that changed. For item
/// lists it says which items moved.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov diff monday.sov tuesday.sov --ignore id,createdAt
  sov diff before.sov after.sov --tolerance 1e-4 --png changes.png --legend
  sov diff old-moved.txt new-moved.txt --lands lands/

Exit codes: 0 the files are equal; 1 they differ; 2 they could not be compared.")]
pub struct Args {
    /// The earlier file
    a: PathBuf,

    /// The later file
    b: PathBuf,

    /// A folder of land files, which give each item's starting place. With it, an item that only
    /// one list has counts as moved, not as added or removed
    #[arg(long, value_name = "DIR")]
    lands: Option<PathBuf>,

    /// Count elevations, temperatures and humidities as equal if they differ by no more than this
    /// [default: they must be identical]
    #[arg(long, value_name = "T", value_parser = tolerance, allow_negative_numbers = true)]
    tolerance: Option<f64>,

    /// Leave these header keys or layers out of the comparison. Saves written at different times
    /// always differ in `id,createdAt`
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    ignore: Vec<String>,

    /// List every difference, not only the first 20 of each kind
    #[arg(long)]
    all: bool,

    /// Draw a map of the differences
    #[arg(long, value_name = "PNG")]
    png: Option<PathBuf>,

    /// Add a key to the colours, when the picture is of two saves
    #[arg(long, requires = "png")]
    legend: bool,

    #[command(flatten)]
    force: Force,
}

#[derive(Serialize)]
struct Verdict<'v> {
    equal: bool,
    #[serde(flatten)]
    saves: &'v SaveDiff,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let png = args.png.as_deref().map(|path| picture::output(path, args.force)).transpose()?;
    let lands = lands::load_optional(args.lands.as_deref(), console)?;
    let sides = Source::open_pair(&args.a, &args.b, console)?;
    if let [Some(a), Some(b)] = sides.each_ref().map(Source::save) {
        return of_saves([a, b], &args, lands.as_ref(), png.as_ref(), console);
    }
    if args.tolerance.is_some() || !args.ignore.is_empty() {
        bail!("--tolerance and --ignore apply only where both files are saves");
    }
    if args.legend {
        console.warn("--legend has no effect, since it is for the picture of two saves");
    }
    lists::run(&sides, lands.as_ref(), png.as_ref(), console)
}

fn of_saves(
    [a, b]: [&Input; 2],
    args: &Args,
    lands: Option<&Lands>,
    png: Option<&Output>,
    console: &Console,
) -> Result<Answer> {
    let (before, after) = parallel::join(|| a.load(), || b.load());
    let (before, after) = (before?, after?);
    findings::about_values(console, a, &before);
    findings::about_values(console, b, &after);
    let sizes = [&before, &after].map(|save| save.header.size());
    if sizes[0] != sizes[1] {
        let [a, b] = sizes;
        console.note(format_args!(
            "the maps are {a} and {b}; tiles are compared where both have them"
        ));
    }

    let ignore: Vec<String> = args.ignore.iter().map(|key| key.trim().to_owned()).collect();
    let options = Options { tolerance: args.tolerance, ignore, lands };
    for key in options.unknown_names([&before, &after]) {
        console.warn(format_args!(
            "--ignore {key} has no effect: neither save has such a key or layer"
        ));
    }
    let diff = SaveDiff::between(&before, &after, &options);
    opened::check_unwritten()?;
    for (input, warnings) in [a, b].into_iter().zip(&diff.warnings) {
        findings::warn(console, input, warnings);
    }
    if let Some(png) = png {
        picture::write(
            console,
            png,
            &diff.picture([&before.save, &after.save], &options, args.legend)?,
        )?;
    }

    let equal = diff.is_empty();
    if console.json {
        console.json(&Verdict { equal, saves: &diff })?;
    } else if equal {
        console.note("no differences");
    } else {
        saves::print(console, &diff, args.all);
        diff.items.iter().for_each(|items| items::print(&items.changes(), console));
        diff.state.iter().for_each(|state| lists::print_state(state, console));
    }
    Ok(equal.into())
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number =
        text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number that is not negative, such as 0.001")
}
