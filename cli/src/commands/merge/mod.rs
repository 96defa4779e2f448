//! `sov merge`.

mod report;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use sov_inspect::classify::FileKind;
use sov_inspect::merge::{Side, draw_item_conflicts, merge_items, merge_saves, merge_states};
use sov_inspect::render::Picture;
use sov_savefmt::files::StagedFile;
use sov_savefmt::{Part, TextKind, parallel};

use self::report::Report;
use super::Answer;
use crate::flags::values;
use crate::io::edit::stage_text;
use crate::io::input::{Input, is_standard_stream};
use crate::io::output::{self, Force, Output};
use crate::io::part::{PartText, noun};
use crate::io::picture;
use crate::print::console::Console;
use crate::print::findings;

/// Combine two people's changes to the same save, item list or state
///
/// Give the file as it was before either of you changed it, and then your two versions. Whatever
/// only one side changed is taken from that side. A conflict is a place or a value that both
/// changed in different ways. Conflicts are listed, and OURS is kept in them unless --prefer says
/// otherwise.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov merge base.sov mine.sov yours.sov --png conflicts.png -o merged.sov
  sov merge base.sov mine.sov yours.sov --prefer theirs -o merged.sov
  git config merge.sov.driver 'sov merge %O %A %B -o %A --force'

Exit codes: 0 merged; 1 merged, but with conflicts; 2 nothing was written.")]
pub struct Args {
    /// The file before either side changed it. If both sides created the file, give an empty one
    base: PathBuf,

    /// Our version. A merged save takes its format, id and time from this one
    ours: PathBuf,

    /// Their version
    theirs: PathBuf,

    /// Write the result to this file, which may be OURS
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,

    /// Take this side's version in every conflict, and exit with 0
    #[arg(long, value_name = "SIDE", value_parser = values::one_of(&Side::ALL, Side::key))]
    prefer: Option<Side>,

    /// Draw a map of each side's changes and of the conflicts
    #[arg(long, value_name = "PNG")]
    png: Option<PathBuf>,

    /// List every conflict, not only the first 20
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    force: Force,
}

/// One merge's files.
struct Job<'j> {
    base: Option<&'j Input>,
    sides: [&'j Input; 2],
    winner: Side,
    output: &'j Output,
    wants_picture: bool,
    console: &'j Console,
}

/// A merge whose output is written, but not yet under its name.
struct Merged {
    staged: Option<StagedFile>,
    picture: Option<Picture>,
    report: Report,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let paths = [&args.base, &args.ours, &args.theirs];
    if paths.iter().filter(|path| is_standard_stream(path)).count() > 1 {
        bail!("only one of BASE, OURS and THEIRS can be stdin");
    }
    let png = args.png.as_deref().map(|path| picture::output(path, args.force)).transpose()?;
    let output = Output::new(&args.output, args.force.existing())?;
    png.iter().try_for_each(|png| output.refuse_sharing(png))?;
    let output = paths.iter().try_fold(output, |output, input| output.editing(input))?;

    let inputs = parallel::try_map(paths, |path| Input::open(path))?;
    let [base, ours, theirs] = [0, 1, 2].map(|index| &inputs[index]);
    let output = output.gzipped(ours.contents.was_gzipped().then_some(true));
    let job = Job {
        base: Some(base).filter(|base| !base.contents.is_empty()),
        sides: [ours, theirs],
        winner: args.prefer.unwrap_or(Side::Ours),
        output: &output,
        wants_picture: png.is_some(),
        console,
    };
    let Merged { staged, picture, report } = match job.part()? {
        Some(part) => job.texts(part)?,
        None => job.saves()?,
    };
    let staged_picture = (png.zip(picture))
        .map(|(png, picture)| png.stage(console, |out| Ok(out.write_all(&picture.to_png()?)?)))
        .transpose()?;
    drop(inputs);
    output::commit(staged_picture.and_then(|(staged, _)| staged))?;
    output.commit(staged)?;

