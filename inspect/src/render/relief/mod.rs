//! The shaded relief, drawn as an atlas draws it: tinted land lit from the north-west, inked rivers
//! and shores, and a sea that darkens with depth.

mod apart;
mod tints;

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use sov_savefmt::{Biome, Grid, Layer, Rect, Result, Rgb, parallel};

#[cfg(feature = "drawing")]
pub(super) use self::apart::paint_apart;
pub(super) use self::apart::{LAND_VEIL, SEA_VEIL, atlas_scales};
pub(super) use self::tints::{ICE, INK, LAKE, Tints};
use self::tints::{Tint, lit, mix, rounded, tint};
use super::color::INVALID;
use super::picture::Picture;
use super::{BAND_ROWS, Scene};

/// The slope, as rise over run, that the world's average land is exaggerated to.
const TYPICAL_SLOPE: f32 = 0.34;
/// Slopes are also measured over this many tiles each way, so that whole ranges stand out.
const REACH: usize = 4;
/// How much of the light and shade the sea floor gets.
const UNDER_WATER: f32 = 0.22;

/// Draws a region, one pixel a tile. The light is the whole map's, so regions fit together.
pub(super) fn paint(scene: &Scene, region: Rect) -> Result<Picture> {
    let (relief, simd) = (Relief::new(scene, region), Level::new());
    let mut colors = Grid::zeroed(region.size)?;
    let width = region.size.width;
    let bands = colors.tiles_mut().chunks_mut(BAND_ROWS * width).enumerate();
    parallel::for_each(bands, |(band, colors)| {
        let top = region.origin.y + band * BAND_ROWS;
        let patch = Patch::cut(scene, Rect::new(region.origin.x, top, width, colors.len() / width));
        for (row, colors) in colors.chunks_mut(width).enumerate() {
            dispatch!(simd, _ => relief.color_row(&patch, row, top + row, colors));
        }
    });
    Ok(Picture::direct(colors))
}

/// The mean change of elevation from one land tile to the next, over a sample of the map.
fn mean_land_slope(scene: &Scene) -> f32 {
    const SAMPLES_A_SIDE: usize = 96;
    let (size, elevations) = (scene.size, scene.layers.elevation());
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

/// A piece of the map with a margin of [`REACH`], in which the map's edge repeats.
struct Patch {
    width: usize,
    elevations: Vec<f32>,
    /// 1 on the sea, a lake or a river.
    water: Vec<u8>,
}

impl Patch {
    fn cut(scene: &Scene, piece: Rect) -> Self {
        fn extend<T: Copy, U>(
            to: &mut Vec<U>,
            row: &[T],
            columns: Range<usize>,
            read: impl Fn(T) -> U,
        ) {
            let left = (0..REACH).map(|x| (columns.start + x).saturating_sub(REACH));
            let right = (0..REACH).map(|x| (columns.end + x).min(row.len() - 1));
            to.extend(left.map(|x| read(row[x])));
            to.extend(row[columns.clone()].iter().map(|&value| read(value)));
            to.extend(right.map(|x| read(row[x])));
        }
        let tiles = (piece.size.width + 2 * REACH) * (piece.size.height + 2 * REACH);
        let (mut elevations, mut water) = (Vec::with_capacity(tiles), Vec::with_capacity(tiles));
        for y in piece.origin.y..piece.rows().end + 2 * REACH {
            let y = y.saturating_sub(REACH).min(scene.size.height - 1);
            let row = scene.row_tiles(scene.size.bounds(), y);
            let heights = &scene.layers.elevation()[row.clone()];
            extend(&mut elevations, heights, piece.columns(), f32::from_le_bytes);
            let rivers = &scene.bytes(Layer::RiverMask)[row];
            extend(&mut water, rivers, piece.columns(), |river| river.min(1));
        }
        let sea = scene.highest_water();
        water
            .iter_mut()
            .zip(&elevations)
            .for_each(|(water, &height)| *water |= u8::from(height <= sea));
        Self { width: piece.size.width, elevations, water }
    }

    /// For each tile of a row, the value `east` and `south` of it.
    #[inline]
    fn beside<'a, T>(&self, values: &'a [T], row: usize, east: isize, south: isize) -> &'a [T] {
        let (x, y) = (REACH.wrapping_add_signed(east), (REACH + row).wrapping_add_signed(south));
        &values[y * (self.width + 2 * REACH) + x..][..self.width]
    }

    /// Lambert's law for a sun 45° up in the north-west, less the light on level ground.
    #[inline(always)]
    fn lights(&self, row: usize, exaggeration: f32) -> Vec<f32> {
        let slopes = |east: isize, south: isize| {
            let reach = REACH as isize;
            let [a, b, c, d] = [-reach, -1, 1, reach]
                .map(|by| self.beside(&self.elevations, row, east * by, south * by));
            a.iter().zip(b).zip(c).zip(d).map(move |(((a, b), c), d)| {
                ((c - b) * 0.42 + (d - a) * 0.25 / REACH as f32) * exaggeration
            })
        };
        let light = |(east, south): (f32, f32)| {
            let facing = 1.0 + (east + south) * std::f32::consts::FRAC_1_SQRT_2;
            let light = facing / (1.0 + east * east + south * south).sqrt() - 1.0;
            // The deepest shadows still show their ground. An invalid neighbour casts none.
            let light = light / (1.25 + light.abs() * 0.7);
            if light.abs() < 1.0 { light } else { 0.0 }
        };
        let mut lights = vec![0.0; self.width];
        for (to, slopes) in lights.iter_mut().zip(slopes(1, 0).zip(slopes(0, 1))) {
            *to = light(slopes);
        }
        lights
    }

    /// How many of each tile's four neighbours are water.
    fn wet_sides(&self, row: usize) -> Vec<u8> {
        let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        let [a, b, c, d] = sides.map(|(east, south)| self.beside(&self.water, row, east, south));
        a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| a + b + c + d).collect()
    }
}

