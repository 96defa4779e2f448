//! The readable header: what a listing shows, and how the payload is cut up.

use std::ops::Range;

use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::frame::Slot;
use crate::BaseName;
use crate::json::{self, Document, stringify};
use crate::limits::{MAX_HEADER_BYTES, MAX_RECIPE_BYTES};
use crate::model::{map_size, mistyped};
use crate::{Content, Finding, Header, Layer, Result, Size, TileRun, keys};

const BASE: &str = "base";
const BAND_ROWS: &str = "bandRows";
const PAYLOAD_BYTES: &str = "payloadBytes";
const DOCUMENT_BYTES: &str = "documentBytes";
const TRAILING_BYTES: &str = "trailingBytes";
const DIGESTS: &str = "digests";
const DOCUMENT_DIGEST: &str = "document";
const TRAILING_DIGEST: &str = "trailing";

/// Trailing bytes are stored in pieces of this length.
pub(super) const TRAILING_PIECE: usize = 1 << 20;
const MAX_TRAILING_BYTES: u64 = (TRAILING_PIECE as u64) << 16;
const MAX_BAND_TILES: usize = 1 << 24;
/// A longer value stays out of the readable header. The document has it all the same.
const MAX_SHOWN_BYTES: usize = 256 << 10;

pub(super) fn digest(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// How the payload is cut up, and what it must come to.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub size: Size,
    pub base: Option<BaseName>,
    pub band_rows: usize,
    /// The length of every frame but the header's copy.
    pub payload_bytes: u64,
    pub document_bytes: usize,
    pub trailing_bytes: u64,
    pub layer_digests: [u64; 8],
    pub document_digest: u64,
    pub trailing_digest: u64,
}

impl Layout {
    /// Reads a readable header. A finding's bytes count from the start of its text.
    pub fn parse(header: &Document) -> Result<Self, Finding> {
        let size = map_size(header)?;
        let number = |key, range: std::ops::RangeInclusive<u64>| {
            let expected = || format!("{} to {}", range.start(), range.end());
            let number = header.whole_number(key).filter(|number| range.contains(number));
            number.ok_or_else(|| mistyped(header, key, &expected()))
        };
        let digests: serde_json::Value = value(header, DIGESTS, "an object of digests")?;
        let digest = |key: &str| {
            let digest = digests[key].as_str().and_then(|hex| u64::from_str_radix(hex, 16).ok());
            digest.ok_or_else(|| mistyped(header, DIGESTS, &format!("a digest of {key}")))
        };
        let mut layer_digests = [0; 8];
        for layer in Layer::ALL {
            layer_digests[layer as usize] = digest(layer.key())?;
        }
        Ok(Self {
            size,
            base: value(header, BASE, "a seed or a save")?,
            band_rows: number(BAND_ROWS, 1..=(MAX_BAND_TILES / size.width) as u64)? as usize,
            payload_bytes: number(PAYLOAD_BYTES, 0..=1 << 53)?,
            document_bytes: number(DOCUMENT_BYTES, 0..=MAX_HEADER_BYTES as u64)? as usize,
            trailing_bytes: number(TRAILING_BYTES, 0..=MAX_TRAILING_BYTES)?,
            layer_digests,
            document_digest: digest(DOCUMENT_DIGEST)?,
            trailing_digest: digest(TRAILING_DIGEST)?,
        })
    }

    /// The readable header of a save with this layout.
    pub fn readable_header(&self, header: &Header) -> Result<Document> {
        let copies =
            |keys: &'static [&str]| keys.iter().filter_map(|&key| Some((key, shown(header, key)?)));
        let named_digests = Layer::ALL.map(Layer::key).into_iter().zip(self.layer_digests).chain([
            (DOCUMENT_DIGEST, self.document_digest),
            (TRAILING_DIGEST, self.trailing_digest),
        ]);
        let digests: Vec<_> =
            named_digests.map(|(key, digest)| format!("\"{key}\":\"{digest:016x}\"")).collect();

        let mut members: Vec<_> =
            copies(&[keys::ID, keys::NAME, keys::SEED, keys::CREATED_AT]).collect();
        members.push((keys::FORMAT_VERSION, "2".to_owned()));
        members.push((keys::WIDTH, self.size.width.to_string()));
        members.push((keys::HEIGHT, self.size.height.to_string()));
        members.extend(copies(&[keys::SEA_LEVEL, keys::NATIONS, keys::GENERATOR]));
        if let Some(base) = &self.base {
            members.push((BASE, stringify(base)?));
        }
        members.extend([
            (BAND_ROWS, self.band_rows.to_string()),
            (PAYLOAD_BYTES, self.payload_bytes.to_string()),
            (DOCUMENT_BYTES, self.document_bytes.to_string()),
            (TRAILING_BYTES, self.trailing_bytes.to_string()),
            (DIGESTS, format!("{{{}}}", digests.join(","))),
        ]);
        Document::from_members(members.iter().map(|(key, json)| (*key, json.as_str())))
    }

    fn bands(&self) -> usize {
        self.size.height.div_ceil(self.band_rows)
    }

    pub fn trailing_pieces(&self) -> usize {
        self.trailing_bytes.div_ceil(TRAILING_PIECE as u64) as usize
    }

    /// Every slot, in order. A delta leaves out the bands that equal the base's.
    pub fn slots(&self) -> Vec<Slot> {
        let bands = |layer| (0..self.bands()).map(move |band| Slot::Band(layer, band as u16));
        let pieces = (0..self.trailing_pieces()).map(|piece| Slot::Trailing(piece as u16));
        let middle = Layer::ALL.into_iter().flat_map(bands).chain(pieces);
        [Slot::Document]
            .into_iter()
            .chain(middle)
            .chain([Slot::DocumentCopy, Slot::HeaderCopy])
            .collect()
    }

    pub fn band_rows(&self, band: u16) -> Range<usize> {
        let top = usize::from(band) * self.band_rows;
        top..(top + self.band_rows).min(self.size.height)
    }

    pub fn band_tiles(&self, layer: Layer, band: u16) -> TileRun {
        let rows = self.band_rows(band);
        TileRun { layer, tiles: rows.start * self.size.width..rows.end * self.size.width }
    }

    pub fn content(&self, slot: Slot) -> Content {
        match slot {
            Slot::Document | Slot::DocumentCopy => Content::Document,
            Slot::Band(layer, band) => Content::Tiles(self.band_tiles(layer, band)),
            Slot::Trailing(_) => Content::Trailing,
            Slot::HeaderCopy => Content::HeaderCopy,
        }
    }
}

/// A key's value as the readable header shows it.
pub(super) fn shown(header: &Header, key: &str) -> Option<String> {
    header.raw(key).filter(|json| json.len() <= MAX_SHOWN_BYTES).map(json::compact)
}

fn value<T: DeserializeOwned>(header: &Document, key: &str, expected: &str) -> Result<T, Finding> {
    let json =
        Some(header.raw(key).unwrap_or("null")).filter(|json| json.len() <= MAX_RECIPE_BYTES);
    json.and_then(|json| serde_json::from_str(json).ok())
        .ok_or_else(|| mistyped(header, key, expected))
}
