//! An edit's site: its area with the margin around it, and the world there before the edit.

use sov_savefmt::{Grid, Point, Rect, Result, World};

use super::area::{self, Outline};
use super::distance::FAR;
use super::map::Map;
use super::slopes::Slopes;
use crate::Generator;
use crate::earthlike::elevation::Sea;
use crate::earthlike::field::{self, Field, GridRandom, mix, ramp};
use crate::simplex::{Octaves, RowBuffer};

/// Tiles beyond the margin that are read, so that rules which look at neighbours hold up to it.
const SURROUNDINGS: usize = 8;
/// A line of tiles strays this far from the true line, which the margin is counted from.
const ROUNDING: f32 = 1.5;
/// How far a valley draws an edge in, or a ridge pushes it out, on a map of 2000×2000.
const VALLEY_REACH: f32 = 22.0;

/// Its grids cover `rect`, and their positions count from that rectangle's corner.
pub(super) struct Site {
    pub rect: Rect,
    /// How far inside the area each tile is. It is negative outside.
    pub depth: Field,
    /// The greatest depth: the radius of a circle, or half the width of a path.
    pub thickness: f32,
    /// How far outside the area a tile may change.
    pub margin: f32,
    /// Whether the author drew the area's edge, so that it should be followed closely.
    pub is_drawn: bool,
    pub before: World,
    /// How rough the land is, from 0 for the classic generator's to 1 for eroded land.
    pub roughness: f32,
}

impl Site {
    pub fn around(map: &Map, outline: &Outline, margin: f32) -> Result<Self> {
        let rect = area::grown(outline.bounds, margin as usize + SURROUNDINGS, map.world.size());
        let depth = outline.depths(rect)?;
        let longest = rect.size.width.max(rect.size.height) as f32;
        let thickness = depth.tiles().iter().copied().fold(1.0, f32::max).min(longest);
        let (margin, is_drawn) = ((margin - ROUNDING).max(0.0), outline.is_drawn());
        let before = map.part(rect)?;
        Ok(Self {
            rect,
            depth,
            thickness,
            margin,
            is_drawn,
            roughness: roughness(map, &before),
            before,
        })
    }

    pub fn everywhere(map: &Map) -> Result<Self> {
        let rect = map.world.size().bounds();
        let (depth, before) = (Grid::filled(rect.size, FAR)?, map.part(rect)?);
        let roughness = roughness(map, &before);
        Ok(Self { rect, depth, thickness: FAR, margin: 0.0, is_drawn: true, roughness, before })
    }

    pub fn sea_before(&self) -> Sea {
        Sea::at(self.before.sea_level)
    }

    /// Whether a tile of the site may change.
    #[inline]
    pub fn covers(&self, at: Point) -> bool {
        self.depth[at] >= -self.margin
    }

    /// Whether a tile of the map may change.
    #[inline]
    pub fn reaches(&self, tile: Point) -> bool {
        self.rect.contains(tile) && self.covers(area::in_rect(self.rect, tile))
    }

    /// Each tile that may change, as a tile of the site and as one of the map.
    pub fn tiles(&self) -> impl Iterator<Item = (Point, Point)> {
        let tiles = area::tiles_of(self.rect.size.bounds()).filter(|&at| self.covers(at));
        tiles.map(|at| (at, area::on_map(self.rect, at)))
    }

    /// Sets each tile of a layer that may change to `value` of its position in the site and of
    /// what it holds.
    pub fn update<T: Copy + Send>(
        &self,
        layer: &mut Grid<T>,
        value: impl Fn(Point, T) -> T + Sync,
    ) {
        const ROWS: usize = 32;
        let width = layer.size().width;
        let rows =
            &mut layer.tiles_mut()[self.rect.rows().start * width..self.rect.rows().end * width];
        sov_savefmt::parallel::for_each(
            rows.chunks_mut(ROWS * width).enumerate(),
            |(band, rows)| {
                for (y, row) in (band * ROWS..).zip(rows.chunks_mut(width)) {
                    let tiles =
                        row[self.rect.columns()].iter_mut().zip(self.depth.row(y)).enumerate();
                    for (x, (tile, _)) in tiles.filter(|tile| *tile.1.1 >= -self.margin) {
                        *tile = value(Point::new(x, y), *tile);
                    }
                }
            },
        );
    }

    /// 1 in and near the area, falling to 0 at the end of the margin.
    #[inline]
    pub fn fade(&self, at: Point) -> f32 {
        ramp(-self.margin - 0.01, -0.6 * self.margin, self.depth[at])
    }

    /// Noise for this site, mostly within ±1. Its widest waves are about `wavelength` tiles long.
    ///
    /// It is tied to the map, so an edit keeps its shape at another size.
    pub fn noise(&self, map: &Map, label: &str, wavelength: f32, roughness: f32) -> Result<Field> {
        let side = field::side(map.world.size());
        let finest = mix(26.0, 2.5, roughness);
        let waves = ((side / wavelength.max(2.0 * finest) * 1.4) as u32).max(1).ilog2();
        let widest = side / (1 << waves) as f32;
        let octaves = Octaves {
            scale: f64::from(0.6 / widest),
            count: ((widest / finest) as u32).clamp(2, 128).ilog2() as usize + 1,
            persistence: mix(0.45, 0.58, roughness).into(),
            lacunarity: 2.0,
        };
        let noise = map.job(self.rect).noise(label, octaves);
        field::from_rows(self.rect.size, |y, row: &mut [f32]| {
            let mut buffer = RowBuffer::default();
            let levels = noise.levels(0..row.len(), y, &mut buffer);
            row.iter_mut()
                .zip(levels)
                .for_each(|(tile, &level)| *tile = (level as f32 - 0.5) * 5.5);
        })
    }

