//! One tile's value in every layer.

use serde::Serialize;

/// What the eight layers hold at one tile, valid or not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tile {
    /// Height.
    pub elevation: f32,
    /// Warmth.
    pub temperature: f32,
    /// Moisture.
    pub humidity: f32,
    /// A [`Biome`](crate::Biome) id.
    pub biome_id: u8,
    /// 1 on a river.
    pub river_mask: u8,
    /// A [`Resource`](crate::Resource) id.
    pub resource_type: u8,
    /// How rich the resource is.
    pub resource_density: u8,
    /// A nation's number, or [`UNCLAIMED`](crate::UNCLAIMED).
    pub owner: u8,
}

impl Tile {
    /// Reads the value at the start of each layer's slice.
    pub(crate) fn from_bytes(layers: [&[u8]; 8]) -> Self {
        let float = |layer: usize| f32::from_le_bytes(layers[layer].as_chunks().0[0]);
        Self {
            elevation: float(0),
            temperature: float(1),
            humidity: float(2),
            biome_id: layers[3][0],
            river_mask: layers[4][0],
            resource_type: layers[5][0],
            resource_density: layers[6][0],
            owner: layers[7][0],
        }
    }
}
