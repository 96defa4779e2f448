//! The layer table.

use crate::{Biome, Resource, Size, keyed_enum};

/// The value of `ownership` on a tile that no nation holds.
pub const UNCLAIMED: u8 = 255;

keyed_enum! {
    /// One of a world's eight layers, in payload order.
    pub enum Layer {
        Elevation = "elevation",
        Temperature = "temperature",
        Humidity = "humidity",
        BiomeIds = "biomeIds",
        RiverMask = "riverMask",
        ResourceType = "resourceType",
        ResourceDensity = "resourceDensity",
        Ownership = "ownership",
    }
}

impl Layer {
    /// Whether tiles are `f32`, valid from 0 to 1, rather than `u8`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Elevation | Self::Temperature | Self::Humidity)
    }

    /// Bytes a tile.
    pub const fn tile_bytes(self) -> usize {
        if self.is_float() { 4 } else { 1 }
    }

    /// The layer's length in bytes on a map of `size`.
    pub const fn byte_len(self, size: Size) -> usize {
        size.tiles().saturating_mul(self.tile_bytes())
    }

    /// The length in bytes of all eight layers on a map of `size`.
    pub fn total_bytes(size: Size) -> u64 {
        Self::ALL.iter().map(|layer| layer.byte_len(size) as u64).fold(0, u64::saturating_add)
    }

    /// The largest valid value; the smallest is 0.
    pub const fn max_value(self) -> u8 {
        match self {
            Self::Elevation | Self::Temperature | Self::Humidity | Self::RiverMask => 1,
            Self::BiomeIds => Biome::ALL.len() as u8 - 1,
            Self::ResourceType => Resource::ALL.len() as u8 - 1,
            Self::ResourceDensity | Self::Ownership => u8::MAX,
        }
    }

    /// Whether play changes the layer, so that the seed cannot bring it back.
    pub const fn changes_in_play(self) -> bool {
        matches!(self, Self::ResourceType | Self::ResourceDensity | Self::Ownership)
    }
}
