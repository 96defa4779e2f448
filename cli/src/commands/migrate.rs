//! `sov migrate`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use serde_json::json;
use sov_inspect::migrate::{Migration, Target};
use sov_savefmt::files::Existing;
use sov_savefmt::{Error, FormatVersion, is_save_name};

use super::Answer;
use crate::flags::recipe;
use crate::io::input::{Input, is_standard_stream};
use crate::io::output::{Force, Output, names_a_folder};
use crate::io::tree::{self, Found};
use crate::print::console::{Console, count, file_size};
use crate::print::escape::plain;
use crate::print::findings;

/// Convert saves between format versions, with nothing lost
///
/// Version 1 is the format that the game itself reads. Version 2 is several times smaller, and has
/// checksums that reveal damage. Converting a save and converting it back gives the same bytes. A
/// damaged save is refused, so run `sov repair` on it first.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov migrate world.sov --to 2 -o small.sov
  sov migrate world.sov --to 2 --base seed -o tiny.sov
  sov migrate saves/ --to 1 --in-place
  sov migrate fixtures/ --to 2 --check")]
#[command(group = clap::ArgGroup::new("destination").required(true))]
pub struct Args {
    /// Saves, or folders to search for .sov and .sov.gz files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The version to write: 1 is the game's own, 2 is compressed and checksummed
    #[arg(long, value_name = "N")]
    to: FormatVersion,

    /// Make the file tiny, by storing only what differs from the world that the classic generator makes
    /// of the save's seed
    #[arg(long, value_parser = ["seed"])]
    base: Option<String>,

    /// With --base, the recipe that made the world, if the save does not record it
    #[arg(long, value_name = "FILE", requires = "base")]
    recipe: Option<PathBuf>,

    /// The save to write, or the folder for several
    #[arg(long, short, value_name = "OUT", group = "destination")]
    output: Option<PathBuf>,

    /// Replace each file, after reading the new one back to check it
    #[arg(long, group = "destination")]
    in_place: bool,

    /// Write nothing, and exit 1 if any file would change
    #[arg(long, group = "destination")]
    check: bool,

    #[command(flatten)]
    force: Force,
}

/// The file that a save's new form goes to. `--check` has none.
type Destination = Option<(PathBuf, Existing)>;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Migrated,
    Unchanged,
    WouldMigrate,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    path: String,
    status: Status,
    from: FormatVersion,
    bytes_before: u64,
    bytes_after: Option<u64>,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let on_seed = args.base.is_some();
    ensure!(
        !on_seed || args.to != FormatVersion::V1,
        "version 1 has no deltas; use --base with --to 2"
    );
    let recipe = args.recipe.as_deref().map(recipe::read).transpose()?;
    let target =
        if on_seed { Target::DeltaOnSeed(recipe.as_ref()) } else { Target::Version(args.to) };
    let jobs = plan(&args)?;

    let total = jobs.len();
    let progress = console.progress(total as u64, "{pos}/{len} saves");
    let outcomes = crate::process::jobs::each(jobs, |job| {
        let outcome = job.and_then(|(path, destination)| {
            migrate(&path, target, destination, args.in_place, console)
        });
        progress.inc(1);
        outcome
    });
    progress.finish_and_clear();
    report(&outcomes, args.to, console)?;

    let would_change = outcomes.iter().flatten().any(|it| it.status == Status::WouldMigrate);
    let mut errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    if let Some(only) = errors.pop_if(|_| total == 1) {
        return Err(only);
    }
    let failures = errors.len();
    errors.into_iter().for_each(|error| console.error(&error));
    ensure!(failures == 0, "{failures} of {} could not be migrated", count(total, "file"));
    Ok((!would_change).into())
}