    /// The depths of the area with an edge as nature would draw it. That strays by up to
    /// `looseness` of the area's thickness, or less where the author drew it.
    pub fn frayed(&self, map: &Map, label: &str, looseness: f32, roughness: f32) -> Result<Field> {
        Ok(self.displaced(self.edge_noise(map, label, roughness)?, looseness))
    }

    /// As [`frayed`](Self::frayed), for something that also runs up valleys and gives way to ridges.
    pub fn frayed_by(
        &self,
        slopes: &Slopes,
        map: &Map,
        label: &str,
        looseness: f32,
        roughness: f32,
    ) -> Result<Field> {
        let mut noise = self.edge_noise(map, label, roughness)?;
        let weight = (VALLEY_REACH * map.unit() / (looseness * self.thickness)).min(0.7);
        field::update_rows(&mut noise, |y, row| {
            for (x, tile) in row.iter_mut().enumerate() {
                *tile -= weight * (2.0 * slopes.prominence(Point::new(x, y))).clamp(-1.0, 1.0);
            }
        });
        Ok(self.displaced(noise, looseness))
    }

    fn edge_noise(&self, map: &Map, label: &str, roughness: f32) -> Result<Field> {
        // A long, thin area bends as well.
        let length = self.rect.size.width.max(self.rect.size.height) as f32 - 2.0 * self.margin;
        let wavelength = (0.2 * length).clamp(self.thickness, 1.6 * self.thickness);
        self.noise(map, label, wavelength * if self.is_drawn { 0.6 } else { 1.3 }, roughness)
    }

    /// Turns noise into depths.
    fn displaced(&self, mut noise: Field, looseness: f32) -> Field {
        let inward = looseness * self.thickness * if self.is_drawn { 0.4 } else { 1.0 };
        let outward = inward.min(0.45 * self.margin);
        for (tile, &depth) in noise.tiles_mut().iter_mut().zip(self.depth.tiles()) {
            // Within ±1, so that the middle stays inside and the edge stays clear of the margin's.
            let noise = *tile / (0.6 + *tile * *tile).sqrt();
            *tile = depth + noise * if noise < 0.0 { inward } else { outward };
        }
        noise
    }

    /// `elevation`, with its difference from the land before made as smooth as that land is.
    pub fn softened(&self, elevation: Field) -> Result<Field> {
        let width = (mix(9.0, 0.0, self.roughness)
            .min(0.3 * self.thickness)
            .min(0.15 * self.margin)) as usize;
        if width < 2 {
            return Ok(elevation);
        }
        let before = &self.before.elevation;
        let change = field::blurred(
            &field::from_cells(self.rect.size, |at| elevation[at] - before[at])?,
            width,
        )?;
        field::from_cells(self.rect.size, |at| {
            (before[at] + change[at] * self.fade(at)).clamp(0.0, 1.0)
        })
    }

    /// Random numbers for this place.
    pub fn random(&self, map: &Map, label: &str) -> GridRandom {
        let (size, Rect { origin, size: extent }) = (map.world.size(), self.rect);
        let cell =
            |start: usize, extent: usize, side: usize| ((2 * start + extent) * 8 / side) as u32;
        let random = map.random(label);
        random.fork(cell(origin.x, extent.width, size.width)).fork(cell(
            origin.y,
            extent.height,
            size.height,
        ))
    }
}

fn roughness(map: &Map, World { elevation, river_mask, .. }: &World) -> f32 {
    /// Fewer samples say too little, and more say no more.
    const SAMPLES: (usize, usize) = (200, 1 << 16);
    /// The share of its slope by which land bends from tile to tile, if it is smooth and if rough.
    const BENDS: (f32, f32) = (0.16, 0.36);
    let (sea, size, mut bends, mut samples) = (map.sea(), elevation.size(), 0.0, 0);
    for y in (0..size.height).step_by(size.tiles() / SAMPLES.1 + 3) {
        for (heights, rivers) in elevation.row(y).windows(3).zip(river_mask.row(y).windows(3)) {
            if rivers == [0; 3] && heights.iter().all(|&height| sea.is_land(height)) {
                let (first, second) = (heights[1] - heights[0], heights[2] - heights[1]);
                // Each sample counts alike, so that one range does not outweigh the plains.
                bends += (second - first).abs() / (first.abs() + second.abs() + f32::EPSILON);
                samples += 1;
            }
        }
    }
    match samples < SAMPLES.0 {
        true => f32::from(u8::from(map.recipe.generator != Generator::Classic)),
        false => ramp(BENDS.0, BENDS.1, bends / samples as f32),
    }
}
