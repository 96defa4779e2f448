//! The first step: a file that the reader can open, with every byte back where it belongs.

use std::borrow::Cow;

use sov_savefmt::{Code, Contents, Error, Finding, Layers, Reading, Result, Size, TilesByLayer};

use super::header::{BrokenHeader, torn};
use super::payload::{Offsets, is_version_1, tiles_at};
use super::shifts::{self, Guide};
use super::transport::decoded::{self, Residue};
use super::transport::{endings, wrapped};
use super::zeros;

/// More wrappings than this are no accident.
const MOST_WRAPPINGS: usize = 8;

/// A file with all undone that can be.
#[derive(Default)]
pub(crate) struct Restored<'a> {
    /// The bytes to read. They are borrowed if they are the file's own.
    pub bytes: Cow<'a, [u8]>,
    /// The damage that was undone and that moved bytes, outermost first.
    pub causes: Vec<Finding>,
    /// What is wrong with the structure of `bytes`, and with the header that they replace.
    pub findings: Vec<Finding>,
    /// Tiles that the reader takes for present, but that hold nothing of the save.
    pub lost: TilesByLayer,
    /// Tiles at which bytes were put back or taken out without proof.
    pub guessed: TilesByLayer,
    /// Where the first shift is that a write torn over a save with another header would leave.
    pub possible_tear: Option<usize>,
    pub broken_header: Option<BrokenHeader>,
    pub residue: Option<Residue>,
    /// Whether a guide could place bytes better.
    pub wants_guide: bool,
}

/// What is known of a save from outside its file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints<'h> {
    /// The map's size, should the header have lost it.
    pub size: Option<Size>,
    pub guide: Option<Guide<'h>>,
}

impl<'a> Restored<'a> {
    /// Restores the file that `reading` reads. That costs nothing if it is whole.
    pub fn of(contents: &'a Contents, reading: &Reading, hints: Hints) -> Result<Self> {
        let mut restored = match Self::unwrapped(contents, reading, hints, MOST_WRAPPINGS) {
            // What is inside the file may be past a limit, which is one more thing wrong with it.
            Err(Error::Refused(limit)) => {
                Self::as_it_is(contents, [&reading.survey().findings[..], &[limit]].concat())
            }
            other => other?,
        };
        restored.note_gzip(contents.check().err());
        if !contents.holes().is_empty() && restored.causes.is_empty() {
            restored.lost.extend(tiles_at(&restored.bytes, contents.holes()).runs());
        }
        Ok(restored)
    }

    fn as_it_is(bytes: &'a [u8], findings: Vec<Finding>) -> Self {
        Self { bytes: bytes.into(), findings, ..Self::default() }
    }

    /// Undoes what was done to the file as a whole, and then looks at what is inside.
    fn unwrapped(bytes: &'a [u8], reading: &Reading, hints: Hints, depth: usize) -> Result<Self> {
        if reading.survey().findings.first().is_none_or(|it| it.code == Code::TooNew) {
            return Ok(Self::as_it_is(bytes, reading.survey().findings.clone()));
        }
        if let Some(finding) = wrapped::lfs_pointer(bytes).or_else(|| zeros::whole_file(bytes)) {
            return Ok(Self::as_it_is(bytes, vec![finding]));
        }
        let unwrapped = match depth {
            0 => None,
            _ => wrapped::undo(bytes)?
                .map_or_else(|| decoded::undo_latin1(bytes), |it| Ok(Some(it)))?,
        };
        if let Some((cause, inner)) = unwrapped {
            let (inner, gzip) = wrapped::out_of_gzip(inner)?;
            let mut found = Self::inside(cause, inner, |inner| {
                Restored::unwrapped(inner, &Reading::new(inner), hints, depth - 1)
            })?;
            if found.findings.first().is_none_or(|finding| finding.code != Code::NotASave) {
                found.note_gzip(gzip);
                return Ok(found);
            }
        }
        let guide: Option<&Layers> = hints.guide.map(|guide| guide.layers);
        if let Some(decoded::Lossy { cause, bytes, lost, residue }) = decoded::lossy(bytes, guide)?
        {
            let (bytes, causes, wants_guide) = (bytes.into(), vec![cause], residue.is_some());
            return Ok(Self { bytes, causes, lost, residue, wants_guide, ..Self::default() });
        }
        // Dropped bytes can pass for lost carriage returns, and a guide tells the two apart.
        let in_place = Self::in_place(bytes, reading, hints)?;
        let Some((cause, undone)) = endings::undo(bytes, reading, guide)? else {
            return Ok(in_place);
        };
        if !undone.guessed.is_empty() && in_place.causes.len() == 1 && in_place.guessed.is_empty() {
            return Ok(in_place);
        }
        let unguided = Hints { guide: None, ..hints };
        let mut found = Self::inside(cause, undone.bytes, |inner| {
            Restored::in_place(inner, &Reading::new(inner), unguided)
        })?;
        found.guessed.extend(undone.guessed);
        found.wants_guide = found.has(Code::Truncated) || !found.guessed.is_empty();
        Ok(found)
    }

