//! What can be told of a save on disk without reading all of it.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::open::Access;
use crate::reading::Extent;
use crate::{
    BrowserRecord, Code, Contents, Error, Finding, FormatVersion, Reading, Result, Summary, memory,
};

/// What is read of each end beyond the header's stated length.
const MARGIN: usize = 4096;
/// What is read of a gzip, which states no such length. It holds many times the game's header.
const GZIP_BYTES: usize = 256 << 10;

/// What a file's header and length tell of it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Listed {
    /// The file.
    pub path: PathBuf,
    /// Its length on disk.
    pub bytes: u64,
    /// Whether it is gzipped.
    pub is_gzipped: bool,
    /// What its header says, if one was found.
    pub summary: Option<Summary>,
    /// The damage that shows without reading the payload.
    pub findings: Vec<Finding>,
}

impl Listed {
    /// Looks at one file. One that cannot be read is listed with the reason.
    pub fn of(path: PathBuf) -> Self {
        let bytes = fs::metadata(&path).map_or(0, |found| found.len());
        let seen = Self::from_ends(&path, bytes).map_or_else(
            || Contents::open_verbatim(&path, Access::Read).and_then(Self::from_contents),
            Ok,
        );
        let seen = seen.unwrap_or_else(|error| {
            let finding = match error {
                Error::Refused(finding) => finding,
                error => Finding::new(Code::NotASave, format!("cannot be read: {error}")),
            };
            Self { findings: vec![finding], ..Self::default() }
        });
        Self { path, bytes, ..seen }
    }

    /// Reads the header of a long file, and version 2's copy of it at the end. The rest stands as
    /// zeros, which take no memory, so a result that could depend on it is not used.
    fn from_ends(path: &Path, length: u64) -> Option<Self> {
        let length = usize::try_from(length).ok().filter(|&length| length > 2 * MARGIN)?;
        let (mut file, mut first) = (File::open(path).ok()?, [0; 5]);
        file.read_exact(&mut first).and_then(|()| file.rewind()).ok()?;
        let amount = match first {
            [0x1F, 0x8B, ..] => GZIP_BYTES,
            _ if BrowserRecord::starts_as_value(&first) => return None,
            [length @ .., _] => MARGIN.saturating_add(u32::from_le_bytes(length) as usize),
        };
        (amount < length / 2).then_some(())?;
        let mut bytes = memory::zeroed_for(length, true).ok()?;
        file.read_exact(&mut bytes[..amount]).ok()?;
        file.seek(SeekFrom::End(-(amount as i64))).ok()?;
        file.read_exact(&mut bytes[length - amount..]).ok()?;
        Self::from_contents(Contents::verbatim(bytes)).ok().filter(Self::rests_on_header_and_length)
    }

    fn rests_on_header_and_length(&self) -> bool {
        let is_v1 = self.summary.as_ref().is_some_and(|it| it.format_version == FormatVersion::V1);
        let is_of_length = |it: &Finding| matches!(it.code, Code::Truncated | Code::TrailingBytes);
        self.findings.iter().all(|finding| is_v1 && !self.is_gzipped && is_of_length(finding))
    }

    fn from_contents(stored: Contents) -> Result<Self> {
        let contents = stored.unwrapped(Extent::Header)?;
        let (reading, is_gzipped) = (Reading::new(&contents), contents.was_gzipped());
        let mut findings = reading.first_findings();
        if is_gzipped && reading.stated_length().is_some() {
            // Only the start of the gzip was expanded.
            findings.retain(|finding| finding.code != Code::Truncated);
            findings.extend(contents.check().err());
        }
        Ok(Self { is_gzipped, summary: reading.summary(), findings, ..Self::default() })
    }
}
