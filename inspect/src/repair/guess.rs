//! Values for tiles that no source has, from the tiles around them.

use std::ops::Range;

use sov_savefmt::{Biome, Layer, Layers, Result, Size, UNCLAIMED, memory};

/// How many rows an id is carried from a tile that survives. Further on, it would make up land.
const REACH: usize = 2;
/// What a field gets where none of it survives.
const MIDDLE: f32 = 0.5;

/// The nearest surviving tiles of an open tile's column, each with its distance in rows.
struct Column {
    above: Option<(usize, usize)>,
    below: Option<(usize, usize)>,
    left: Option<usize>,
}

/// Fills the `open` tiles of a layer. Layers before it in the payload must be whole.
pub(super) fn from_neighbours(
    layers: &mut Layers,
    layer: Layer,
    open: &[Range<usize>],
    sea_level: Option<f64>,
) -> Result<()> {
    if open.is_empty() {
        return Ok(());
    }
    let size = layers.size();
    let mut is_open = memory::zeroed::<u8>(size.tiles())?;
    open.iter().for_each(|tiles| is_open[tiles.clone()].fill(1));
    let mut bytes = memory::copied(layers.bytes(layer))?;
    for run in open {
        for tile in run.clone() {
            let column = Column::of(tile, run, size, &is_open);
            if layer.is_float() {
                let floats = bytes.as_chunks_mut().0;
                floats[tile] =
                    column.between(|tile| f32::from_le_bytes(floats[tile])).to_le_bytes();
            } else {
                bytes[tile] =
                    column.nearest(&bytes).unwrap_or_else(|| blank(layers, layer, tile, sea_level));
            }
        }
    }
    layers.replace(layer, bytes)
}

impl Column {
    /// Tiles before `tile` have their values by now, but ids count only from those that survive.
    fn of(tile: usize, run: &Range<usize>, size: Size, is_open: &[u8]) -> Self {
        let width = size.width;
        let (up, down) = ((tile - run.start) / width + 1, (run.end - tile).div_ceil(width));
        let below = Some(tile + down * width).filter(|&below| is_open.get(below) == Some(&0));
        Self {
            above: tile.checked_sub(up * width).map(|above| (above, up)),
            below: below.map(|below| (below, down)),
            left: tile.checked_sub(1).filter(|_| run.len() < width),
        }
    }

    fn between(&self, value: impl Fn(usize) -> f32) -> f32 {
        match (self.above, self.below) {
            (Some((above, up)), Some((below, down))) => {
                let part = up as f32 / (up + down) as f32;
                (value(above) + (value(below) - value(above)) * part).clamp(0.0, 1.0)
            }
            (Some((only, _)), None) | (None, Some((only, _))) => value(only),
            (None, None) => self.left.map_or(MIDDLE, value),
        }
    }

    fn nearest(&self, ids: &[u8]) -> Option<u8> {
        let ends = [self.above, self.below].into_iter().flatten();
        let nearest = ends.filter(|&(_, rows)| rows <= REACH).min_by_key(|&(_, rows)| rows);
        nearest.map(|(tile, _)| tile).or(self.left).map(|tile| ids[tile])
    }
}

/// The plainest id that suits a tile.
fn blank(layers: &Layers, layer: Layer, tile: usize, sea_level: Option<f64>) -> u8 {
    let elevation = f64::from(f32::from_le_bytes(layers.elevation()[tile]));
    match layer {
        Layer::BiomeIds if sea_level.is_some_and(|sea| elevation <= sea) => Biome::Ocean as u8,
        Layer::BiomeIds => Biome::Grassland as u8,
        Layer::Ownership => UNCLAIMED,
        _ => 0,
    }
}

/// The sea level that the biomes show: the height of the highest tile of open water.
pub(super) fn sea_level(layers: &Layers) -> f64 {
    let tiles = layers.elevation().iter().zip(layers.bytes(Layer::BiomeIds));
    let water = tiles.filter(|&(_, &biome)| biome <= Biome::Ocean as u8);
    water.map(|(&height, _)| f32::from_le_bytes(height)).fold(0.0, f32::max).into()
}