    /// Restores `inner`, which is what undoing `cause` gave.
    fn inside(
        cause: Finding,
        inner: Vec<u8>,
        restore: impl for<'i> FnOnce(&'i [u8]) -> Result<Restored<'i>>,
    ) -> Result<Self> {
        let mut found = restore(&inner)?;
        found.causes.insert(0, cause);
        let newer = if let Cow::Owned(bytes) = found.bytes { Some(bytes) } else { None };
        let found = Restored { bytes: Cow::default(), ..found };
        Ok(Self { bytes: newer.unwrap_or(inner).into(), ..found })
    }

    /// Stands in for a broken header, and takes out any shifts that the guide shows.
    fn in_place(bytes: &'a [u8], reading: &Reading, hints: Hints) -> Result<Self> {
        let mut restored = Self::as_it_is(bytes, zeros::explain(&reading.survey().findings, bytes));
        if let Some((header, findings)) = BrokenHeader::of(bytes, reading, hints.size)? {
            restored.findings = findings;
            if let Some(readable) = header.replaced_in(bytes)? {
                restored.stand_in(&header, readable);
            }
            restored.broken_header = Some(header);
        } else if reading.check().is_err() && !is_version_1(reading) {
            restored.findings.splice(0..0, torn::find(bytes)?);
        }
        if let Some(guide) = hints.guide
            && let Some((aligned, shifts)) = shifts::undo(&restored.bytes, guide)?
        {
            let now = Reading::new(&aligned).survey().findings.clone();
            restored.findings.retain(|it| !is_about_the_end(it));
            restored.findings.extend(now.into_iter().filter(is_about_the_end));
            restored.bytes = aligned.into();
            for shift in shifts {
                restored.causes.push(shift.cause);
                restored.lost.extend(shift.lost.runs());
                restored.guessed.extend(shift.guessed);
                restored.possible_tear = restored.possible_tear.or(shift.possible_tear);
            }
        }
        restored.findings.sort_by_key(is_about_the_end);
        Ok(restored)
    }

    fn stand_in(&mut self, header: &BrokenHeader, readable: Vec<u8>) {
        if let Some((end, dimensions)) = header.end().zip(header.dimensions) {
            // A header never ends in a zero, so however few zeros follow, they are not tiles.
            if self.bytes.get(end - 1) == Some(&0) {
                let zeros = end..end + zeros::leading(&self.bytes[end..]);
                self.lost.extend(Offsets { size: dimensions.size, start: end }.tiles(zeros));
            }
            if !self.has(Code::Truncated) {
                self.findings.extend(Reading::new(&readable).survey().findings.iter().cloned());
            }
        }
        self.bytes = readable.into();
    }

    /// A gzip that ends early explains a save that does.
    fn note_gzip(&mut self, damage: Option<Finding>) {
        let Some(damage) = damage else { return };
        match self.findings.iter_mut().find(|finding| finding.code == damage.code) {
            Some(same) => same.message += &format!("; {}", damage.message),
            None => self.findings.insert(0, damage),
        }
    }

    pub fn has(&self, code: Code) -> bool {
        self.findings.iter().any(|finding| finding.code == code)
    }
}

pub(super) fn is_about_the_end(finding: &Finding) -> bool {
    matches!(finding.code, Code::Truncated | Code::TrailingBytes)
}