struct Relief<'a> {
    scene: &'a Scene<'a>,
    region: Rect,
    exaggeration: f32,
    tints: Tints,
}

fn is_valid(value: f32) -> bool {
    (0.0..=1.0).contains(&value)
}

impl<'a> Relief<'a> {
    fn new(scene: &'a Scene, region: Rect) -> Self {
        let exaggeration = TYPICAL_SLOPE / mean_land_slope(scene).max(1e-6);
        Self { scene, region, exaggeration, tints: Tints::new() }
    }

    /// The colour of level land.
    #[inline]
    fn ground(&self, rise: f32, [temperature, humidity]: [f32; 2], ice: f32) -> Tint {
        let ground = self.tints.land(rise, temperature, humidity);
        if ice > 0.0 { mix(ground, tint(ICE), 0.9 * ice) } else { ground }
    }

    #[inline(always)]
    fn color_row(&self, patch: &Patch, row: usize, y: usize, colors: &mut [Rgb]) {
        let (scene, tiles) = (self.scene, self.scene.row_tiles(self.region, y));
        let temperatures = &scene.layers.temperature()[tiles.clone()];
        let humidities = &scene.layers.humidity()[tiles.clone()];
        let biomes = &scene.bytes(Layer::BiomeIds)[tiles];
        let (elevations, water) =
            (patch.beside(&patch.elevations, row, 0, 0), patch.beside(&patch.water, row, 0, 0));
        let (lights, wet_sides) = (patch.lights(row, self.exaggeration), patch.wet_sides(row));
        let east = patch.beside(&patch.elevations, row, 1, 0);
        let sea = scene.highest_water();
        let (per_depth, per_rise) =
            (1.0 / sea.max(f32::EPSILON), 1.0 / (1.0 - sea).max(f32::EPSILON));
        for (x, color) in colors.iter_mut().enumerate() {
            let elevation = elevations[x];
            if (0.0..=sea).contains(&elevation) {
                let floor =
                    lit(self.tints.sea((sea - elevation) * per_depth), lights[x] * UNDER_WATER);
                *color = rounded(mix(floor, tint(INK), SHORE_INK[usize::from(wet_sides[x])]));
                continue;
            }
            let (temperature, humidity) =
                (f32::from_le_bytes(temperatures[x]), f32::from_le_bytes(humidities[x]));
            let ground = self.ground(
                (elevation - sea) * per_rise,
                [temperature, humidity],
                f32::from(biomes[x] == Biome::Glacier as u8),
            );
            let valid = is_valid(elevation) & is_valid(temperature) & is_valid(humidity);
            *color = if valid {
                rounded(with_water(
                    lit(ground, lights[x]),
                    water[x],
                    wet_sides[x],
                    east[x] == elevation,
                ))
            } else {
                INVALID
            };
        }
    }
}

/// How much ink a tile of sea takes, by its number of wet sides.
const SHORE_INK: [f32; 5] = [0.6, 0.6, 0.6, 0.42, 0.0];

/// Land, or the fresh water on it. Land in the corner of a river's step is tinted, to smooth it.
#[inline]
fn with_water(ground: Tint, water: u8, wet_sides: u8, is_level: bool) -> Tint {
    match (water, wet_sides) {
        (0, 0 | 1) => ground,
        (0, _) => mix(ground, tint(INK), 0.14),
        (_, 4) if is_level => tint(LAKE),
        (_, 3 | 4) => mix(tint(LAKE), tint(INK), 0.75),
        _ => mix(ground, tint(INK), 0.4 + 0.2 * f32::from(wet_sides)),
    }
}
