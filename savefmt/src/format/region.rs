//! The byte map of a file, and what survives in it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::{Code, Finding, Header, Layers, TileRun, TilesByLayer, keyed_enum};

/// A stretch of a file that has one purpose and one state.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Where it lies; for a missing one, where it should have.
    pub bytes: Range<u64>,
    /// What it is for.
    pub content: Content,
    /// What the reader can say of it.
    pub state: RegionState,
}

/// What a region is for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// The header's length.
    Length,
    /// The JSON at the start of the file, with its checksum in version 2.
    Header,
    /// Version 2: the save's full [`Header`], compressed, with the points, state and items.
    Document,
    /// Tiles of one layer.
    Tiles(TileRun),
    /// Version 2: the spare copy of the JSON at the start of the file.
    HeaderCopy,
    /// Bytes after the end of the save.
    Trailing,
    /// Bytes whose purpose cannot be told.
    Unknown,
}

keyed_enum! {
    /// What the reader can say of a region.
    pub enum RegionState {
        /// It is there, but has no checksum to show that it is right.
        Present = "present",
        /// It matches its checksum.
        Verified = "verified",
        /// It is there, and wrong.
        Damaged = "damaged",
        /// The file ends before it.
        Missing = "missing",
    }
}

impl Region {
    pub(crate) fn new(bytes: Range<usize>, content: Content, state: RegionState) -> Self {
        Self { bytes: bytes.start as u64..bytes.end as u64, content, state }
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Length => "length",
            Self::Header => "header",
            Self::Document => "document",
            Self::Tiles(run) => run.layer.key(),
            Self::HeaderCopy => "header copy",
            Self::Trailing => "trailing bytes",
            Self::Unknown => "unknown",
        })
    }
}

/// What checking a whole file's structure and checksums has found.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// All that is wrong with the structure.
    pub findings: Vec<Finding>,
    /// The file from start to end.
    pub regions: Vec<Region>,
}

impl Survey {
    /// Records the bytes from `end` on, if the file has any.
    pub(crate) fn note_trailing(&mut self, end: usize, file_length: usize) {
        if end < file_length {
            self.regions.push(Region::new(
                end..file_length,
                Content::Trailing,
                RegionState::Present,
            ));
            self.findings
                .push(trailing_bytes((file_length - end) as u64).at_bytes(end..file_length));
        }
    }
}

/// The warning for `count` bytes after the end of a save.
pub fn trailing_bytes(count: u64) -> Finding {
    Finding::warning(Code::TrailingBytes, format!("{count} bytes follow the end of the save"))
}

/// All that could be read of a save.
#[derive(Clone, Debug)]
pub struct Salvage<'a> {
    /// The header, if it survived whole.
    pub header: Option<Header>,
    /// The layers. What they hold at lost tiles means nothing.
    pub layers: Layers<'a>,
    /// Bytes that followed the end of the save.
    pub trailing: Cow<'a, [u8]>,
    /// The tiles that could not be read.
    pub lost: TilesByLayer,
}
