//! The tiles of a Tiled map: a square for each biome and for rivers, and a mark for each resource.

use sov_savefmt::{Biome, Layer, Rect, Resource, Result, Size};

use crate::render::{Png, RIVER};

/// A tile's side in pixels.
pub(super) const TILE: usize = 16;
pub(super) const COLUMNS: usize = 8;
const RIVER_TILE: usize = Biome::ALL.len();

/// A tile of the set.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tile {
    Biome(Biome),
    River,
    Resource(Resource),
}

impl Tile {
    /// Every tile, in the order of their ids. A biome's tile has the biome's own id.
    pub fn all() -> impl Iterator<Item = Self> {
        let resources = Resource::ALL.into_iter().skip(1).map(Self::Resource);
        Biome::ALL.into_iter().map(Self::Biome).chain([Self::River]).chain(resources)
    }

    /// The number that a map layer holds for a value: the tile's id plus 1, or 0 for no tile.
    pub fn global_id(layer: Layer, value: u8) -> u32 {
        let id = match layer {
            _ if value > layer.max_value() => return 0,
            Layer::BiomeIds => usize::from(value),
            _ if value == 0 => return 0,
            Layer::RiverMask => RIVER_TILE,
            _ => RIVER_TILE + usize::from(value),
        };
        id as u32 + 1
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Biome(biome) => biome.key(),
            Self::River => "river",
            Self::Resource(resource) => resource.key(),
        }
    }

    fn pixel(self, x: usize, y: usize) -> [u8; 4] {
        // In half pixels, since the centre lies between four.
        let distance = (2 * x + 1).abs_diff(TILE) + (2 * y + 1).abs_diff(TILE);
        let [r, g, b] = match self {
            Self::Biome(biome) => biome.color(),
            Self::River => RIVER[0],
            Self::Resource(resource) if distance <= 8 => resource.color(),
            Self::Resource(resource) if distance <= 10 => {
                resource.color().map(|channel| channel / 3)
            }
            Self::Resource(_) => return [0; 4],
        };
        [r, g, b, u8::MAX]
    }
}

/// The extent of the tileset's picture. Its last row is padded with blank tiles.
pub(super) fn size() -> Size {
    Size::new(COLUMNS * TILE, Tile::all().count().div_ceil(COLUMNS) * TILE)
}

/// The tileset's picture.
pub(super) fn png() -> Result<Vec<u8>> {
    let size = size();
    let mut pixels = vec![[0; 4]; size.tiles()];
    for (id, tile) in Tile::all().enumerate() {
        let cell = Rect::new(id % COLUMNS * TILE, id / COLUMNS * TILE, TILE, TILE);
        for y in cell.rows() {
            cell.columns()
                .for_each(|x| pixels[y * size.width + x] = tile.pixel(x % TILE, y % TILE));
        }
    }
    Png::rgba(size, &pixels).encode()
}
