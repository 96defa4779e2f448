//! The political and resource views: one theme in strong flat colours, on a quiet ground.

use std::ops::Range;

use sov_savefmt::{Biome, Layer, Rect, Resource, Rgb, UNCLAIMED};

use super::Scene;
use super::codes::Coding;
use super::color::{BLACK, INVALID, WHITE, blend, resource_color};
use crate::support::tile_scan::positions_other_than;

/// Land that the theme says nothing about.
pub(super) const BLANK_LAND: Rgb = [236, 233, 226];
const SEA: Rgb = [184, 210, 228];
const RIVER: Rgb = [110, 156, 200];

/// The ground takes the lowest bits of a code: land, then these.
const ON_SEA: u16 = 1;
const ON_RIVER: u16 = 2;
const ON_INVALID: u16 = 3;
const GROUND_BITS: u32 = 2;

fn encode_ground(scene: &Scene, tiles: Range<usize>, codes: &mut [u16]) {
    let biomes = &scene.bytes(Layer::BiomeIds)[tiles.clone()];
    let rivers = &scene.bytes(Layer::RiverMask)[tiles];
    for ((code, &biome), &river) in codes.iter_mut().zip(biomes).zip(rivers) {
        let is_invalid = (usize::from(biome) >= Biome::ALL.len()) | (river > 1);
        let sound = if biome <= Biome::Ocean as u8 { ON_SEA } else { ON_RIVER * u16::from(river) };
        *code = if is_invalid { ON_INVALID } else { sound };
    }
}

/// A theme's colour, if it has one for a tile, on the ground of this code.
fn on_ground(code: u16, theme: Option<Rgb>) -> Rgb {
    match (code & ON_INVALID, theme) {
        (ON_INVALID, _) => INVALID,
        (ON_SEA, None) => SEA,
        (ON_RIVER, None) => blend(BLANK_LAND, RIVER, 0.5),
        (ON_RIVER, Some(color)) => blend(color, RIVER, 0.5),
        (_, color) => color.unwrap_or(BLANK_LAND),
    }
}

/// Each resource in its colour, which is paler where it is sparse.
pub(super) struct Resources<'a>(pub &'a Scene<'a>);

impl Resources<'_> {
    const DENSITY_BITS: u32 = 2;
}

impl Coding for Resources<'_> {
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]) {
        encode_ground(self.0, tiles.clone(), codes);
        let kinds = &self.0.bytes(Layer::ResourceType)[tiles.clone()];
        let densities = &self.0.bytes(Layer::ResourceDensity)[tiles];
        for ((code, &kind), &density) in codes.iter_mut().zip(kinds).zip(densities) {
            let kind = kind.min(Resource::ALL.len() as u8);
            let theme = kind << Self::DENSITY_BITS | density >> (8 - Self::DENSITY_BITS);
            *code |= u16::from(theme) << GROUND_BITS;
        }
    }

    fn color(&self, code: u16) -> Rgb {
        let theme = (code >> GROUND_BITS) as u8;
        let strength = [0.62, 0.8, 1.0, 1.0][usize::from(theme) % (1 << Self::DENSITY_BITS)];
        match Resource::from_id(theme >> Self::DENSITY_BITS) {
            None => INVALID,
            Some(Resource::None) => on_ground(code, None),
            // Ore is rare, and must not fade.
            Some(ore @ (Resource::Gold | Resource::Iron)) => {
                on_ground(code, Some(resource_color(ore)))
            }
            Some(kind) => on_ground(code, Some(blend(BLANK_LAND, resource_color(kind), strength))),
        }
    }
}

/// Each nation in its colour, with a dark edge.
pub(super) struct Territories<'a> {
    pub scene: &'a Scene<'a>,
    /// How many tiles deep the edge is. A shrunken picture would miss parts of a thinner one.
    pub edge: usize,
}

impl Territories<'_> {
    /// What a nation of this colour is filled with: its palest shade that would not be taken for
    /// the sea or for blank land.
    pub fn fill(color: Rgb) -> Rgb {
        const LEAST_DISTANCE: u32 = 64;
        let stands_out = |shade: &Rgb| {
            [SEA, BLANK_LAND].iter().all(|ground| {
                let channels = ground.iter().zip(shade);
                let squares = channels.map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2));
                squares.sum::<u32>() >= LEAST_DISTANCE.pow(2)
            })
        };
        let tints = [0.45, 0.3, 0.15, 0.0].map(|share| blend(color, WHITE, share));
        let shades = [0.12, 0.24].map(|share| blend(color, BLACK, share));
        tints.into_iter().chain(shades).find(stands_out).unwrap_or(blend(color, BLACK, 0.4))
    }
}

impl Coding for Territories<'_> {
    fn encode(&self, tiles: Range<usize>, codes: &mut [u16]) {
        encode_ground(self.scene, tiles.clone(), codes);
        let (scene, start) = (self.scene, self.scene.size.point_at(tiles.start));
        let (map, row) = (scene.size, Rect::new(start.x, start.y, tiles.len(), 1));
        let owners = |y: usize| &scene.bytes(Layer::Ownership)[scene.row_tiles(map.bounds(), y)];
        let here = owners(start.y);
        let above = owners(start.y.saturating_sub(self.edge));
        let below = owners(start.y.saturating_add(self.edge).min(map.height - 1));
        // A lost tile reads as 0, which would give it to the first nation.
        for part in scene.intact(Layer::Ownership, row, row.rows()) {
            let first = start.x + part.start - tiles.start;
            for offset in positions_other_than(UNCLAIMED, &here[first..][..part.len()]) {
                let x = first + offset;
                let (left, right) =
                    (x.saturating_sub(self.edge), x.saturating_add(self.edge).min(map.width - 1));
                let is_edge = [above[x], below[x], here[left], here[right]] != [here[x]; 4];
                codes[x - start.x] |=
                    ((u16::from(here[x]) + 1) << 1 | u16::from(is_edge)) << GROUND_BITS;
            }
        }
    }

    fn color(&self, code: u16) -> Rgb {
        let theme = code >> GROUND_BITS;
        let color =
            (theme >> 1).checked_sub(1).map(|owner| self.scene.nation_style(owner as u8).color);
        let shade =
            |color| if theme & 1 == 1 { blend(color, BLACK, 0.55) } else { Self::fill(color) };
        on_ground(code, color.map(shade))
    }
}

#[test]
fn no_nation_is_filled_like_the_sea_or_blank_land() {
    for index in 0..16 * 16 * 16 {
        let color = [0, 4, 8].map(|shift| (index >> shift & 15) as u8 * 17);
        let fill = Territories::fill(color);
        for ground in [SEA, BLANK_LAND] {
            assert!((0..3).any(|it| fill[it].abs_diff(ground[it]) > 36), "{color:?}: {fill:?}");
        }
    }
}
