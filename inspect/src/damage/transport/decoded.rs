//! Saves that were read as text and written back as UTF-8.

use memchr::memmem;
use serde::de::IgnoredAny;
use sov_savefmt::{
    Code, Contents, Finding, FormatVersion, HEADER_START, Layer, Layers, Reading, Result, Size,
    TileRun, TilesByLayer, memory,
};

use super::without_bom;

/// The last byte of a length field is below this, as no header is longer than 64 MiB.
const LENGTH_ENDS_BELOW: u8 = 5;
const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();
/// Stands for a replacement character. UTF-8 never holds it, and in `ownership` it is what was there.
const UNKNOWN: u8 = 0xFF;
/// What Windows and browsers mean by Latin-1 from 0x80 to 0x9F.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// `bytes` as text, which may be cut in the middle of a character.
fn as_text(bytes: &[u8]) -> Option<&str> {
    let bytes = without_bom(bytes);
    match std::str::from_utf8(bytes) {
        Ok(text) => Some(text),
        Err(error) if error.error_len().is_some() => None,
        Err(error) => std::str::from_utf8(&bytes[..error.valid_up_to()]).ok(),
    }
}

/// The bytes that were read as Latin-1, if that is what happened.
pub(crate) fn undo_latin1(bytes: &[u8]) -> Result<Option<(Finding, Vec<u8>)>> {
    let Some(text) = as_text(bytes).filter(|text| !text.is_ascii()) else { return Ok(None) };
    let (mut original, mut count) = (memory::zeroed(text.len())?, 0);
    for character in text.chars() {
        let from_windows = || Some(0x80 + WINDOWS_1252.chars().position(|c| c == character)? as u8);
        let Some(byte) = u8::try_from(character).ok().or_else(from_windows) else {
            return Ok(None);
        };
        original[count] = byte;
        count += 1;
    }
    original.truncate(count);
    if !Contents::is_gzip(&original) && Reading::new(&original).summary().is_none() {
        return Ok(None);
    }
    let message = format!(
        "the save was read as Latin-1 and written as UTF-8, which made {count} bytes into {}; \
         nothing is lost",
        bytes.len()
    );
    Ok(Some((from_first_high_byte(message, bytes), original)))
}

fn from_first_high_byte(message: String, bytes: &[u8]) -> Finding {
    let first = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
    Finding::new(Code::TextDecoded, message).at_bytes(first..bytes.len())
}

/// What lossy decoding left of the float layers. No tile can be read from it, but it can confirm one.
#[derive(Debug)]
pub(crate) struct Residue(Vec<u8>);

impl Residue {
    /// How many of its bytes, from the start, are what decoding makes of `layers`, and whether
    /// those are all.
    pub fn confirms(&self, layers: &Layers) -> (usize, bool) {
        let floats = [Layer::Elevation, Layer::Temperature, Layer::Humidity];
        let length: usize = floats.iter().map(|&layer| layers.bytes(layer).len()).sum();
        let mut rest = &self.0[..];
        for layer in floats {
            let mut original = layers.bytes(layer);
            while let (Some(&left), Some(&byte)) = (rest.first(), original.first()) {
                let step = match left {
                    _ if left == byte => 1,
                    UNKNOWN if byte.is_ascii() => return (self.0.len() - rest.len(), false),
                    UNKNOWN if self.0.len() == length => 1,
                    UNKNOWN => replaced_length(original),
                    _ => return (self.0.len() - rest.len(), false),
                };
                (rest, original) = (&rest[1..], &original[step..]);
            }
        }
        (self.0.len() - rest.len(), true)
    }
}

/// How many bytes from the start of `original` a decoder replaces with one character.
fn replaced_length(original: &[u8]) -> usize {
    // Only a character of three or four bytes can break off after more than one.
    if original[0].leading_ones() < 3 {
        return 1;
    }
    // The floats of a large map hold the replacement character itself, by chance.
    if original.starts_with(REPLACEMENT) {
        return REPLACEMENT.len();
    }
    let first = original[..original.len().min(4)].utf8_chunks().next();
    first.filter(|chunk| chunk.valid().is_empty()).map_or(1, |chunk| chunk.invalid().len())
}

/// What is left of a save whose high bytes became U+FFFD.
pub(crate) struct Lossy {
    pub cause: Finding,
    /// A file of the header and whichever layers survive.
    pub bytes: Vec<u8>,
    pub lost: TilesByLayer,
    pub residue: Option<Residue>,
}

/// Rebuilds a file that was read as UTF-8, if that is what happened.
pub(crate) fn lossy(bytes: &[u8], guide: Option<&Layers>) -> Result<Option<Lossy>> {
    let Some((header, payload)) = as_text(bytes).and_then(|text| split(text.as_bytes())) else {
        return Ok(None);
    };
    let mut restored = [&(header.len() as u32).to_le_bytes(), header].concat();
    let Some(summary) = Reading::new(&restored).summary() else { return Ok(None) };
    let payload = with_unknowns(payload)?;
    let replaced = memchr::memchr_iter(UNKNOWN, &payload).count();
    let message = format!(
        "the save was read as UTF-8 text, which put U+FFFD in {replaced} places; \
         those bytes are lost, and the header survives"
    );
    let cause = from_first_high_byte(message, bytes).counting(replaced);
    let (mut lost, mut residue) = (TilesByLayer::default(), None);
    if let (FormatVersion::V1, Some(size)) = (summary.format_version, summary.size) {
        let floats_end = match ids_start(&payload, size.tiles()) {
            Some(start) => {
                restored = with_byte_layers(&restored, &payload[start..], size, guide, &mut lost)?;
                start
            }
            None => payload.len(),
        };
        let mut floats = payload;
        floats.truncate(floats_end);
        residue = Some(Residue(floats));
    }
    Ok(Some(Lossy { cause, bytes: restored, lost, residue }))
}