    report.print(console, args.prefer.is_some(), args.all)?;
    Ok((report.conflicts.is_empty() || args.prefer.is_some()).into())
}

impl Job<'_> {
    fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.sides.into_iter().chain(self.base)
    }

    /// What the files hold, if they are not saves. One of no known kind is left to the reader.
    fn part(&self) -> Result<Option<Part>> {
        let name = |kind| if let FileKind::Text(kind) = kind { noun(kind) } else { "a save" };
        let mut known = self.inputs().filter_map(|input| Some((input, input.kind()?)));
        let Some((first, kind)) = known.next() else { return Ok(None) };
        if let Some((other, other_kind)) = known.find(|(_, other)| *other != kind) {
            let (kind, other_kind) = (name(kind), name(other_kind));
            bail!("{first} is {kind}, but {other} is {other_kind}; merge three files of one kind");
        }
        Ok(match kind {
            FileKind::Save => None,
            FileKind::Text(TextKind::Items) => Some(Part::Items),
            FileKind::Text(TextKind::State) => Some(Part::State),
            _ => {
                bail!("{first}: saves, item lists and states can be merged, but not {}", name(kind))
            }
        })
    }

    fn saves(&self) -> Result<Merged> {
        self.output.refuse_terminal()?;
        let files = parallel::try_map(self.inputs(), Input::load)?;
        let (ours, theirs, base) = (&files[0], &files[1], files.get(2).map(|file| &file.save));
        let merged =
            merge_saves(base, ours, theirs, self.winner).with_context(|| self.failure())?;
        let form = merged.form(&ours.form)?;
        let stage = || self.output.stage(self.console, |out| form.write(&merged.save, out));
        // The base is not checked, since none of its tiles can reach the result.
        let check = || {
            [0, 1].into_iter().try_for_each(|side| {
                let warnings = self.sides[side].check_for_rewriting(&files[side])?;
                findings::warn(self.console, self.sides[side], &warnings);
                anyhow::Ok(())
            })
        };
        // A staged file can still be dropped, so the check need not hold up the disk.
        let (staged, _) = if self.output.can_be_withdrawn() {
            let (staged, checked) = parallel::beside(stage, check);
            checked.and(staged)?
        } else {
            check().and_then(|()| stage())?
        };
        let picture = self.wants_picture.then(|| merged.picture()).transpose()?;
        let report = Report {
            winner: self.winner,
            conflicts: merged.conflicts,
            renumbered: merged.renumbered,
            size: Some(merged.save.header.size()),
        };
        Ok(Merged { staged, picture, report })
    }

    fn texts(&self, part: Part) -> Result<Merged> {
        // Each is read by itself first, so that its faults come with its name.
        let read = |input| {
            let text = PartText::open(input, part)?;
            match part {
                Part::Items => text.list(self.console).map(drop)?,
                Part::State => text.state(self.console).map(drop)?,
            }
            Ok(text.text)
        };
        let texts = self.inputs().map(read).collect::<Result<Vec<_>>>()?;
        let (ours, theirs, base) = (&texts[0], &texts[1], texts.get(2).map(|text| &**text));
        let merge = if part == Part::Items { merge_items } else { merge_states };
        let merged = merge(base, ours, theirs, self.winner).with_context(|| self.failure())?;
        if self.wants_picture && part == Part::State {
            self.console.warn("--png has no effect, since a state has no map");
        }
        let picture = (self.wants_picture && part == Part::Items)
            .then(|| draw_item_conflicts(ours, theirs, &merged.conflicts))
            .transpose()?;
        let staged = stage_text(&merged.text, self.output, self.console)?;
        let report = Report {
            winner: self.winner,
            conflicts: merged.conflicts,
            renumbered: Vec::new(),
            size: None,
        };
        Ok(Merged { staged, picture, report })
    }

    fn failure(&self) -> String {
        format!("cannot merge {} and {}", self.sides[0], self.sides[1])
    }
}
