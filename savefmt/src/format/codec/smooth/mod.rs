//! The method for floats that vary smoothly: a linear predictor, fitted to the band.
//!
//! What is predicted is a tile's *twist*: how far it lies off the plane through its west, north
//! and north-west neighbours. What is stored is the distance, in bit patterns, from the
//! prediction to the tile, so any pattern survives.

mod fit;
mod predictor;
mod wavefront;

use fearless_simd::{Level, Simd, dispatch};

use super::Malformed;
use super::entropy::{
    BitReader, Decoder, Fields, Numbers, Stream, Tables, token_of, unzigzag, zigzag,
};
use predictor::Predictors;
use wavefront::{CONTEXTS, Lanes, Wavefront};

/// A band is coded in strips of this many rows, which see nothing of each other.
pub(super) const STRIP_ROWS: usize = 64;

type Tile = [u8; 4];

/// A tile as predictions see it. Leaving out all but ordinary values from 0 to 1 keeps NaN and
/// infinity out of the arithmetic, and so gives the same results on every machine.
#[inline(always)]
fn level(bits: u32) -> f32 {
    const SMALLEST: u32 = (127 - 40) << 23;
    f32::from_bits(if (SMALLEST..=1f32.to_bits()).contains(&bits) { bits } else { 0 })
}

pub(super) fn encode(width: usize, tiles: &[Tile], output: &mut Vec<u8>) {
    // Fetching the band in order is several times quicker than as the fronts come upon it.
    std::hint::black_box(tiles.iter().step_by(16).fold(0, |seen, tile| seen | tile[0]));
    let predictors = fit::predictors(width, tiles);
    let mut numbers = Numbers::new(CONTEXTS, tiles.len());
    for strip in tiles.chunks(STRIP_ROWS * width) {
        let front = Wavefront::new(&predictors, width, strip.len() / width);
        dispatch!(Level::new(), simd => encode_strip(simd, front, strip, &mut numbers));
    }
    let mut fields = Fields::default();
    predictors.write(&mut fields);
    numbers.write(fields, output);
}

#[inline(always)]
fn encode_strip(simd: impl Simd, mut front: Wavefront, strip: &[Tile], numbers: &mut Numbers) {
    let (mut tiles, mut misses): (Lanes<u32>, Lanes<u32>) = ([0; STRIP_ROWS], [0; STRIP_ROWS]);
    while let Some(rows) = front.rows() {
        for (tile, index) in tiles[rows.clone()].iter_mut().zip(front.indices(rows.start)) {
            *tile = u32::from_le_bytes(strip[index]);
        }
        let (predictions, contexts) = (front.predict(simd), front.contexts());
        for row in 0..STRIP_ROWS {
            misses[row] = zigzag(tiles[row].wrapping_sub(predictions[row]) as i32);
        }
        let tokens = tokens_of(&misses);
        numbers.push_some(rows.clone(), &contexts, &tokens, &misses);
        front.advance(rows, &tiles, &tokens);
    }
}

pub(super) fn decode(width: usize, body: &[u8], tiles: &mut [Tile]) -> Result<(), Malformed> {
    let stream = Stream::new(body);
    let mut bits = BitReader::new(&stream)?;
    let predictors = Predictors::read(&mut bits);
    let tables = Tables::read(&mut bits, CONTEXTS)?;
    let mut decoder = Decoder::new(&tables, bits);
    for strip in tiles.chunks_mut(STRIP_ROWS * width) {
        let front = Wavefront::new(&predictors, width, strip.len() / width);
        dispatch!(Level::new(), simd => decode_strip(simd, front, &mut decoder, strip));
    }
    decoder.finish()
}

#[inline(always)]
fn decode_strip(simd: impl Simd, mut front: Wavefront, decoder: &mut Decoder, strip: &mut [Tile]) {
    let (mut tiles, mut misses): (Lanes<u32>, Lanes<u32>) = ([0; STRIP_ROWS], [0; STRIP_ROWS]);
    while let Some(rows) = front.rows() {
        let (predictions, contexts) = (front.predict(simd), front.contexts());
        decoder.read_some(rows.clone(), &contexts, &mut misses);
        for row in 0..STRIP_ROWS {
            tiles[row] = predictions[row].wrapping_add_signed(unzigzag(misses[row]));
        }
        let indices = front.indices(rows.start);
        front.advance(rows.clone(), &tiles, &tokens_of(&misses));
        for (tile, index) in tiles[rows].iter().zip(indices) {
            strip[index] = tile.to_le_bytes();
        }
    }
}

#[inline(always)]
fn tokens_of(misses: &Lanes<u32>) -> Lanes<u16> {
    let mut tokens = [0; STRIP_ROWS];
    for row in 0..STRIP_ROWS {
        tokens[row] = token_of(misses[row]);
    }
    tokens
}
