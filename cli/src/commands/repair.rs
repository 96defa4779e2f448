//! `sov repair`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use sov_inspect::repair::{Account, Entry, Options, Source, repair};
use sov_savefmt::{Finding, Seed};

use super::Answer;
use crate::flags::recipe;
use crate::io::input::{self, Input, is_standard_stream};
use crate::io::output::{Force, Output};
use crate::print::console::{BAD, Console, DOUBTFUL, GOOD, STRONG, file_size, styled};
use crate::print::escape::plain;
use crate::print::findings::described;
use crate::print::{remedies, table};

/// Write a mended copy of a damaged save
///
/// What is lost is taken from a backup, or generated again from the seed that the save holds. Changes
/// made by players and authors are kept. A table says where each part of the copy comes from, and what
/// may be lost. The damaged file is never changed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov repair broken.sov -o mended.sov
  sov repair broken.sov --backup yesterday.sov -o mended.sov
  sov repair odd.sov --backup copy.sov --from-backup -o mended.sov
  sov repair edited.sov --from-seed -o pristine.sov

Exit codes:
  0  The copy is what was saved, as far as any evidence shows
  1  The copy is written, but the table names something that may be wrong
  2  Nothing is written: the save is beyond repair, or the backup, seed or recipe is of another world")]
pub struct Args {
    /// The damaged save
    save: PathBuf,

    /// Another save of the same world, to take lost parts from. It may be older
    #[arg(long, value_name = "SAVE")]
    backup: Option<PathBuf>,

    /// Undo every difference from the backup, even those that may be edits or play
    #[arg(long, requires = "backup", conflicts_with = "from_seed")]
    from_backup: bool,

    /// Put back the terrain that the seed generates, which also undoes any edits to it
    #[arg(long)]
    from_seed: bool,

    /// The world's seed, if the header has lost it
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    seed: Option<Seed>,

    /// The recipe that made the world, if the save does not record it
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,

    /// The save to write
    #[arg(long, short, value_name = "SAVE")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,
}

#[derive(Serialize)]
struct Report<'r> {
    path: String,
    output: String,
    bytes: u64,
    lossless: bool,
    #[serde(flatten)]
    account: &'r Account,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let output = Output::binary(&args.output, args.force.existing())?;
    let open = |path: &Path| Input::open_damaged(path).with_context(|| input::name(path));
    let (input, backup) = (open(&args.save)?, args.backup.as_deref().map(open).transpose()?);
    let recipe = args.recipe.as_deref().map(recipe::read).transpose()?;
    let options = Options {
        backup: backup.as_ref().map(|backup| &backup.contents),
        from_backup: args.from_backup,
        from_seed: args.from_seed,
        seed: args.seed.as_ref(),
        recipe: recipe.as_ref(),
    };
    let repaired = repair(&input.contents, &options).map_err(|error| {
        let verdict = if error.code().is_some() { " cannot be repaired" } else { "" };
        anyhow!("{input}{verdict}: {}{}", plain(&error), remedies::flags(error.remedies()))
    })?;
    let bytes = output.write(console, |out| repaired.write(out))?;

    let (account, lossless) = (&repaired.account, repaired.account.is_lossless());
    let output =
        if is_standard_stream(&args.output) { "stdout".into() } else { input::name(&args.output) };
    let report = Report { path: input.to_string(), output, bytes, lossless, account };
    if console.json {
        console.json(&report)?;
    } else if !console.quiet || !lossless {
        print(&report, console);
    }
    Ok(lossless.into())
}

fn print(report: &Report, console: &Console) {
    let Report { path, output, account, .. } = report;
    for finding in account.findings.iter().chain(&account.differences) {
        console.line(plain(format_args!("{path}: {}", described(finding))));
    }
    account.notes.iter().for_each(|note| console.warn(note));
    let is_untouched = |entry: &Entry| entry.source == Source::Kept;
    let is_unchanged =
        !account.findings.iter().any(Finding::is_error) && account.entries.iter().all(is_untouched);
    if !is_unchanged || !report.lossless {
        let titles = ["PART", "ROWS", "TILES", "NOW", "LOST"].map(|title| styled(STRONG, title));
        table::print(console, [titles].into_iter().chain(account.entries.iter().map(row)));
    }
    for finding in &account.unmended {
        console.line(plain(format_args!("{output}: not mended: {finding}")));
    }
    let verdict = match report.lossless {
        true if is_unchanged && account.differences.is_empty() && account.notes.is_empty() => {
            styled(GOOD, "the save is healthy, and was copied unchanged")
        }
        true if is_unchanged => {
            styled(GOOD, "no damage was found, and the save was copied unchanged")
        }
        false if is_unchanged => styled(BAD, "copied unchanged, with something unexplained"),
        true => styled(GOOD, "repaired in full"),
        false => styled(BAD, "repaired, with something lost or unexplained"),
    };
    console.line(format_args!("{}: {verdict} ({})", plain(output), file_size(report.bytes)));
}

fn row(entry: &Entry) -> [String; 5] {
    let source = match entry.source {
        Source::Backup => "from the backup",
        other => other.key(),
    };
    let now = format!("{source}{}", if entry.proven { ", proven by a checksum" } else { "" });
    [
        table::cell(entry.part.clone()),
        entry.area.map(|area| format!("{:?}", area.rows())).unwrap_or_default(),
        entry.tiles.map(|tiles| tiles.to_string()).unwrap_or_default(),
        if entry.loss.is_some() { styled(DOUBTFUL, now) } else { now },
        entry.loss.clone().unwrap_or_default(),
    ]
}
