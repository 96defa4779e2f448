//! The start of a file, up to the first frame: the uncompressed header, its checksum and the bytes
//! that show a change of line endings. If it is damaged, the header's spare copy stands in.

use super::deflate;
use super::frame::{Finder, Frame, Slot};
use crate::format::{Envelope, HEADER_START};
use crate::json::Document;
use crate::{Code, Finding, keys};

/// What comes before the first frame. Any rewriting of line endings changes these bytes.
pub const LINE_ENDING_PROBE: &[u8; 4] = b"\r\n\x1a\n";
const SEAL_BYTES: usize = 8;
/// Well above what the shown values can come to.
const MAX_COPY_BYTES: usize = 8 << 20;

/// The bytes between the header's JSON and the first frame.
pub(super) fn seal(header_crc: u32) -> Vec<u8> {
    [header_crc.to_le_bytes(), *LINE_ENDING_PROBE].concat()
}

/// The readable header, and how far it can be believed.
pub(super) struct Front {
    pub header: Document,
    /// What the frames' checksums start from.
    pub crc: u32,
    /// Whether a checksum vouches for `header`.
    pub proven: bool,
    pub findings: Vec<Finding>,
}

impl Front {
    pub fn read(file: &[u8], envelope: Envelope) -> Self {
        let (end, findings) = (envelope.end(), envelope.wrong_length.into_iter().collect());
        let mut front = Self::of_proven(envelope.header, findings);
        let found = &file[end..file.len().min(end + SEAL_BYTES)];
        let Some(stored) = found.first_chunk().map(|crc| u32::from_le_bytes(*crc)) else {
            front.proven = false;
            return front;
        };
        if stored != front.crc {
            let failure = Finding::new(Code::Checksum, "the header does not match its checksum")
                .at_bytes(HEADER_START..end + 4);
            if let Some(spare) = Self::from_spare(file, &failure) {
                return spare;
            }
            // The first frame tells whether the damage is in the JSON or in its checksum.
            front.proven =
                Frame::at(file, end + SEAL_BYTES).is_some_and(|frame| frame.is_intact(front.crc));
            front.crc = if front.proven { front.crc } else { stored };
            front.findings.push(failure);
        } else if !LINE_ENDING_PROBE.starts_with(&found[4..]) {
            let (expected, found) = (LINE_ENDING_PROBE.escape_ascii(), found[4..].escape_ascii());
            let message = format!("expected \"{expected}\" after the header, found \"{found}\"");
            front
                .findings
                .push(Finding::new(Code::Checksum, message).at_bytes(end + 4..end + SEAL_BYTES));
        }
        front
    }

    /// Finds the header's copy in a file whose start could not be read because of `failure`.
    pub fn from_spare(file: &[u8], failure: &Finding) -> Option<Self> {
        let frame = Finder::new(file, 0).next(0, |slot| slot == Slot::HeaderCopy)?;
        let header = Document::parse(&deflate::expand(frame.part.data, MAX_COPY_BYTES)?).ok()?;
        header.whole_number(keys::FORMAT_VERSION).filter(|&version| version == 2)?;
        let mut finding = match failure.code {
            Code::Checksum | Code::HeaderDamaged => failure.clone(),
            _ => Finding::new(Code::HeaderDamaged, "the start of the file is overwritten")
                .at_bytes(0..file.len().min(HEADER_START + header.text().len())),
        };
        finding.message += "; its spare copy is intact";
        Some(Self::of_proven(header, vec![finding]))
    }

    fn of_proven(header: Document, findings: Vec<Finding>) -> Self {
        Self { crc: crc32fast::hash(header.text().as_bytes()), header, proven: true, findings }
    }

    /// Where the first frame belongs.
    pub fn end(&self) -> usize {
        HEADER_START + self.header.text().len() + SEAL_BYTES
    }

    /// Whether an intact copy frame is of this header, and not left over from another save.
    pub fn is_copied_in(&self, frame: &Frame) -> bool {
        let json = self.header.text().as_bytes();
        deflate::expand(frame.part.data, json.len()).is_some_and(|copy| copy == json)
    }
}
