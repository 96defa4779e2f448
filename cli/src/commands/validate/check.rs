//! Finding the files, telling what each is, and checking a few at a time.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use sov_inspect::classify::{FileKind, classify_found, may_be_ours};
use sov_inspect::lists::{TextFile, check_files};
use sov_inspect::validate::{Options, validate};
use sov_savefmt::files::check_finished;
use sov_savefmt::items::LandKey;
use sov_savefmt::{Contents, Error, Finding, TextKind};

use super::report::Checked;
use crate::io::input::Input;
use crate::io::tree::{self, Tree};
use crate::print::console::Console;
use crate::process::jobs;

enum Outcome {
    Checked(Result<Vec<Finding>, String>),
    /// Lands and moved lists are checked against each other once all are found.
    Held(TextKind, Contents),
    /// A file in a folder that is none of ours.
    PassedOver,
}

/// Checks every file that `paths` stand for, and gives them in order, with the number of files in
/// folders that were passed over.
pub fn all(paths: &[PathBuf], options: &Options, console: &Console) -> (Vec<Checked>, usize) {
    let Tree { files, folders, passed_over } = tree::search(paths, None, may_be_ours);
    let found: Vec<PathBuf> = files.into_iter().map(|file| file.path).collect();
    let named: HashSet<&PathBuf> = paths.iter().collect();

    let progress = console.progress(found.len() as u64, "{pos}/{len} files");
    let outcomes = jobs::each(found.iter().collect(), |path| {
        let outcome = one(path, !named.contains(path), options);
        progress.inc(1);
        outcome.unwrap_or_else(|error| match error {
            Error::Refused(finding) => Outcome::Checked(Ok(vec![finding])),
            error => Outcome::Checked(Err(error.to_string())),
        })
    });

    let held = found.iter().zip(&outcomes).filter_map(|(path, outcome)| match outcome {
        Outcome::Held(kind, bytes) => {
            Some(TextFile { path, kind: *kind, bytes, from_folder: !named.contains(path) })
        }
        _ => None,
    });
    let mut of_held = check_files(&held.collect::<Vec<_>>(), options.lands).into_iter();
    let passed_over =
        passed_over + outcomes.iter().filter(|it| matches!(it, Outcome::PassedOver)).count();
    let lands = paths.iter().filter(|path| LandKey::from_path(path).is_some());
    let of_lands = lands.filter_map(|land| Some(land.parent()?.to_owned()));
    let unfinished =
        BTreeSet::from_iter(folders.into_iter().chain(of_lands)).into_iter().filter_map(|folder| {
            let finding = check_finished(&folder).err()?;
            Some(Checked::new(folder, Ok(vec![finding])))
        });
    let checked = found.into_iter().zip(outcomes).filter_map(|(path, outcome)| match outcome {
        Outcome::Checked(result) => Some(Checked::new(path, result)),
        Outcome::Held(_, contents) => {
            let findings = of_held.next()?;
            let result = contents.check_unwritten().map(|()| findings);
            Some(Checked::new(path, result.map_err(|error| error.to_string())))
        }
        Outcome::PassedOver => None,
    });
    (unfinished.chain(checked).collect(), passed_over)
}

fn one(path: &Path, from_folder: bool, options: &Options) -> Result<Outcome, Error> {
    let input = Input::open_damaged(path)?;
    let kind = if from_folder { classify_found(path, &input.contents) } else { input.kind() };
    let contents = input.contents;
    let findings = match kind {
        None if from_folder => return Ok(Outcome::PassedOver),
        Some(FileKind::Text(kind)) => {
            contents.check()?;
            if matches!(kind, TextKind::Land | TextKind::Items) {
                return Ok(Outcome::Held(kind, contents));
            }
            Ok(check_files(&[TextFile { path, kind, bytes: &contents, from_folder }], None)
                .concat())
        }
        _ => validate(&contents, options),
    };
    contents.check_unwritten().and(findings).map(|findings| Outcome::Checked(Ok(findings)))
}
