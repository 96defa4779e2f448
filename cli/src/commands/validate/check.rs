//! Finding the files, telling what each is, and checking a few at a time.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use sov_inspect::lists::{TextFile, check_files, is_text_file_name, kind_in_folder};
use sov_inspect::validate::{Options, validate};
use sov_savefmt::files::is_save_name;
use sov_savefmt::items::LandKey;
use sov_savefmt::{Contents, Error, Finding, TextKind};

use super::report::Checked;
use crate::console::Console;
use crate::input::Input;
use crate::tree;

/// A held file up to this long is copied, since a process may map only so many.
const COPIED_BYTES: usize = 1 << 20;

enum Outcome {
    Checked(Result<Vec<Finding>, String>),
    /// Lands and moved lists are checked against each other once all are found.
    Held(TextKind, Contents),
    /// A file in a folder that is none of ours.
    PassedOver,
}

/// Checks every file that `paths` stand for, and gives them in order.
pub fn all(paths: &[PathBuf], options: &Options, console: &Console) -> Vec<Checked> {
    let found = tree::files(paths, |path| is_save_name(path) || is_text_file_name(path));
    let found: Vec<PathBuf> = found.into_iter().map(|file| file.path).collect();
    let named: HashSet<&PathBuf> = paths.iter().collect();

    let progress = console.progress(found.len() as u64, "{pos}/{len} files");
    let outcomes = tree::each(found.iter().collect(), |path| {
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
    let checked = found.into_iter().zip(outcomes).filter_map(|(path, outcome)| match outcome {
        Outcome::Checked(result) => Some(Checked::new(path, result)),
        Outcome::Held(..) => Some(Checked::new(path, Ok(of_held.next()?))),
        Outcome::PassedOver => None,
    });
    checked.collect()
}

fn one(path: &Path, from_folder: bool, options: &Options) -> Result<Outcome, Error> {
    let contents = Input::open_damaged(path)?.contents;
    let kind = match LandKey::from_path(path) {
        _ if is_save_name(path) => None,
        Some(_) => Some(TextKind::Land),
        None if from_folder => kind_in_folder(path, &contents),
        None => TextKind::of(&contents),
    };
    let Some(kind) = kind else {
        if from_folder && !is_save_name(path) {
            return Ok(Outcome::PassedOver);
        }
        return Ok(Outcome::Checked(Ok(validate(&contents, options)?)));
    };
    contents.check()?;
    Ok(match kind {
        TextKind::Land | TextKind::Items if contents.len() > COPIED_BYTES => {
            Outcome::Held(kind, contents)
        }
        TextKind::Land | TextKind::Items => Outcome::Held(kind, Contents::new(contents.to_vec())?),
        TextKind::State | TextKind::Rules => {
            let file = TextFile { path, kind, bytes: &contents, from_folder };
            Outcome::Checked(Ok(check_files(&[file], None).concat()))
        }
    })
}
