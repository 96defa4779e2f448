//! Working out a version 1 map's size, and where its layers start, when the header cannot be trusted.

use sov_savefmt::json::Document;
use sov_savefmt::limits::{MAX_SIDE, MAX_TILES, checked_size};
use sov_savefmt::{HEADER_START, Layer, Size, keys};

/// The bytes that a tile has in all layers, and in those of floats.
const TILE_BYTES: usize = 17;
const FLOAT_BYTES: usize = 12;
/// How many places of a layer are looked at.
const SAMPLES: usize = 512;
/// A prime whose multiples scatter those places over any map.
const SCATTER: u64 = 2_654_435_761;
/// A smaller map could fit the end of any file by chance.
const FEWEST_TILES: usize = 64;
/// The last byte of nearly every float of a field, which is from 0.0005 to 1.
const HIGH_BYTES: std::ops::RangeInclusive<u8> = 0x3A..=0x3F;
/// That byte of the least float that a field is likely to end in.
const LEAST_HIGH_BYTE: u8 = 0x30;
/// This many such floats in a row are no accident.
const FEWEST_FLOATS: usize = 64;

/// A map's size, and where its layers lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimensions {
    pub size: Size,
    /// The offset of the first layer, unless nothing tells.
    pub start: Option<usize>,
    /// Whether the header and the file leave no other reading.
    pub is_sure: bool,
}

/// `header_ends` are the offsets at which the header may end, likeliest first.
pub(super) fn find(
    file: &[u8],
    members: &Document,
    header_ends: &[usize],
    hint: Option<Size>,
) -> Option<Dimensions> {
    let side = |key| members.whole_number(key).filter(|side| (1..=MAX_SIDE as u64).contains(side));
    let [width, height] = [keys::WIDTH, keys::HEIGHT].map(|key| side(key).map(|n| n as usize));
    let by_sides = width.zip(height).map(|(width, height)| width * height);
    let claims: Vec<usize> = by_sides.into_iter().chain(listed_tiles(members)).collect();
    let agree = claims.iter().all(|&tiles| tiles == claims[0]);

    let fills = |tiles: usize, start: usize| {
        start as u64 + (TILE_BYTES as u64 * tiles as u64) == file.len() as u64
    };
    let pairs =
        || claims.iter().flat_map(|&tiles| header_ends.iter().map(move |&end| (tiles, end)));
    let borne_out = (pairs().find(|&(tiles, start)| fills(tiles, start)))
        .or_else(|| pairs().find(|&(tiles, start)| is_laid_out(file, start, tiles)))
        .or_else(|| claims.iter().find_map(|&tiles| from_the_end(file, tiles)))
        .or_else(|| {
            (1..=file.len() / TILE_BYTES)
                .rev()
                .find_map(|tiles| from_the_end(file, tiles).filter(|_| tiles >= FEWEST_TILES))
        });
    let (tiles, start) = match borne_out {
        Some((tiles, start)) => (tiles, Some(start)),
        None => (claims.first().copied().or(hint.map(Size::tiles))?, header_ends.first().copied()),
    };

    let shaped = |width: usize| {
        checked_size(width as u64, (tiles / width) as u64).ok().filter(|size| size.tiles() == tiles)
    };
    let stated =
        [width, height.map(|height| (tiles / height).max(1)).filter(|w| Some(tiles / w) == height)];
    let mut sizes: Vec<Size> = stated.into_iter().flatten().filter_map(shaped).collect();
    let is_sure = !sizes.is_empty() && (borne_out.is_some() || agree);
    if sizes.is_empty() {
        sizes.extend(hint.filter(|size| size.tiles() == tiles));
    }
    if sizes.is_empty() {
        sizes.extend((1..=MAX_SIDE).filter_map(shaped));
    }
    let likeness =
        |size: Size| seams(start.and_then(|at| file.get(at..)).unwrap_or_default(), size);
    let squareness = |size: Size| size.width.min(size.height);
    let size = sizes
        .into_iter()
        .map(|size| (likeness(size), size))
        .max_by(|a, b| a.0.total_cmp(&b.0).then(squareness(a.1).cmp(&squareness(b.1))))?;
    Some(Dimensions { size: size.1, start, is_sure })
}

/// The number of tiles that most of `layers` agree on.
fn listed_tiles(members: &Document) -> Option<usize> {
    let lengths = Document::parse(members.raw(keys::LAYERS)?.as_bytes()).ok()?;
    let tiles = |layer: Layer| Some(lengths.whole_number(layer.key())? / layer.tile_bytes() as u64);
    let votes: Vec<u64> = Layer::ALL.into_iter().filter_map(tiles).collect();
    let best = votes.iter().max_by_key(|&vote| votes.iter().filter(|&other| other == vote).count());
    best.filter(|tiles| (1..=MAX_TILES as u64).contains(tiles)).map(|&tiles| tiles as usize)
}

fn from_the_end(file: &[u8], tiles: usize) -> Option<(usize, usize)> {
    let start = file.len().checked_sub(tiles.checked_mul(TILE_BYTES)?)?;
    (start > HEADER_START && is_laid_out(file, start, tiles)).then_some((tiles, start))
}

/// Whether floats give way to ids, and those to a mask, just where they do in a map of `tiles`.
fn is_laid_out(file: &[u8], start: usize, tiles: usize) -> bool {
    let Some(rest) =
        tiles.checked_mul(FLOAT_BYTES).and_then(|floats| file.get(start + floats - 1..))
    else {
        return false;
    };
    let ([LEAST_HIGH_BYTE..=0x3F, ids @ ..], true) = (rest, rest.len() > 2 * tiles) else {
        return false;
    };
    let fits = |layer: Layer, bytes: &[u8]| {
        let spread = bytes.iter().step_by(tiles.div_ceil(SAMPLES));
        bytes.iter().take(SAMPLES).chain(spread).all(|&id| id <= layer.max_value())
    };
    fits(Layer::BiomeIds, &ids[..tiles]) && fits(Layer::RiverMask, &ids[tiles..2 * tiles])
}

/// How much more the fields jump from the end of a row to the start of the next than from a tile
/// to the one below it. That is greatest at the true width.
fn seams(payload: &[u8], size: Size) -> f32 {
    let (Size { width, height }, tiles) = (size, size.tiles());
    let float = |at: usize| payload.as_chunks().0.get(at).copied().map(f32::from_le_bytes);
    let step = |from: usize, to: usize| -> f32 {
        let fields = [0, tiles, 2 * tiles].into_iter();
        let steps = fields.filter_map(|at| Some((float(at + from)? - float(at + to)?).abs()));
        steps.filter(|step| *step <= 1.0).sum()
    };
    let (mut across, mut down) = (0.0, f32::MIN_POSITIVE);
    for sample in (0..SAMPLES).filter(|_| height > 1) {
        let spread = |count: usize| (sample as u64 * SCATTER % count as u64) as usize;
        let (row_start, tile) = ((1 + spread(height - 1)) * width, spread(tiles - width));
        across += step(row_start - 1, row_start);
        down += step(tile, tile + width);
    }
    across / down
}

/// Whether `bytes` start with floats from 0 to 1, at any alignment.
pub(super) fn resembles_a_field(bytes: &[u8]) -> bool {
    let high_bytes = |skip: usize| bytes.iter().skip(skip).step_by(4).take(FEWEST_FLOATS);
    (4..8).any(|skip| {
        high_bytes(skip).filter(|byte| HIGH_BYTES.contains(*byte)).count() == FEWEST_FLOATS
    })
}