/// Each file with where its new form goes.
fn plan(args: &Args) -> Result<Vec<Result<(PathBuf, Destination)>>> {
    let found = tree::search(&args.paths, args.output.as_deref(), is_save_name).files;
    ensure!(!found.is_empty(), "found no .sov or .sov.gz files");
    let is_lone_file = matches!(&args.paths[..], [only] if !only.is_dir());
    let mut taken = HashSet::new();
    let mut destination = |Found { path, relative }: &Found| match &args.output {
        None if args.check => Ok(None),
        None if is_standard_stream(path) => bail!("stdin cannot be changed in place; use -o"),
        None => Ok(Some((path.clone(), Existing::Replace))),
        Some(file) if is_lone_file && !names_a_folder(file) => {
            Ok(Some((file.clone(), args.force.existing())))
        }
        Some(folder) if is_standard_stream(folder) => bail!("only one save can go to stdout"),
        Some(folder) if taken.insert(relative.clone()) => {
            Ok(Some((folder.join(relative), args.force.existing())))
        }
        Some(folder) => bail!(
            "{}: another save also goes to {}",
            path.display(),
            folder.join(relative).display()
        ),
    };
    Ok(found.iter().map(|found| Ok((found.path.clone(), destination(found)?))).collect())
}

fn migrate(
    path: &Path,
    target: Target,
    destination: Destination,
    in_place: bool,
    console: &Console,
) -> Result<Outcome> {
    let output = destination.map(|(file, existing)| Output::binary(&file, existing)?.editing(path));
    let input = Input::open(path)?;
    let migration =
        Migration::new(&input.contents, target).map_err(|error| input.refusal(error))?;
    let is_needed = migration.is_needed();
    let outcome = Outcome {
        path: input.to_string(),
        status: if is_needed { Status::WouldMigrate } else { Status::Unchanged },
        from: migration.from(),
        bytes_before: input.contents.len() as u64,
        bytes_after: None,
    };
    // A save that needs no change may lie in a folder that cannot be written.
    let Some(output) = output.filter(|_| is_needed || !in_place).transpose()? else {
        return Ok(outcome);
    };
    let (output, mut warnings) =
        (output.gzipped(in_place.then(|| input.contents.was_gzipped())), Vec::new());
    let written = match is_standard_stream(&output.path) {
        true => output.stage(console, |out| migration.write(out).map(|found| warnings = found)),
        false => output.stage_file(|path, existing, gzipped| {
            let (file, found) = migration.stage(path, existing, gzipped)?;
            let length = file.length();
            warnings = found;
            Ok((Some(file), length))
        }),
    };
    // A library's error that is not one of writing is about the input.
    let (staged, bytes) = written.map_err(|error| match error.downcast_ref::<Error>() {
        None | Some(Error::Io(_)) => error,
        Some(_) => input.refusal(error.downcast().expect("it is one")),
    })?;
    findings::warn(console, &input, &warnings);
    drop(migration);
    drop(input);
    output.commit(staged)?;
    let status = if is_needed { Status::Migrated } else { Status::Unchanged };
    Ok(Outcome { status, bytes_after: Some(bytes), ..outcome })
}

fn report(outcomes: &[Result<Outcome>], to: FormatVersion, console: &Console) -> Result<()> {
    if console.json {
        let failures = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
        let errors: Vec<_> = failures.map(|error| format!("{error:#}")).collect();
        let files: Vec<_> = outcomes.iter().flatten().collect();
        return console.json(&json!({ "to": to, "files": files, "errors": errors }));
    }
    for Outcome { path, from, status, bytes_before, bytes_after, .. } in outcomes.iter().flatten() {
        let (path, sizes) = (
            plain(path),
            [bytes_before, bytes_after.as_ref().unwrap_or(&0)].map(|bytes| file_size(*bytes)),
        );
        match status {
            Status::WouldMigrate => {
                console.line(format_args!("{path}: would migrate from version {from}"))
            }
            Status::Migrated => console.summary(format_args!(
                "{path}: version {from} to {to}, {} to {}",
                sizes[0], sizes[1]
            )),
            Status::Unchanged if outcomes.len() == 1 => {
                let copied = if bytes_after.is_some() { ", so a copy was written" } else { "" };
                console.summary(format_args!("{path}: already version {to}{copied}"))
            }
            Status::Unchanged => {}
        }
    }
    if outcomes.len() > 1 {
        let unchanged =
            outcomes.iter().flatten().filter(|outcome| outcome.status == Status::Unchanged).count();
        console.summary(format_args!(
            "{}, {unchanged} already version {to}",
            count(outcomes.len(), "file")
        ));
    }
    Ok(())
}
