//! How version 2 compresses one band of one layer. The first byte names the method.
//!
//! `docs/format.md` states every method to the bit. What a decoder does is frozen; how the
//! encoder chooses methods, predictors and tables may improve.

mod entropy;
mod regions;
mod scan;
mod slopes;
mod smooth;
#[cfg(test)]
mod tests;

use crate::Layer;
use regions::Regions;
use slopes::Slopes;

const STORED: u8 = 0;
const UNIFORM: u8 = 1;
const REGIONS: u8 = 2;
const SLOPES: u8 = 3;
const SMOOTH: u8 = 4;

/// The bytes are not an encoding of a band of this size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed;

/// How many rows the encoder prefers in a band of a map this wide.
pub(crate) fn band_rows(width: usize) -> usize {
    // Narrow maps get several strips, so that a band repays its tables.
    smooth::STRIP_ROWS * (1024 / width).clamp(1, 16)
}

/// Compresses whole rows of `layer`. The result is at most one byte longer than `band`.
pub(crate) fn encode(layer: Layer, width: usize, band: &[u8]) -> Vec<u8> {
    let methods = match layer {
        _ if layer.is_float() => methods_to_try::<4>(band.as_chunks().0, SMOOTH),
        Layer::ResourceDensity => methods_to_try::<1>(band.as_chunks().0, SLOPES),
        _ => methods_to_try::<1>(band.as_chunks().0, REGIONS),
    };
    let results = methods.iter().map(|&method| encode_as(method, layer, width, band));
    let best = results.min_by_key(Vec::len).filter(|encoded| encoded.len() <= band.len());
    best.unwrap_or_else(|| encode_as(STORED, layer, width, band))
}

/// The layer's `usual` method, unless `tiles` change so seldom that another may be shorter.
fn methods_to_try<const N: usize>(tiles: &[[u8; N]], usual: u8) -> Vec<u8> {
    let Some(&first) = tiles.first() else { return Vec::new() };
    if scan::leading(tiles, first) == tiles.len() {
        return vec![UNIFORM];
    }
    let changes_less_than_once_in = |count: usize| {
        let pairs = tiles.windows(2).step_by(61);
        pairs.clone().filter(|pair| pair[0] != pair[1]).count() * count < pairs.len()
    };
    match usual {
        // Only the smooth method takes as long over flat ground as over any other.
        SMOOTH if changes_less_than_once_in(64) => vec![REGIONS],
        SMOOTH if changes_less_than_once_in(4) => vec![SMOOTH, REGIONS],
        SLOPES if changes_less_than_once_in(32) => vec![SLOPES, REGIONS],
        _ => vec![usual],
    }
}

fn encode_as(method: u8, layer: Layer, width: usize, band: &[u8]) -> Vec<u8> {
    let mut encoded = vec![method];
    let output = &mut encoded;
    match (method, layer.is_float()) {
        (UNIFORM, _) => output.extend(&band[..layer.tile_bytes()]),
        (REGIONS, false) => scan::encode::<Regions, 1>(width, band.as_chunks().0, output),
        (REGIONS, true) => scan::encode::<Regions, 4>(width, band.as_chunks().0, output),
        (SLOPES, _) => scan::encode::<Slopes, 1>(width, band.as_chunks().0, output),
        (SMOOTH, _) => smooth::encode(width, band.as_chunks().0, output),
        _ => output.extend(band),
    }
    encoded
}

/// Fills `band`, which is whole rows of `layer`, from what [`encode`] made of it.
pub(crate) fn decode(
    layer: Layer,
    width: usize,
    encoded: &[u8],
    band: &mut [u8],
) -> Result<(), Malformed> {
    let (&method, body) = encoded.split_first().ok_or(Malformed)?;
    match (method, layer.is_float(), body) {
        (STORED, ..) if body.len() == band.len() => band.copy_from_slice(body),
        (UNIFORM, false, &[tile]) => band.fill(tile),
        (UNIFORM, true, &[a, b, c, d]) => band.as_chunks_mut().0.fill([a, b, c, d]),
        (REGIONS, false, _) => scan::decode::<Regions, 1>(width, body, band.as_chunks_mut().0)?,
        (REGIONS, true, _) => scan::decode::<Regions, 4>(width, body, band.as_chunks_mut().0)?,
        (SLOPES, false, _) => scan::decode::<Slopes, 1>(width, body, band.as_chunks_mut().0)?,
        (SMOOTH, true, _) => smooth::decode(width, body, band.as_chunks_mut().0)?,
        _ => return Err(Malformed),
    }
    Ok(())
}
