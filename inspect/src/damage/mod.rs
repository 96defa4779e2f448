//! Why a file is broken. The reader sees symptoms, such as a wrong length; this names the cause.

mod decoded;
mod endings;
mod fields;
mod holes;
mod plain;
mod realign;
mod salvage;
mod shape;
#[cfg(test)]
pub(crate) mod tests;
mod wrapped;
mod wreck;
mod zeros;

use sov_savefmt::{Code, Contents, Error, Finding, Layers, Reading, Result, Size, TileRun};

pub(crate) use self::decoded::Residue;
pub(crate) use self::fields::Fields;
pub(crate) use self::wreck::{Wreck, shown_members};
pub(crate) use self::zeros::runs as zero_runs;

/// More wrappings than this are no accident.
const MOST_WRAPPINGS: usize = 8;

/// What happened to a file.
#[derive(Debug, Default)]
pub struct Diagnosis {
    /// All that is wrong but bad values, causes first. It replaces the reader's own findings.
    pub findings: Vec<Finding>,
    /// The file unwrapped, with changes to its bytes undone, or behind a stand-in for a broken
    /// header. Where there is one, this is what to read.
    pub restored: Option<Vec<u8>>,
    /// Tiles that the reader takes for present, but that hold nothing of the save.
    pub holes: Vec<TileRun>,
    /// Tiles where a carriage return was put back, or left out, without proof.
    pub(crate) guessed: Vec<TileRun>,
    /// Whether a source's layers would make `restored` better.
    pub(crate) wants_guides: bool,
    pub(crate) wreck: Option<Wreck>,
    pub(crate) residue: Option<Residue>,
}

/// What is known of a save from outside its file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints<'h> {
    /// The map's size, should the header have lost it.
    pub size: Option<Size>,
    /// Layers of the same world, to settle doubtful bytes.
    pub guides: &'h [Layers<'h>],
}

/// Names what happened to the file that `reading` reads. On a healthy file it looks at one word in
/// a few hundred bytes, and at the edges of long runs of zeros.
pub fn diagnose(contents: &Contents, reading: &Reading) -> Result<Diagnosis> {
    diagnose_with(contents, reading, Hints::default())
}

pub(crate) fn diagnose_with(
    contents: &Contents,
    reading: &Reading,
    hints: Hints,
) -> Result<Diagnosis> {
    let mut diagnosis = match unwrapping(contents, reading, hints, MOST_WRAPPINGS) {
        // What is inside the file may be past a limit, which is one more thing wrong with it.
        Err(Error::Refused(limit)) => {
            Diagnosis::of([&reading.survey().findings[..], &[limit]].concat())
        }
        other => other?,
    };
    diagnosis.note_gzip(contents.check().err());
    Ok(diagnosis)
}

/// Undoes what was done to the file as a whole, and then looks at what is inside.
fn unwrapping(bytes: &[u8], reading: &Reading, hints: Hints, depth: usize) -> Result<Diagnosis> {
    let first = reading.survey().findings.first();
    if first.is_none_or(|finding| finding.code == Code::TooNew) {
        return structure(bytes, reading, hints);
    }
    if let Some(finding) = wrapped::lfs_pointer(bytes).or_else(|| zeros::whole_file(bytes)) {
        return Ok(Diagnosis::of(vec![finding]));
    }
    let unwrapped = match depth {
        0 => None,
        _ => wrapped::undo(bytes)?.map_or_else(|| decoded::undo_latin1(bytes), |u| Ok(Some(u)))?,
    };
    if let Some((cause, inner)) = unwrapped {
        let (inner, gzip) = wrapped::out_of_gzip(inner)?;
        let mut found = unwrapping(&inner, &Reading::new(&inner), hints, depth - 1)?;
        if found.findings.first().is_none_or(|finding| finding.code != Code::NotASave) {
            found.note_gzip(gzip);
            return Ok(found.inside(cause, inner));
        }
    }
    if let Some(diagnosis) = decoded::lossy(bytes, hints.guides)? {
        return Ok(diagnosis);
    }
    if let Some((cause, undone)) = endings::undo(bytes, reading, hints.guides)? {
        let found = structure(&undone.bytes, &Reading::new(&undone.bytes), hints)?;
        let is_short = found.findings.iter().any(|finding| finding.code == Code::Truncated);
        let wants_guides = is_short || !undone.guessed.is_empty();
        let found = Diagnosis { guessed: undone.guessed, wants_guides, ..found };
        return Ok(found.inside(cause, undone.bytes));
    }
    structure(bytes, reading, hints)
}

/// Damage to parts of a file whose bytes are where they belong.
fn structure(bytes: &[u8], reading: &Reading, hints: Hints) -> Result<Diagnosis> {
    if let Some(diagnosis) = wreck::examine(bytes, reading, hints.size)? {
        return Ok(diagnosis);
    }
    let mut diagnosis = Diagnosis::of(reading.survey().findings.clone());
    zeros::explain(&mut diagnosis.findings, bytes);
    diagnosis.note_holes(bytes, reading);
    // The end of the file comes last.
    diagnosis.findings.sort_by_key(|it| matches!(it.code, Code::Truncated | Code::TrailingBytes));
    Ok(diagnosis)
}

impl Diagnosis {
    fn of(findings: Vec<Finding>) -> Self {
        Self { findings, ..Self::default() }
    }

    /// This diagnosis of `bytes`, as part of that of the file which `cause` made of them.
    fn inside(mut self, cause: Finding, bytes: Vec<u8>) -> Self {
        for finding in &mut self.findings {
            if !finding.message.starts_with(UNDONE) {
                finding.message.insert_str(0, UNDONE);
            }
        }
        self.findings.insert(0, cause);
        self.restored.get_or_insert(bytes);
        self
    }

    fn note_holes(&mut self, bytes: &[u8], reading: &Reading) {
        let Some(map) = plain::Plain::of(bytes, reading) else { return };
        let holes = holes::find(&map);
        self.findings.extend(holes::findings(&map, &holes));
        self.holes.extend(holes.into_iter().flat_map(|hole| map.tiles_touched_by(hole)));
    }

    /// A gzip that ends early explains a save that does.
    fn note_gzip(&mut self, damage: Option<Finding>) {
        let Some(damage) = damage else { return };
        match self.findings.iter_mut().find(|finding| finding.code == damage.code) {
            Some(same) => same.message += &format!("; {}", damage.message),
            None => self.findings.insert(0, damage),
        }
    }
}

/// Opens the message of a finding whose offsets count in the restored bytes.
const UNDONE: &str = "once that is undone: ";
