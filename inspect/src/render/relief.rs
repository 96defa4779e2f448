//! The shaded relief: biomes lit from the north-west, over a sea that darkens with depth.

use sov_savefmt::{Biome, Grid, Layer, Rect, Result, Rgb, parallel};

use super::color::{INVALID, RIVER, blend};
use super::picture::Picture;
use super::{BAND_ROWS, Scene};

/// The sea's colour at shares of the way from its surface down to elevation 0.
const DEPTHS: [(f32, Rgb); 4] =
    [(0.0, [96, 168, 200]), (0.08, [52, 122, 172]), (0.4, [22, 70, 124]), (1.0, [6, 24, 60])];
const SEA_SHADES: usize = 64;
/// The slope, as rise over run, that the world's average land is exaggerated to.
const TYPICAL_SLOPE: f32 = 0.35;
/// The brightness of a slope that the sun does not reach; level ground has 1.
const AMBIENT: f32 = 0.35;
/// Brightness is rounded to this many steps a unit, finer than the eye and kind to the PNG.
const LIGHT_STEPS: f32 = 48.0;
const LIGHTS: usize = 64;

/// The sea's colours, from the deepest to the shallowest.
pub(super) fn sea_colors() -> Vec<Rgb> {
    let color_at = |depth: f32| {
        let next =
            DEPTHS.iter().position(|stop| stop.0 >= depth).unwrap_or(DEPTHS.len() - 1).max(1);
        let ((from, shallow), (to, deep)) = (DEPTHS[next - 1], DEPTHS[next]);
        blend(shallow, deep, (depth - from) / (to - from))
    };
    (0..SEA_SHADES).rev().map(|shade| color_at(shade as f32 / (SEA_SHADES - 1) as f32)).collect()
}

/// Draws a region, one pixel a tile. The light is the whole map's, so regions fit together.
pub(super) fn paint(scene: &Scene, region: Rect) -> Result<Picture> {
    let relief = Relief {
        scene,
        exaggeration: TYPICAL_SLOPE / mean_land_slope(scene).max(1e-6),
        sea: sea_colors(),
        land: (0..=u8::MAX).map(|id| lit(land_color(id))).collect(),
        river: lit(RIVER[1]),
    };
    let mut colors = Grid::zeroed(region.size)?;
    let width = region.size.width;
    let bands = colors.tiles_mut().chunks_mut(BAND_ROWS * width).enumerate();
    parallel::for_each(bands, |(band, colors)| {
        let mut lights = vec![0; width];
        for (row, y) in colors.chunks_mut(width).zip(region.origin.y + band * BAND_ROWS..) {
            relief.light_row(region.origin.x, y, &mut lights);
            relief.color_row(y * scene.size.width + region.origin.x, &lights, row);
        }
    });
    Ok(Picture::direct(colors))
}

fn land_color(biome_id: u8) -> Rgb {
    Biome::from_id(biome_id).map_or(INVALID, Biome::color)
}

/// A colour at every step of brightness.
fn lit(color: Rgb) -> [Rgb; LIGHTS] {
    std::array::from_fn(|light| {
        color.map(|channel| (f32::from(channel) * light as f32 / LIGHT_STEPS + 0.5) as u8)
    })
}

/// The mean change of elevation from one land tile to the next, over a sample of the map.
fn mean_land_slope(scene: &Scene) -> f32 {
    const SAMPLES_A_SIDE: usize = 96;
    let (size, elevations) = (scene.size, scene.floats(Layer::Elevation));
    let at = |x: usize, y: usize| f32::from_le_bytes(elevations[y * size.width + x]);
    let samples = |side: usize| (0..side - 1).step_by(side.div_ceil(SAMPLES_A_SIDE));
    let slopes: Vec<f32> = samples(size.height)
        .flat_map(|y| samples(size.width).map(move |x| (x, y)))
        .filter(|&(x, y)| f64::from(at(x, y)) > scene.sea_level)
        .map(|(x, y)| (at(x + 1, y) - at(x, y), at(x, y + 1) - at(x, y)))
        .map(|(east, south)| (east * east + south * south).sqrt())
        .filter(|&slope| slope <= 2.0)
        .collect();
    slopes.iter().sum::<f32>() / slopes.len().max(1) as f32
}

struct Relief<'a> {
    scene: &'a Scene<'a>,
    exaggeration: f32,
    sea: Vec<Rgb>,
    land: Vec<[Rgb; LIGHTS]>,
    river: [Rgb; LIGHTS],
}

impl Relief<'_> {
    /// The step of brightness of each tile of row `y`, from column `left` on.
    fn light_row(&self, left: usize, y: usize, lights: &mut [u8]) {
        let size = self.scene.size;
        let row = |y: usize| &self.scene.floats(Layer::Elevation)[y * size.width..][..size.width];
        let (north, here, south) =
            (row(y.saturating_sub(1)), row(y), row((y + 1).min(size.height - 1)));
        let rise = |from: [u8; 4], to: [u8; 4]| f32::from_le_bytes(to) - f32::from_le_bytes(from);
        let right = left + lights.len();

        let (start, end) = (left.max(1), right.min(size.width - 1));
        if start < end {
            let across = here[start - 1..].iter().zip(&here[start + 1..]);
            let down = north[start..end].iter().zip(&south[start..end]);
            for (light, ((&w, &e), (&n, &s))) in
                lights[start - left..].iter_mut().zip(across.zip(down))
            {
                *light = self.light(rise(w, e), rise(n, s));
            }
        }
        for x in [left, right - 1] {
            let east = rise(here[x.saturating_sub(1)], here[(x + 1).min(size.width - 1)]);
            lights[x - left] = self.light(east, rise(north[x], south[x]));
        }
    }

    /// Lambert's law for a sun 45° up in the north-west, given the rises over two tiles.
    #[inline]
    fn light(&self, east: f32, south: f32) -> u8 {
        let (east, south) = (east * 0.5 * self.exaggeration, south * 0.5 * self.exaggeration);
        let facing = 1.0 + (east + south) * std::f32::consts::FRAC_1_SQRT_2;
        let sun = facing / (1.0 + east * east + south * south).sqrt();
        let sun = if sun > 0.0 { sun } else { 0.0 };
        super::round_small((AMBIENT + (1.0 - AMBIENT) * sun) * LIGHT_STEPS) as u8
    }

    fn color_row(&self, start: usize, lights: &[u8], colors: &mut [Rgb]) {
        let tiles = start..start + colors.len();
        let elevations = &self.scene.floats(Layer::Elevation)[tiles.clone()];
        let biomes = &self.scene.bytes(Layer::BiomeIds)[tiles.clone()];
        let rivers = &self.scene.bytes(Layer::RiverMask)[tiles];
        let sea_level = self.scene.highest_water();
        let sea_gain = (SEA_SHADES - 1) as f32 / sea_level.max(f32::EPSILON);
        for (x, color) in colors.iter_mut().enumerate() {
            let elevation = f32::from_le_bytes(elevations[x]);
            let light = usize::from(lights[x]) % LIGHTS;
            *color = if !(0.0..=1.0).contains(&elevation) {
                INVALID
            } else if elevation <= sea_level {
                self.sea[usize::from(super::round_small(elevation * sea_gain)) % SEA_SHADES]
            } else if rivers[x] != 0 {
                self.river[light]
            } else {
                self.land[usize::from(biomes[x])][light]
            };
        }
    }
}
