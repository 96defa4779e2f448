//! The biome view, which is also the ground of the strategic one.

use std::ops::Range;

use sov_savefmt::{Biome, Layer, Rgb};

use super::Scene;
use super::codes::Coding;
use super::color::{BLACK, INVALID, RIVER, blend};

/// The ground's codes are the biome ids, then these.
const UNKNOWN_BIOME: u8 = Biome::ALL.len() as u8;
const LOWLAND_RIVER: u8 = UNKNOWN_BIOME + 1;
const UPLAND_RIVER: u8 = UNKNOWN_BIOME + 2;

/// Biomes and rivers. Rivers are paler in the uplands.
pub(super) struct Ground<'a> {
    pub scene: &'a Scene<'a>,
    pub brightness: f32,
}

impl<'a> Ground<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, brightness: 1.0 }
    }
}

impl Coding for Ground<'_> {
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]) {
        let biomes = &self.scene.bytes(Layer::BiomeIds)[tiles.clone()];
        let rivers = &self.scene.bytes(Layer::RiverMask)[tiles];
        for ((code, &biome), &river) in codes.iter_mut().zip(biomes).zip(rivers) {
            let upland = (biome == Biome::Alpine as u8) | (biome >= Biome::Highland as u8);
            let wet = if river == 1 { LOWLAND_RIVER + u8::from(upland) } else { UNKNOWN_BIOME };
            *code = if river == 0 { biome.min(UNKNOWN_BIOME) } else { wet }.into();
        }
    }

    fn color(&self, code: u16) -> Rgb {
        let color = match code as u8 {
            LOWLAND_RIVER => RIVER[0],
            UPLAND_RIVER => RIVER[1],
            id => Biome::from_id(id).map_or(INVALID, Biome::color),
        };
        blend(BLACK, color, self.brightness)
    }
}
