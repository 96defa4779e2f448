//! The ground types that an engine's materials blend.

use sov_savefmt::{Biome, keyed_enum};

keyed_enum! {
    /// Eight types, which fill two RGBA splat maps.
    pub(super) enum Ground {
        Water = "water",
        Sand = "sand",
        Grass = "grass",
        Forest = "forest",
        Dirt = "dirt",
        Rock = "rock",
        Snow = "snow",
        Mud = "mud",
    }
}

pub(super) const GROUNDS: usize = Ground::ALL.len();

impl Ground {
    /// The ground of a tile, from its `biomeIds` and `riverMask` values.
    pub fn of(biome_id: u8, river: u8) -> Self {
        use Biome::*;
        match Biome::from_id(biome_id) {
            _ if river != 0 => Self::Water,
            Some(DeepOcean | Ocean) => Self::Water,
            Some(Shore | TemperateDesert | Desert) => Self::Sand,
            Some(Steppe | Grassland | Savanna) => Self::Grass,
            Some(BorealForest | Taiga | Woodland | TemperateForest) => Self::Forest,
            Some(TropicalForest | Rainforest) => Self::Forest,
            Some(ColdSteppe | Chaparral | Badlands) | None => Self::Dirt,
            Some(Alpine | Highland | Mountain) => Self::Rock,
            Some(PolarDesert | Glacier | Tundra) => Self::Snow,
            Some(Swamp | Wetland | Mangrove) => Self::Mud,
        }
    }
}