/// The header's JSON and what follows it, if that holds a replacement character.
fn split(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let longest_length_field = HEADER_START * REPLACEMENT.len();
    let lead = &text[..text.len().min(longest_length_field + 1)];
    let start =
        lead.windows(2).position(|pair| pair[0] < LENGTH_ENDS_BELOW && pair[1] == b'{')? + 1;
    let mut values = serde_json::Deserializer::from_slice(&text[start..]).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let (header, payload) = text[start..].split_at(values.byte_offset());
    memmem::find(payload, REPLACEMENT).map(|_| (header, payload))
}

fn with_unknowns(text: &[u8]) -> Result<Vec<u8>> {
    let (mut bytes, mut count, mut at) = (memory::zeroed(text.len())?, 0, 0);
    while let Some(&byte) = text.get(at) {
        let is_replacement = text[at..].starts_with(REPLACEMENT);
        bytes[count] = if is_replacement { UNKNOWN } else { byte };
        count += 1;
        at += if is_replacement { REPLACEMENT.len() } else { 1 };
    }
    bytes.truncate(count);
    Ok(bytes)
}

/// Where `biomeIds` starts. It and the two layers after it hold no high bytes, so they survive, and
/// only a few densities can have merged between them and the end.
fn ids_start(payload: &[u8], tiles: usize) -> Option<usize> {
    let earliest = payload.len().checked_sub(5 * tiles)?;
    let is_float_part = |byte: &u8| *byte > Layer::BiomeIds.max_value();
    let start = earliest
        + payload[earliest..][..tiles].iter().rposition(is_float_part).map_or(0, |at| at + 1);
    let ids = [Layer::BiomeIds, Layer::RiverMask, Layer::ResourceType];
    let fits = |(layer, bytes): (&Layer, &[u8])| bytes.iter().max() <= Some(&layer.max_value());
    // Floats that end in zeros hide the boundary, unless nothing merged.
    let is_marked = start > 0 && is_float_part(&payload[start - 1]);
    let is_whole = !payload[start + 3 * tiles..].contains(&UNKNOWN) || start == earliest;
    ((is_marked || is_whole) && ids.iter().zip(payload[start..].chunks(tiles)).all(fits))
        .then_some(start)
}

/// A whole file of `header`, blank floats, and the byte layers that survive in `rest`.
fn with_byte_layers(
    header: &[u8],
    rest: &[u8],
    size: Size,
    guide: Option<&Layers>,
    lost: &mut TilesByLayer,
) -> Result<Vec<u8>> {
    let tiles = size.tiles();
    let mut file = memory::zeroed(header.len() + Layer::total_bytes(size) as usize)?;
    file[..header.len()].copy_from_slice(header);
    let (ids, rest) = rest.split_at(3 * tiles);
    let (density, owners) = rest.split_at(rest.len() - tiles);
    let layers = &mut file[header.len() + 3 * Layer::Elevation.byte_len(size)..];
    layers[..3 * tiles].copy_from_slice(ids);
    layers[4 * tiles..].copy_from_slice(owners);

    let whole = |layer| TileRun { layer, tiles: 0..tiles };
    lost.extend(Layer::ALL.into_iter().filter(|layer| layer.is_float()).map(whole));
    let out = &mut layers[3 * tiles..4 * tiles];
    let guide = guide.map(|guide| guide.bytes(Layer::ResourceDensity));
    if spread_out(density, guide, out) {
        let unknown = memchr::memchr_iter(UNKNOWN, out);
        lost[Layer::ResourceDensity] = unknown.map(|tile| tile..tile + 1).collect();
    } else {
        lost.extend([whole(Layer::ResourceDensity)]);
        // The file may be cut short instead, unless unclaimed land starts just where it should.
        if owners[0] != UNKNOWN || density.last() == Some(&UNKNOWN) {
            lost.extend([whole(Layer::Ownership)]);
        }
    }
    Ok(file)
}

/// Puts each density at its tile, and says whether that worked out. Where one replacement stands
/// for several bytes, only `guide` can tell.
fn spread_out(density: &[u8], guide: Option<&[u8]>, out: &mut [u8]) -> bool {
    let guide = guide.filter(|_| density.len() < out.len());
    let mut tile = 0;
    for &value in density {
        let before = guide.and_then(|guide| guide.get(tile..)).filter(|rest| !rest.is_empty());
        let length = before.filter(|_| value == UNKNOWN).map_or(1, replaced_length);
        let Some(tiles) = out.get_mut(tile..tile + length) else { return false };
        tiles.fill(value);
        tile += length;
    }
    tile == out.len()
}
