//! Files whose header the reader cannot use: what is left of it, and a stand-in made of that.

use memchr::memmem;
use sov_savefmt::json::Document;
use sov_savefmt::limits::MAX_HEADER_BYTES;
use sov_savefmt::{
    Code, Finding, FormatVersion, HEADER_START, Header, Reading, Result, Size, keys, memory,
};

use super::fields::Fields;
use super::plain::Plain;
use super::shape::{self, Shape};
use super::{Diagnosis, zeros};

/// What is left of a header that does not survive whole.
#[derive(Debug)]
pub(crate) struct Wreck {
    pub fields: Fields,
    pub version: FormatVersion,
    pub shape: Option<Shape>,
    /// Its exact text, where that is still JSON.
    pub document: Option<Document>,
}

impl Wreck {
    /// The surviving members, with the size that the file bears out.
    pub fn stand_in(&self, size: Size) -> Result<Header> {
        let mut members = self.fields.members.clone();
        for (key, side) in [(keys::WIDTH, size.width), (keys::HEIGHT, size.height)] {
            if members.whole_number(key) != Some(side as u64) {
                members.set_raw(key, &side.to_string())?;
            }
        }
        if members.raw(keys::POINTS).is_none() {
            members.set_raw(keys::POINTS, &format!("[{}]", self.fields.points.join(",")))?;
        }
        Header::completing(members)
    }
}

/// The diagnosis of a file that has no usable header, if that is so.
pub(super) fn examine(
    file: &[u8],
    reading: &Reading,
    hint: Option<Size>,
) -> Result<Option<Diagnosis>> {
    let findings = &reading.survey().findings;
    let is_past_us = |finding: &Finding| matches!(finding.code, Code::TooNew | Code::OverLimit);
    if reading.stated_length().is_some() || findings.first().is_none_or(is_past_us) {
        return Ok(None);
    }
    let stated_end = file.first_chunk().map(|length| u32::from_le_bytes(*length) as usize);
    let stated_end = stated_end.filter(|length| (100..=MAX_HEADER_BYTES).contains(length));
    let stated_end = stated_end.map(|length| HEADER_START + length);
    let text = file.get(HEADER_START..).unwrap_or_default();
    let mut fields = Fields::of(&text[..text.len().min(MAX_HEADER_BYTES)])?;
    let header_ends = [fields.end.map(|end| HEADER_START + end), stated_end];
    let header_ends: Vec<usize> = header_ends.into_iter().flatten().collect();

    let version = version(file, &fields.members);
    let shape = match version {
        FormatVersion::V1 => shape::find(file, &fields.members, &header_ends, hint),
        _ => {
            fields.members = shown_members(&fields.members)?;
            shape::find(&[], &fields.members, &[], hint)
        }
    };
    let start = shape.and_then(|shape| shape.start).map(|start| start.min(file.len()));
    let mut findings = findings.clone();
    if findings[0].code == Code::NotASave {
        let after_zeros = &file[zeros::leading(file)..];
        let follows_a_hole = file.len() - after_zeros.len() >= zeros::SHORTEST_RUN
            && (version == FormatVersion::V2 || shape::resembles_a_field(after_zeros));
        if !follows_a_hole && (start.is_none() || start == stated_end) {
            return Ok(None);
        }
        let message = "the header is overwritten, and layers follow it";
        let end = start.unwrap_or(file.len() - after_zeros.len());
        findings = vec![Finding::new(Code::HeaderDamaged, message).at_bytes(0..end)];
    }
    // A side that the file does not bear out is damage, however large it is.
    findings.retain(|finding| finding.code != Code::OverLimit || !shape.is_some_and(|s| s.is_sure));
    let header_end = start.or(header_ends.first().copied()).unwrap_or(zeros::leading(file));
    let hole = zeros::runs(file, 0..header_end.min(file.len())).into_iter().next();

    let document = reading.readable_header().filter(|_| version == FormatVersion::V1).cloned();
    let wreck = Wreck { fields, version, shape, document };
    let mut diagnosis = Diagnosis::of(findings);
    // A header never ends in a zero, so however few of them follow, they are not tiles.
    if let Some((start, shape)) =
        start.zip(shape).filter(|&(start, _)| file[..start].ends_with(&[0]))
    {
        let zeros = start..start + zeros::leading(&file[start..]);
        diagnosis.holes.extend(Plain::at(file, start, shape.size).tiles_touched_by(zeros));
    }
    if let Some(shape) = shape {
        diagnosis.stand_in(&wreck.stand_in(shape.size)?, file, start)?;
    }
    if let Some(hole) = hole {
        diagnosis.note_hole_in_header(hole);
    }
    Ok(Some(Diagnosis { wreck: Some(wreck), ..diagnosis }))
}

fn version(file: &[u8], members: &Document) -> FormatVersion {
    let has_frames = || memmem::find_iter(file, b"SOVF").nth(2).is_some();
    match members.whole_number(keys::FORMAT_VERSION) {
        Some(1) => FormatVersion::V1,
        Some(2) => FormatVersion::V2,
        _ if has_frames() => FormatVersion::V2,
        _ => FormatVersion::V1,
    }
}

/// The members of a version 2 readable header that are the save's, not the container's.
pub(crate) fn shown_members(readable: &Document) -> Result<Document> {
    let is_the_saves = |key| keys::GAME.contains(&key) || keys::OPTIONAL.contains(&key);
    readable.edited(|key, json| is_the_saves(key).then_some(json))
}

impl Diagnosis {
    /// Puts `header` before the layers that start at `start`, and looks at those.
    fn stand_in(&mut self, header: &Header, file: &[u8], start: Option<usize>) -> Result<()> {
        let (text, payload) = (header.document().text(), &file[start.unwrap_or(file.len())..]);
        // Padding keeps every offset what it is in the file.
        let end = (HEADER_START + text.len()).max(start.unwrap_or(0));
        let mut restored = memory::zeroed(end + payload.len())?;
        restored[..end].fill(b' ');
        restored[..HEADER_START].copy_from_slice(&((end - HEADER_START) as u32).to_le_bytes());
        restored[HEADER_START..][..text.len()].copy_from_slice(text.as_bytes());
        restored[end..].copy_from_slice(payload);
        let reading = Reading::new(&restored);
        if start.is_some() && self.findings.iter().all(|finding| finding.code != Code::Truncated) {
            self.findings.extend(reading.survey().findings.iter().cloned());
        }
        self.note_holes(&restored, &reading);
        drop(reading);
        self.restored = Some(restored);
        Ok(())
    }

    /// Zeros that start in the header are one finding, however far they reach.
    fn note_hole_in_header(&mut self, hole: std::ops::Range<usize>) {
        let finding = Finding::new(Code::Zeroed, zeros::message(hole.len())).at_bytes(hole.clone());
        let is_its_end = |other: &Finding| {
            let end = other.place.bytes.as_ref().map(|bytes| bytes.end);
            other.code == Code::Zeroed && end == Some(hole.end as u64)
        };
        self.findings.retain(|other| !is_its_end(other));
        self.findings.insert(0, finding);
    }
}
