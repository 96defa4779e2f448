//! The biome view, and the three that the game lays over it.

use std::ops::Range;

use sov_savefmt::{Biome, Layer, Rect, Resource, Rgb, UNCLAIMED};

use super::Scene;
use super::codes::Coding;
use super::color::{BLACK, INVALID, RIVER, blend};
use crate::support::tile_scan::positions_other_than;

/// The ground's codes are the biome ids, then these.
const UNKNOWN_BIOME: u8 = Biome::ALL.len() as u8;
const LOWLAND_RIVER: u8 = UNKNOWN_BIOME + 1;
const UPLAND_RIVER: u8 = UNKNOWN_BIOME + 2;
/// What lies over the ground is coded above these bits.
const GROUND_BITS: u32 = 5;
const GROUND_MASK: u16 = (1 << GROUND_BITS) - 1;
const _: () = assert!(UPLAND_RIVER < 1 << GROUND_BITS);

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

/// The ground, tinted by its resource as strongly as that is dense.
pub(super) struct Resources<'a>(pub Ground<'a>);

impl Resources<'_> {
    /// Densities are grouped by this many, which keeps a whole world within one palette.
    const DENSITY_STEP: u8 = 32;
    /// The tint is at full strength from here on.
    const DENSEST: u8 = 160;
    const UNKNOWN: u8 = Resource::ALL.len() as u8;
}

impl Coding for Resources<'_> {
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]) {
        self.0.encode(tiles.clone(), codes);
        let kinds = &self.0.scene.bytes(Layer::ResourceType)[tiles.clone()];
        let densities = &self.0.scene.bytes(Layer::ResourceDensity)[tiles];
        for ((code, &kind), &density) in codes.iter_mut().zip(kinds).zip(densities) {
            let strength = density.min(Self::DENSEST) / Self::DENSITY_STEP;
            let tint = u16::from(kind.min(Self::UNKNOWN) << 3 | strength);
            let tinted = tint << GROUND_BITS | *code;
            *code = if kind == 0 { *code } else { tinted };
        }
    }

    fn color(&self, code: u16) -> Rgb {
        let ground = self.0.color(code & GROUND_MASK);
        let tint = (code >> GROUND_BITS) as u8;
        let density = (f32::from(tint & 7) + 0.5) * f32::from(Self::DENSITY_STEP);
        match Resource::from_id(tint >> 3) {
            None => INVALID,
            Some(Resource::None) => ground,
            Some(kind) => blend(ground, kind.color(), (density / 255.0 * 0.6 + 0.15).min(0.55)),
        }
    }
}

/// The ground, tinted by its owner, and darker where that changes.
pub(super) struct Territories<'a>(pub Ground<'a>);

impl Territories<'_> {
    const BORDER: u16 = 1 << 15;

    fn is_border(&self, x: usize, index: usize) -> bool {
        let owners = self.0.scene.bytes(Layer::Ownership);
        let width = self.0.scene.size.width;
        let differs = |other: usize| owners.get(other).is_some_and(|&o| o != owners[index]);
        (x > 0 && differs(index - 1))
            || (x + 1 < width && differs(index + 1))
            || differs(index.wrapping_sub(width))
            || differs(index + width)
    }
}

impl Coding for Territories<'_> {
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]) {
        self.0.encode(tiles.clone(), codes);
        let (scene, start) = (self.0.scene, self.0.scene.size.point_at(tiles.start));
        let row = Rect::new(start.x, start.y, tiles.len(), 1);
        // A lost tile reads as 0, which would give it to the first nation.
        for part in scene.intact(Layer::Ownership, row, row.rows()) {
            let owners = &scene.bytes(Layer::Ownership)[part.clone()];
            for offset in positions_other_than(UNCLAIMED, owners) {
                let (index, owner) = (part.start + offset, u16::from(owners[offset]));
                let x = index - tiles.start;
                let border = if self.is_border(start.x + x, index) { Self::BORDER } else { 0 };
                codes[x] |= border | (owner + 1) << GROUND_BITS;
            }
        }
    }

    fn color(&self, code: u16) -> Rgb {
        let ground = self.0.color(code & GROUND_MASK);
        let Some(owner) = ((code & !Self::BORDER) >> GROUND_BITS).checked_sub(1) else {
            return ground;
        };
        let tinted = blend(ground, self.0.scene.nation_style(owner as u8).color, 0.45);
        if code & Self::BORDER == 0 { tinted } else { blend(tinted, BLACK, 0.4) }
    }
}
