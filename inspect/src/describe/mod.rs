//! All that can be told of one save, however broken: its header, its bytes and its tiles.

mod blocks;
mod byte_map;
mod stats;
mod tile;
mod tile_lines;

use indexmap::IndexMap;
use serde::Serialize;
use sov_savefmt::json::{Document, stringify};
use sov_savefmt::{Contents, Finding, HEADER_START, Header, Reading, Result, keys};

pub use self::blocks::Block;
pub use self::byte_map::Stretch;
pub use self::stats::{LayerStats, NationShare, Share, Stats};
pub use self::tile::TileReport;
pub(crate) use self::tile::{StoredTiles, is_read_as_stored};
use crate::Json;
use crate::damage::diagnose;

/// A save's header, byte map and findings.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Description {
    /// The file's length, out of its gzip.
    pub bytes: usize,
    /// Whether it was gzipped.
    pub gzipped: bool,
    /// As much of the header as could be read.
    pub header: IndexMap<String, Json>,
    /// The file from start to end.
    pub regions: Vec<Stretch>,
    /// The same for what the file gives once wrapping, or damage as text, is undone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restored_regions: Vec<Stretch>,
    /// All that is wrong with it.
    pub findings: Vec<FindingWithBytes>,
    /// Figures on the tiles that survive, if they were asked for and any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
}

/// A finding, with the bytes around it.
#[derive(Clone, Debug, Serialize)]
pub struct FindingWithBytes {
    /// The finding.
    #[serde(flatten)]
    pub finding: Finding,
    /// The bytes, if the finding has a place in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub around: Option<Excerpt>,
}

/// A few bytes of a file.
#[derive(Clone, Debug, Serialize)]
pub struct Excerpt {
    /// Where they start.
    pub offset: usize,
    /// The bytes.
    #[serde(rename = "hex", serialize_with = "as_hex")]
    pub bytes: Vec<u8>,
}

impl Excerpt {
    /// The most bytes on either side of a finding's start.
    pub const REACH: usize = 16;
}

impl Description {
    /// Describes any file. It fails only for lack of memory.
    pub fn of(contents: &Contents, with_stats: bool) -> Result<Self> {
        let save = diagnose(contents)?;
        let (findings, remains) = (save.findings_with_values(None), save.salvage());
        let whole_header = remains.as_ref().and_then(|remains| remains.header.as_ref());

        // Where undoing the first finding moved the bytes, the others count in what that gave.
        let moved = save.has_moved().then(|| save.bytes());
        let in_file = if moved.is_some() { 1 } else { findings.len() };
        let with_bytes = |(index, finding): (usize, &Finding)| {
            let bytes = moved.filter(|_| index >= in_file).unwrap_or(contents);
            FindingWithBytes { finding: finding.clone(), around: excerpt(bytes, finding) }
        };
        let ((outer, inner), reading) = (findings.split_at(in_file), Reading::new(save.bytes()));
        let (regions, restored_regions) = match moved {
            Some(_) => {
                (byte_map::of(&Reading::new(contents), outer), byte_map::of(&reading, inner))
            }
            None => (byte_map::of(&reading, outer), Vec::new()),
        };
        Ok(Self {
            bytes: contents.len(),
            gzipped: contents.was_gzipped(),
            header: header(moved.unwrap_or(contents), &reading, whole_header),
            regions,
            restored_regions,
            findings: findings.iter().enumerate().map(with_bytes).collect(),
            stats: remains.as_ref().filter(|_| with_stats).map(Stats::of),
        })
    }
}

fn header(bytes: &[u8], reading: &Reading, whole: Option<&Header>) -> IndexMap<String, Json> {
    // The reader gives nothing of a later version, though it has the same outer shape.
    let unknown = || {
        let length = u32::from_le_bytes(*bytes.first_chunk()?) as usize;
        Document::parse(bytes[HEADER_START..].get(..length)?).ok()
    };
    let known = whole.map(Header::document).or(reading.readable_header()).cloned();
    let Some(document) = known.or_else(unknown) else { return IndexMap::new() };
    let mut header: IndexMap<String, Json> =
        document.members().map(|(key, json)| (key.to_owned(), Json::of(json))).collect();
    if let Some(summary) = reading.summary() {
        header.insert(keys::FORMAT_VERSION.into(), Json::of(&summary.format_version.to_string()));
        let base = summary.base.and_then(|base| stringify(&base).ok());
        header.extend(base.map(|json| ("base".into(), Json::of(&json))));
    }
    header
}

fn excerpt(bytes: &[u8], finding: &Finding) -> Option<Excerpt> {
    let at = finding.place.bytes.as_ref()?.start.min(bytes.len() as u64) as usize;
    let shown = at.saturating_sub(Excerpt::REACH)..bytes.len().min(at + Excerpt::REACH);
    (!shown.is_empty()).then(|| Excerpt { offset: shown.start, bytes: bytes[shown].to_vec() })
}

fn as_hex<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}
