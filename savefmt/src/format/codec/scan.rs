//! What the region and slope methods share: one pass in row order that skips areas of one value.
//!
//! A tile is *quiet* when its four nearest earlier neighbours agree. Nearly all of those agree
//! with them too, so the stream only counts the quiet tiles between one exception and the next.
//! The band is treated as one long row: the end of a row lies west of the start of the next.

use fearless_simd::{Level, dispatch};

use super::Malformed;
use super::entropy::{BitReader, Decoder, Fields, Numbers, Stream, Tables};

/// The context of the counts of quiet tiles.
const RUN: u32 = 0;
/// The context of tiles that are spelled out, each as its XOR with the one before.
const LITERAL: u32 = 1;
/// A model's own contexts come after those.
const SHARED_CONTEXTS: u32 = 2;

/// How a method codes the tiles that are not quiet.
pub(super) trait Model {
    const CONTEXTS: u32;

    /// Whether neighbours that agree on `value` make a tile quiet.
    fn rests_on(value: u32) -> bool;

    /// The tile's context, and what is expected of it.
    fn guess<const N: usize>(around: &Around<N>) -> (u32, Self);

    /// The number that stands for `tile`.
    fn number(&self, tile: u32) -> u32;

    /// Whether a tile with this number is spelled out after it.
    fn is_spelled(number: u32) -> bool;

    /// The tile that `number` stands for.
    fn tile(&self, number: u32) -> u32;
}

/// The tiles before one tile, which are `N` bytes each. Those before the band count as 0.
pub(super) struct Around<'a, const N: usize> {
    earlier: &'a [[u8; N]],
    stride: usize,
}

impl<'a, const N: usize> Around<'a, N> {
    #[inline(always)]
    fn new(earlier: &'a [[u8; N]], width: usize) -> Self {
        // In a single column, north-east would be the tile itself.
        Self { earlier, stride: width.max(2) }
    }

    /// The tile `right` columns over and `up` rows above.
    #[inline(always)]
    pub fn at(&self, right: isize, up: usize) -> u32 {
        let index = self.earlier.len().wrapping_add_signed(right).wrapping_sub(up * self.stride);
        self.earlier.get(index).map_or(0, |&tile| value_of(tile))
    }

    /// West, north, north-west and north-east.
    #[inline(always)]
    pub fn nearest(&self) -> [u32; 4] {
        [self.at(-1, 0), self.at(0, 1), self.at(-1, 1), self.at(1, 1)]
    }

    /// The value that the neighbours agree on, if the tile is quiet.
    #[inline(always)]
    fn quiet<M: Model>(&self) -> Option<[u8; N]> {
        let [west, north, north_west, north_east] = self.nearest();
        let agree = (west ^ north) | (west ^ north_west) | (west ^ north_east) == 0;
        (agree && M::rests_on(west)).then(|| tile_of(west))
    }

    /// How many tiles from this quiet one on stay quiet as long as they equal `value`.
    #[inline(always)]
    fn quiet_reach(&self, value: [u8; N], most: usize) -> usize {
        match (self.earlier.len() + 1).checked_sub(self.stride) {
            Some(north_east) => leading(&self.earlier[north_east..], value).min(most),
            None => (self.stride - 1 - self.earlier.len()).min(most),
        }
    }
}

#[inline(always)]
fn value_of<const N: usize>(tile: [u8; N]) -> u32 {
    if N == 1 { tile[0].into() } else { u32::from_le_bytes(bytemuck::cast(tile)) }
}

#[inline(always)]
fn tile_of<const N: usize>(value: u32) -> [u8; N] {
    if N == 1 { [value as u8; N] } else { bytemuck::cast(value.to_le_bytes()) }
}

