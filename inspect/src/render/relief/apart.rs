//! The atlas's ground. Sea and land are two pictures, so that a smooth coast can divide them at
//! any scale, and both are pale enough to write on.

use sov_savefmt::{Biome, Grid, Layer, Rect, Result, Rgb, parallel};

use super::tints::{ICE, Tint, Tints, lit, mix, rounded, tint};
use super::{Patch, REACH, Relief, UNDER_WATER, is_valid};
use crate::render::color::INVALID;
use crate::render::picture::Picture;
use crate::render::{BAND_ROWS, Scene};

/// The land's picture reaches this many tiles out to sea, since stretching it reads so far.
const FRINGE: usize = 2;
/// The land's picture elsewhere.
const OFFSHORE: Rgb = [176, 196, 156];

/// What pales the relief: a colour, and how much of it.
pub(in crate::render) const LAND_VEIL: (Rgb, f32) = ([255, 251, 238], 0.16);
pub(in crate::render) const SEA_VEIL: (Rgb, f32) = ([226, 242, 248], 0.45);

#[inline]
fn pale_land(color: Tint) -> Rgb {
    rounded(mix(color, tint(LAND_VEIL.0), LAND_VEIL.1))
}

#[inline]
fn pale_sea(color: Tint) -> Rgb {
    rounded(mix(color, tint(SEA_VEIL.0), SEA_VEIL.1))
}

/// The colours of the key, each scale with its meaning.
pub(in crate::render) fn atlas_scales() -> [(Vec<Rgb>, &'static str); 4] {
    let steps = |colors: Vec<Rgb>, pale: fn(Tint) -> Rgb| {
        colors.into_iter().step_by(14).map(|color| pale(tint(color))).collect()
    };
    let [humid, arid, depths] = Tints::new().scales();
    [
        (steps(humid, pale_land), "humid land, low to high"),
        (steps(arid, pale_land), "arid land"),
        (steps(depths, pale_sea), "sea, deep to shallow"),
        (steps(vec![ICE], pale_land), "ice"),
    ]
}

/// The sea and the land of a region, at a pixel a tile.
pub(in crate::render) fn paint_apart(scene: &Scene, region: Rect) -> Result<[Picture; 2]> {
    let (relief, width) = (Relief::new(scene, region), region.size.width);
    let (mut sea, mut land) = (Grid::zeroed(region.size)?, Grid::zeroed(region.size)?);
    let band = BAND_ROWS * width;
    let bands = sea.tiles_mut().chunks_mut(band).zip(land.tiles_mut().chunks_mut(band));
    parallel::for_each(bands.enumerate(), |(band, (sea, land))| {
        let top = region.origin.y + band * BAND_ROWS;
        let patch = Patch::cut(scene, Rect::new(region.origin.x, top, width, sea.len() / width));
        for (row, (sea, land)) in sea.chunks_mut(width).zip(land.chunks_mut(width)).enumerate() {
            relief.color_rows(&patch, row, top + row, sea, land);
        }
    });
    Ok([sea, land].map(Picture::direct))
}

impl Relief<'_> {
    /// For each tile of a row, the sixteenths of glacier on and around it. The tile's own biome
    /// would show as steps when the picture is stretched.
    fn ice_around(&self, y: usize) -> Vec<u8> {
        let (map, biomes) = (self.scene.size, self.scene.bytes(Layer::BiomeIds));
        let columns = self.region.columns();
        let read = columns.start.saturating_sub(1)..map.width.min(columns.end + 1);
        let mut down = vec![0; read.len()];
        for y in [y.saturating_sub(1), y, y, (y + 1).min(map.height - 1)] {
            for (sum, &biome) in down.iter_mut().zip(&biomes[y * map.width..][read.clone()]) {
                *sum += u8::from(biome == Biome::Glacier as u8);
            }
        }
        // Past the map's edge, its outer tiles go on.
        let before = &down[..usize::from(columns.start == 0)];
        let after = &down[down.len() - usize::from(columns.end == map.width)..];
        [before, &down, after].concat().windows(3).map(|it| it[0] + 2 * it[1] + it[2]).collect()
    }

    fn color_rows(&self, patch: &Patch, row: usize, y: usize, seas: &mut [Rgb], lands: &mut [Rgb]) {
        let (scene, tiles) = (self.scene, self.scene.row_tiles(self.region, y));
        let temperatures = &scene.layers.temperature()[tiles.clone()];
        let humidities = &scene.layers.humidity()[tiles];
        let ice = self.ice_around(y);
        let (elevations, sea) = (patch.beside(&patch.elevations, row, 0, 0), scene.highest_water());
        let (lights, near_land) = (patch.lights(row, self.exaggeration), patch.near_land(row, sea));
        let (per_depth, per_rise) =
            (1.0 / sea.max(f32::EPSILON), 1.0 / (1.0 - sea).max(f32::EPSILON));
        seas.fill(pale_sea(self.tints.sea(0.0)));
        lands.fill(OFFSHORE);
        for (x, &elevation) in elevations.iter().enumerate() {
            if !is_valid(elevation) {
                (seas[x], lands[x]) = (INVALID, INVALID);
                continue;
            }
            if elevation <= sea {
                let floor = self.tints.sea((sea - elevation) * per_depth);
                seas[x] = pale_sea(lit(floor, lights[x] * UNDER_WATER));
            }
            if near_land[x] != 0 {
                let climate = [temperatures[x], humidities[x]].map(f32::from_le_bytes);
                let ground = self.ground(
                    (elevation - sea).max(0.0) * per_rise,
                    climate,
                    f32::from(ice[x]) / 16.0,
                );
                let is_sound = climate.into_iter().all(is_valid);
                lands[x] = if is_sound { pale_land(lit(ground, 0.9 * lights[x])) } else { INVALID };
            }
        }
    }
}

impl Patch {
    /// For each tile of a row, 1 if land is within [`FRINGE`].
    fn near_land(&self, row: usize, sea: f32) -> Vec<u8> {
        let stride = self.width + 2 * REACH;
        let mut in_column = vec![0; stride];
        for heights in
            self.elevations.chunks(stride).skip(row + REACH - FRINGE).take(2 * FRINGE + 1)
        {
            in_column.iter_mut().zip(heights).for_each(|(any, &it)| *any |= u8::from(it > sea));
        }
        let mut near = vec![0; self.width];
        for left in REACH - FRINGE..=REACH + FRINGE {
            near.iter_mut().zip(&in_column[left..]).for_each(|(any, it)| *any |= it);
        }
        near
    }
}
