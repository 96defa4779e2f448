//! The vocabulary of a world: layers, biomes, resources, strategic points, nations and seeds.

mod biome;
mod layer;
mod nation;
mod resource;
mod seed;
mod strategic;

pub use biome::Biome;
pub use layer::{Layer, UNCLAIMED};
pub use nation::{FlagPattern, Government, Hsl, Nation, NationFlag, NationStats, Personality};
pub use resource::Resource;
pub use seed::Seed;
pub use strategic::{PointKind, StrategicPoint};

use crate::{Grid, Size};

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A world as a generator leaves it: typed grids of one size, and what stands on them.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// A tile is land where its elevation is above this.
    pub sea_level: f64,
    /// Height, 0 to 1.
    pub elevation: Grid<f32>,
    /// Warmth, 0 to 1.
    pub temperature: Grid<f32>,
    /// Moisture, 0 to 1.
    pub humidity: Grid<f32>,
    /// A [`Biome`] id.
    pub biome_ids: Grid<u8>,
    /// 1 on a river, else 0.
    pub river_mask: Grid<u8>,
    /// A [`Resource`] id.
    pub resource_type: Grid<u8>,
    /// How rich the resource is.
    pub resource_density: Grid<u8>,
    /// A nation's number, or [`UNCLAIMED`].
    pub ownership: Grid<u8>,
    /// Crossings, passes, straits and peninsulas.
    pub points: Vec<StrategicPoint>,
    /// The nations, in the order of their numbers.
    pub nations: Vec<Nation>,
}

impl World {
    /// The map's extent.
    pub fn size(&self) -> Size {
        self.elevation.size()
    }

    /// A layer as version 1 stores it.
    pub fn layer_bytes(&self, layer: Layer) -> &[u8] {
        match layer {
            Layer::Elevation => bytemuck::cast_slice(self.elevation.tiles()),
            Layer::Temperature => bytemuck::cast_slice(self.temperature.tiles()),
            Layer::Humidity => bytemuck::cast_slice(self.humidity.tiles()),
            Layer::BiomeIds => self.biome_ids.tiles(),
            Layer::RiverMask => self.river_mask.tiles(),
            Layer::ResourceType => self.resource_type.tiles(),
            Layer::ResourceDensity => self.resource_density.tiles(),
            Layer::Ownership => self.ownership.tiles(),
        }
    }
}
