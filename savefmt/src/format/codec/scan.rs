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
/// How far a run of quiet tiles is followed at once. An exception wastes the rest of that search,
/// so without a limit a row of exceptions would take time by the square of its width.
const LOOK_AHEAD: usize = 512;

/// How a method codes the tiles that are not quiet.
pub(super) trait Model {
    const CONTEXTS: u32;

    /// Whether neighbours that agree on `value` make a tile quiet.
    fn can_be_quiet_on(value: u32) -> bool;

    /// The tile's context, and what is expected of it.
    fn guess(around: &Around) -> (u32, Self);

    /// The number that stands for `tile`.
    fn number(&self, tile: u32) -> u32;

    /// Whether a tile with this number is spelled out after it.
    fn is_spelled(number: u32) -> bool;

    /// The tile that `number` stands for.
    fn tile(&self, number: u32) -> u32;
}

/// The earlier tiles that a tile is predicted from. Those before the band count as 0.
pub(super) struct Around {
    pub west: u32,
    pub west_west: u32,
    pub north: u32,
    pub north_east: u32,
    pub north_west: u32,
    pub north_west_west: u32,
    pub north_north: u32,
    pub north_north_west: u32,
}

impl Around {
    /// The neighbours of the tile that follows `earlier`. The caller has `west` at hand, which is
    /// quicker than reading back what it has just stored.
    #[inline(always)]
    fn new<const N: usize>(earlier: &[[u8; N]], stride: usize, west: u32) -> Self {
        let [north_north_west, north_north] = values_from(earlier, 2 * stride + 1);
        let [north_west_west, north_west, north, north_east] = values_from(earlier, stride + 2);
        let [west_west] = values_from(earlier, 2);
        Self {
            west,
            west_west,
            north,
            north_east,
            north_west,
            north_west_west,
            north_north,
            north_north_west,
        }
    }

    /// The value that the neighbours agree on, if the tile is quiet.
    #[inline(always)]
    fn quiet<M: Model, const N: usize>(&self) -> Option<[u8; N]> {
        let Self { west, north, north_west, north_east, .. } = *self;
        let agree = (west ^ north) | (west ^ north_west) | (west ^ north_east) == 0;
        (agree && M::can_be_quiet_on(west)).then(|| tile_of(west))
    }
}

/// The values of `COUNT` tiles, the first of which is `back` tiles from the end of `earlier`.
#[inline(always)]
fn values_from<const N: usize, const COUNT: usize>(
    earlier: &[[u8; N]],
    back: usize,
) -> [u32; COUNT] {
    let first = earlier.len().wrapping_sub(back);
    let mut values = [0; COUNT];
    if let Some(tiles) = earlier.get(first..).and_then(<[_]>::first_chunk::<COUNT>) {
        for index in 0..COUNT {
            values[index] = value_of(tiles[index]);
        }
    } else {
        std::hint::cold_path();
        for (index, value) in values.iter_mut().enumerate() {
            *value = earlier.get(first.wrapping_add(index)).map_or(0, |&tile| value_of(tile));
        }
    }
    values
}

/// How many tiles, from the quiet one at `index` on, stay quiet as long as they equal `value`. It
/// may count too few, but never none.
#[inline(always)]
fn quiet_reach<const N: usize>(
    tiles: &[[u8; N]],
    index: usize,
    stride: usize,
    value: [u8; N],
) -> usize {
    let most = (tiles.len() - index).min(LOOK_AHEAD);
    match (index + 1).checked_sub(stride) {
        Some(north_east) => leading(&tiles[north_east..index.min(north_east + most)], value),
        None => (stride - 1 - index).min(most),
    }
}

/// The distance between rows. In a single column, north-east would be the tile itself.
fn stride_of(width: usize) -> usize {
    width.max(2)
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
    let (stride, mut index, mut west, mut last_literal) = (stride_of(width), 0, 0, 0);
    while index < tiles.len() {
        let around = Around::new(&tiles[..index], stride, west);
        let spelled = if let Some(value) = around.quiet::<M, N>() {
            let reach = quiet_reach(tiles, index, stride, value);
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
        west = value_of(tiles[index]);
        if spelled {
            numbers.push(LITERAL, west ^ last_literal);
            last_literal = west;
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
    let (stride, mut index, mut west, mut last_literal) = (stride_of(width), 0, 0, 0);
    while index < tiles.len() {
        let around = Around::new(&tiles[..index], stride, west);
        let tile = if let Some(value) = around.quiet::<M, N>() {
            let reach = quiet_reach(tiles, index, stride, value);
            let count = run.unwrap_or_else(|| decoder.read(RUN) as usize);
            let agreeing = count.min(reach);
            tiles[index..index + agreeing].fill(value);
            index += agreeing;
            run = count.checked_sub(reach);
            if run.is_some() {
                continue;
            }
            None
        } else {
            let (context, model) = M::guess(&around);
            let number = decoder.read(SHARED_CONTEXTS + context);
            (!M::is_spelled(number)).then(|| model.tile(number))
        };
        let tile = tile_of(tile.unwrap_or_else(|| {
            last_literal ^= decoder.read(LITERAL);
            last_literal
        }));
        (tiles[index], west) = (tile, value_of(tile));
        index += 1;
    }
    decoder.finish()
}
