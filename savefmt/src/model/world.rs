//! A world as a generator leaves it.

use crate::{Error, Grid, Layer, Nation, Result, Size, StrategicPoint};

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
    /// A [`Biome`](crate::Biome) id.
    pub biome_ids: Grid<u8>,
    /// 1 on a river, else 0.
    pub river_mask: Grid<u8>,
    /// A [`Resource`](crate::Resource) id.
    pub resource_type: Grid<u8>,
    /// How rich the resource is.
    pub resource_density: Grid<u8>,
    /// A nation's number, or [`UNCLAIMED`](crate::UNCLAIMED).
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

    pub(super) fn checked_size(&self) -> Result<Size> {
        let floats = [&self.temperature, &self.humidity].map(Grid::size);
        let Self { biome_ids, river_mask, resource_type, resource_density, ownership, .. } = self;
        let bytes = [biome_ids, river_mask, resource_type, resource_density, ownership];
        let size = self.size();
        match floats.into_iter().chain(bytes.map(Grid::size)).find(|other| *other != size) {
            Some(other) => Err(Error::Misuse(format!("a {size} world has a {other} grid"))),
            None => Ok(size),
        }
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
