//! Checking a set of text files, each in the light of the others.

use std::collections::BTreeMap;
use std::path::Path;

use sov_savefmt::items::{ItemList, Land, LandKey, Lands};
use sov_savefmt::state::{Rules, State};
use sov_savefmt::{Code, Finding, Severity, TextKind, parallel, text};

/// A file to check.
pub struct TextFile<'a> {
    /// Where it is. Lands in one folder are one world.
    pub path: &'a Path,
    /// What it holds.
    pub kind: TextKind,
    /// Its contents.
    pub bytes: &'a [u8],
    /// Whether it was found by searching a folder, so that all its neighbours are here too.
    pub from_folder: bool,
}

/// The findings of each file. Moved lists are checked against `lands` or, failing that, against
/// the lands among `files` if those are all in one folder.
pub fn check_files(files: &[TextFile], lands: Option<&Lands>) -> Vec<Vec<Finding>> {
    let mut findings = vec![Vec::new(); files.len()];
    let worlds: Vec<_> =
        land_folders(files).map(|folder| check_lands(files, &folder, &mut findings)).collect();
    let (lands, is_whole) = match (lands, &worlds[..]) {
        (None, [(lands, is_whole)]) => (Some(lands), *is_whole),
        _ => (lands, true),
    };
    let others = parallel::map(files, |file| match (file.kind, text::decode(file.bytes)) {
        (TextKind::Land, _) => Vec::new(),
        (_, Err(finding)) => vec![finding],
        (TextKind::Items, Ok(text)) => check_moved(&text, lands, is_whole),
        (TextKind::State, Ok(text)) => State::check(&State::unquoted(&text)),
        (TextKind::Rules, Ok(text)) => Rules::check(&text),
    });
    for ((findings, more), file) in findings.iter_mut().zip(others).zip(files) {
        findings.extend(more);
        // The readers count bytes in the decoded text.
        if !findings.is_empty() && text::decode(file.bytes).is_ok() {
            *findings = findings.drain(..).map(|it| text::place_in_file(it, file.bytes)).collect();
        }
    }
    findings
}

/// The warning for a moved list that holds nothing at all, as a write that failed may leave it.
pub fn blank_list(text: &str) -> Option<Finding> {
    let message = "the list is blank, and is read as `moved:`";
    text.trim().is_empty().then(|| Finding::warning(Code::Syntax, message))
}

fn check_moved(text: &str, lands: Option<&Lands>, is_whole: bool) -> Vec<Finding> {
    let mut findings = ItemList::check(text, lands);
    findings.extend(blank_list(text));
    for finding in &mut findings {
        if !is_whole && matches!(finding.code, Code::MissingHolder | Code::MissingParent) {
            finding.severity = Severity::Warning;
        }
    }
    findings
}

/// The numbers of the land files of each folder. One that is not named as a land stands alone.
fn land_folders(files: &[TextFile]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let mut folders = BTreeMap::<_, Vec<usize>>::new();
    for (number, file) in files.iter().enumerate().filter(|(_, it)| it.kind == TextKind::Land) {
        let folder = LandKey::from_path(file.path).and(file.path.parent()).unwrap_or(file.path);
        folders.entry(folder.to_owned()).or_default().push(number);
    }
    folders.into_values()
}

/// The folder's readable lands, and whether they are known to be all that the world has.
fn check_lands(
    files: &[TextFile],
    folder: &[usize],
    findings: &mut [Vec<Finding>],
) -> (Lands, bool) {
    let read = parallel::map(folder, |number| {
        let file = &files[*number];
        let text = text::decode(file.bytes).map_err(|finding| vec![finding])?;
        Land::parse_or_check(LandKey::from_path(file.path).unwrap_or_default(), &text)
    });
    let (mut lands, mut numbers) = (Vec::new(), Vec::new());
    for (number, land) in folder.iter().zip(read) {
        match land {
            Ok(land) => {
                lands.push(land);
                numbers.push(*number);
            }
            Err(errors) => findings[*number] = errors,
        }
    }
    let is_complete = |file: &TextFile| file.from_folder && LandKey::from_path(file.path).is_some();
    let is_whole = lands.len() == folder.len() && folder.iter().any(|at| is_complete(&files[*at]));
    let lands = Lands::new(lands);
    for (number, found) in numbers.into_iter().zip(lands.check(is_whole)) {
        findings[number] = found;
    }
    (lands, is_whole)
}
