//! Files whose header the reader cannot use: what is left of it, and a stand-in made of that.

mod dimensions;
mod members;
pub(super) mod torn;

use memchr::memmem;
use sov_savefmt::json::Document;
use sov_savefmt::limits::MAX_HEADER_BYTES;
use sov_savefmt::{
    Code, FRAME_MAGIC, Finding, FormatVersion, HEADER_START, Reading, Result, Size, keys, memory,
};

use self::dimensions::Dimensions;
pub(crate) use self::members::Members;
use super::zeros;

/// No header is shorter than this.
const SHORTEST_HEADER: usize = 100;
/// A file with this many frames is taken for version 2.
const FEWEST_FRAMES: usize = 3;

/// What is left of a header that does not survive whole.
#[derive(Debug)]
pub(crate) struct BrokenHeader {
    pub members: Members,
    pub version: FormatVersion,
    pub dimensions: Option<Dimensions>,
    pub stated_length: Option<usize>,
    /// Its exact text, where that is still JSON.
    pub document: Option<Document>,
}

/// The length that a file gives for its header, if a header could have it.
pub(crate) fn stated_length(file: &[u8]) -> Option<usize> {
    let length = u32::from_le_bytes(*file.first_chunk()?) as usize;
    (SHORTEST_HEADER..=MAX_HEADER_BYTES).contains(&length).then_some(length)
}

/// The members of a version 2 readable header that are the save's, not the container's.
pub(super) fn shown_members(readable: &Document) -> Result<Document> {
    let is_the_saves = |key| keys::GAME.contains(&key) || keys::OPTIONAL.contains(&key);
    readable.edited(|key, json| is_the_saves(key).then_some(json))
}

impl BrokenHeader {
    /// What is left of the header of a save that has no usable one, and the findings.
    pub(in crate::damage) fn of(
        file: &[u8],
        reading: &Reading,
        hint: Option<Size>,
    ) -> Result<Option<(Self, Vec<Finding>)>> {
        let mut findings = reading.survey().findings.clone();
        let is_past_us = |finding: &Finding| matches!(finding.code, Code::TooNew | Code::OverLimit);
        if reading.stated_length().is_some() || findings.first().is_none_or(is_past_us) {
            return Ok(None);
        }
        let mut members = Members::of_file(file)?;
        let ends = [members.end, stated_length(file)].map(|end| Some(HEADER_START + end?));
        let (stated_end, ends) = (ends[1], Vec::from_iter(ends.into_iter().flatten()));

        let version = version(file, &members.whole);
        let dimensions = match version {
            FormatVersion::V1 => dimensions::find(file, &members.whole, &ends, hint),
            _ => {
                members.whole = shown_members(&members.whole)?;
                dimensions::find(&[], &members.whole, &[], hint)
            }
        };
        let start = dimensions.and_then(|it| it.start).map(|start| start.min(file.len()));
        let blank = zeros::leading(file);
        if findings[0].code == Code::NotASave {
            let follows_a_hole = blank >= zeros::SHORTEST_RUN
                && (version == FormatVersion::V2 || dimensions::resembles_a_field(&file[blank..]));
            if !follows_a_hole && (start.is_none() || start == stated_end) {
                return Ok(None);
            }
            let message = "the header is overwritten, and layers follow it";
            let finding = Finding::new(Code::HeaderDamaged, message);
            findings = vec![finding.at_bytes(0..start.unwrap_or(blank))];
        }
        // A side that the file does not bear out is damage, however large it is.
        findings
            .retain(|it| it.code != Code::OverLimit || !dimensions.is_some_and(|it| it.is_sure));
        let end = start.or(ends.first().copied()).unwrap_or(blank).min(file.len());
        // A hole that starts in the header may go on past it.
        findings.splice(0..0, zeros::within(file, 0..end + zeros::leading(&file[end..])));
        let stated_length = stated_length(file);
        let document = reading.readable_header().filter(|_| version == FormatVersion::V1).cloned();
        Ok(Some((Self { members, version, dimensions, stated_length, document }, findings)))
    }

    /// Where the layers start in the file, if anything tells.
    pub fn end(&self) -> Option<usize> {
        self.dimensions?.start
    }

    /// `file` with a readable header in place of this one, if the map's size is known.
    pub(super) fn replaced_in(&self, file: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(Dimensions { size, start, .. }) = self.dimensions else { return Ok(None) };
        let header = self.members.completed(size)?;
        let (text, start) = (header.document().text(), start.map(|start| start.min(file.len())));
        let payload = &file[start.unwrap_or(file.len())..];
        // Padding keeps every offset what it is in the file.
        let end = (HEADER_START + text.len()).max(start.unwrap_or(0));
        let mut bytes = memory::zeroed(end + payload.len())?;
        bytes[..end].fill(b' ');
        bytes[..HEADER_START].copy_from_slice(&((end - HEADER_START) as u32).to_le_bytes());
        bytes[HEADER_START..][..text.len()].copy_from_slice(text.as_bytes());
        bytes[end..].copy_from_slice(payload);
        Ok(Some(bytes))
    }
}

fn version(file: &[u8], members: &Document) -> FormatVersion {
    let has_frames = || memmem::find_iter(file, FRAME_MAGIC).nth(FEWEST_FRAMES - 1).is_some();
    match members.whole_number(keys::FORMAT_VERSION) {
        Some(1) => FormatVersion::V1,
        Some(2) => FormatVersion::V2,
        _ if has_frames() => FormatVersion::V2,
        _ => FormatVersion::V1,
    }
}