/// How many of `tiles`, from the first on, equal `value`.
#[inline(always)]
pub(super) fn leading<const N: usize>(tiles: &[[u8; N]], value: [u8; N]) -> usize {
    let pattern = u128::from(value_of(value)) * const { u128::MAX / ((1 << (8 * N)) - 1) };
    let (words, _) = tiles.as_flattened().as_chunks::<16>();
    for (index, &word) in words.iter().enumerate() {
        let difference = u128::from_le_bytes(word) ^ pattern;
        if difference != 0 {
            return (index * 16 + difference.trailing_zeros() as usize / 8) / N;
        }
    }
    let checked = words.len() * 16 / N;
    checked + tiles[checked..].iter().take_while(|&&tile| tile == value).count()
}

pub(super) fn encode<M: Model, const N: usize>(
    width: usize,
    tiles: &[[u8; N]],
    output: &mut Vec<u8>,
) {
    let numbers = dispatch!(Level::new(), _ => numbers_of::<M, N>(width, tiles));
    numbers.write(Fields::default(), output);
}

#[inline(always)]
fn numbers_of<M: Model, const N: usize>(width: usize, tiles: &[[u8; N]]) -> Numbers {
    let mut numbers = Numbers::new((SHARED_CONTEXTS + M::CONTEXTS) as usize, tiles.len() / 8);
    // The place of the count that is still growing, and the count so far.
    let mut run: Option<(usize, u32)> = None;
    let (mut index, mut last_literal) = (0, 0);
    while index < tiles.len() {
        let around = Around::new(&tiles[..index], width);
        let spelled = if let Some(value) = around.quiet::<M>() {
            let reach = around.quiet_reach(value, tiles.len() - index);
            let agreeing = leading(&tiles[index..index + reach], value);
            let (place, count) = run.unwrap_or_else(|| (numbers.push(RUN, 0), 0));
            let count = count + agreeing as u32;
            index += agreeing;
            if agreeing == reach {
                run = Some((place, count));
                continue;
            }
            numbers.replace(place, RUN, count);
            run = None;
            true
        } else {
            let (context, model) = M::guess(&around);
            let number = model.number(value_of(tiles[index]));
            numbers.push(SHARED_CONTEXTS + context, number);
            M::is_spelled(number)
        };
        if spelled {
            numbers.push(LITERAL, value_of(tiles[index]) ^ last_literal);
            last_literal = value_of(tiles[index]);
        }
        index += 1;
    }
    if let Some((place, count)) = run {
        numbers.replace(place, RUN, count);
    }
    numbers
}

pub(super) fn decode<M: Model, const N: usize>(
    width: usize,
    body: &[u8],
    tiles: &mut [[u8; N]],
) -> Result<(), Malformed> {
    let stream = Stream::new(body);
    let mut bits = BitReader::new(&stream)?;
    let tables = Tables::read(&mut bits, (SHARED_CONTEXTS + M::CONTEXTS) as usize)?;
    let decoder = Decoder::new(&tables, bits);
    dispatch!(Level::new(), _ => fill::<M, N>(width, decoder, tiles))
}

#[inline(always)]
fn fill<M: Model, const N: usize>(
    width: usize,
    mut decoder: Decoder,
    tiles: &mut [[u8; N]],
) -> Result<(), Malformed> {
    // How many more quiet tiles agree with their neighbours, once that has been read.
    let mut run: Option<usize> = None;
    let (mut index, mut last_literal) = (0, 0);
    while index < tiles.len() {
        let around = Around::new(&tiles[..index], width);
        if let Some(value) = around.quiet::<M>() {
            let reach = around.quiet_reach(value, tiles.len() - index);
            let count = run.unwrap_or_else(|| decoder.read(RUN) as usize);
            let agreeing = count.min(reach);
            tiles[index..index + agreeing].fill(value);
            index += agreeing;
            run = count.checked_sub(reach);
            if run.is_some() {
                continue;
            }
        } else {
            let (context, model) = M::guess(&around);
            let number = decoder.read(SHARED_CONTEXTS + context);
            if !M::is_spelled(number) {
                tiles[index] = tile_of(model.tile(number));
                index += 1;
                continue;
            }
        }
        last_literal ^= decoder.read(LITERAL);
        tiles[index] = tile_of(last_literal);
        index += 1;
    }
    decoder.finish()
}
