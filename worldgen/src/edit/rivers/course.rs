//! Laying a river: its bed, its banks, the valley that it cuts and the hollows that it fills.

use std::collections::HashSet;

use sov_savefmt::{Point, Rect, Result, Vector, World};

use super::network::{Running, is_river};
use crate::earthlike::elevation::Sea;
use crate::earthlike::field::{Field, mix, ramp};
use crate::earthlike::rivers::inward;
use crate::edit::area::{self, neighbours};
use crate::edit::map::Map;
use crate::edit::site::Site;

/// The share of its height above its end that a river loses on the way, even over level ground.
const LEAST_FALL: f32 = 0.05;
/// A shallower cut needs no valley.
const LEAST_CUT: f32 = 0.0015;
/// A valley reaches no further than the margin, or than this if there is none.
const LEAST_REACH: f32 = 16.0;
/// A valley's half width in tiles, over the root of its depth, on a map of 2000×2000.
const VALLEY_WIDTH: f32 = 110.0;

/// A river's tiles from its source down, each beside the next.
pub(in crate::edit) struct Course {
    tiles: Vec<Point>,
    /// The elevation at which it ends.
    end: f32,
}

impl Course {
    /// The course of a way that ends in the sea, at the map's edge, or in a river that is no higher
    /// than its start and than any river that it crosses.
    pub fn along(world: &World, mut tiles: Vec<Point>) -> Self {
        let sea = Sea::at(world.sea_level);
        let heights = tiles.iter().map(|&at| world.elevation[at]);
        let end = match tiles[..] {
            [first, .., last]
                if is_river(world, last) && world.elevation[last] <= world.elevation[first] =>
            {
                world.elevation[last]
            }
            _ => heights.fold(1.0, f32::min),
        };
        tiles.retain(|&at| sea.is_land(world.elevation[at]));
        Self { tiles, end: end.max(sea.lowest_land) }
    }

    pub fn tiles(&self) -> &[Point] {
        &self.tiles
    }

    /// The elevation of each tile's bed. It never rises, and the source stays as it is.
    fn bed(&self, world: &World) -> Vec<f32> {
        let (mut lowest, mut bed, length) = (1.0_f32, 1.0_f32, self.tiles.len() as f32);
        let levels = self.tiles.iter().enumerate().map(|(step, &at)| {
            lowest = lowest.min(world.elevation[at]);
            let fallen = lowest - (lowest - self.end) * LEAST_FALL * step as f32 / length;
            bed = bed.min(fallen).max(self.end);
            bed
        });
        levels.collect()
    }

    /// How far the bed lies from the ground, at the most.
    pub fn deepest_cut(&self, world: &World) -> f32 {
        let cuts = self.tiles.iter().zip(self.bed(world));
        cuts.map(|(&at, bed)| (world.elevation[at] - bed).abs()).fold(0.0, f32::max)
    }

    /// Puts the river on the map, with the `width` of each step from its source.
    pub fn lay(
        &self,
        map: &mut Map,
        site: &Site,
        running: &mut Running,
        width: impl Fn(usize) -> f32,
    ) -> Result<()> {
        let bed = self.bed(&map.world);
        for (&at, &level) in self.tiles.iter().zip(&bed) {
            if map.world.elevation[at] < level {
                let lake = fill_hollow(&mut map.world, site, running, at, level);
                running.add(&map.world, lake);
            }
        }
        self.cut_valley(map, site, running, &bed, &width)?;
        let world = &mut map.world;
        for (&at, &level) in self.tiles.iter().zip(&bed) {
            (world.elevation[at], world.river_mask[at]) = (level, 1);
        }
        running.add(world, self.tiles.clone());
        for (step, &at) in self.tiles.iter().enumerate() {
            widen(world, site, running, at, width(step));
        }
        Ok(())
    }

    /// Lowers the land beside the stretches where the bed lies under the ground. The slopes
    /// keep their ridges and gullies, only lower.
    fn cut_valley(
        &self,
        map: &mut Map,
        site: &Site,
        running: &Running,
        bed: &[f32],
        width: impl Fn(usize) -> f32,
    ) -> Result<()> {
        let spread = VALLEY_WIDTH * mix(1.8, map.unit().clamp(0.2, 2.0), site.roughness);
        let (world, mut cuts, mut since_last) = (&mut map.world, Vec::new(), f32::MAX);
        for (step, (&at, &bed)) in self.tiles.iter().zip(bed).enumerate() {
            let cut = world.elevation[at] - bed;
            let reach = (2.0 + width(step) / 2.0 + spread * cut.max(0.0).sqrt())
                .min(site.margin.max(LEAST_REACH));
            // A wide valley is smooth enough if only every few tiles cut it.
            since_last += 1.0;
            if cut > LEAST_CUT && since_last > reach / 20.0 {
                cuts.push((at, bed, reach, area::square_around(at, reach as usize, world.size())));
                since_last = 0.0;
            }
        }
        let Some(bounds) = cuts.iter().map(|cut| cut.3).reduce(Rect::union) else { return Ok(()) };
        let mut lowered = Field::zeroed(bounds.size)?;
        for (at, bed, reach, around) in cuts {
            for y in around.rows() {
                let lowered =
                    &mut lowered.row_mut(y - bounds.origin.y)[around.origin.x - bounds.origin.x..];
                let (ground, down) =
                    (&world.elevation.row(y)[around.columns()], y as f32 - at.y as f32);
                for (across, (lowered, ground)) in
                    (around.origin.x as i32 - at.x as i32..).zip(lowered.iter_mut().zip(ground))
                {
                    let out = (across as f32 * across as f32 + down * down).sqrt() / reach;
                    let cut = (ground - bed)
                        * (1.0 - ramp(0.0, 1.0, mix(out, out.sqrt(), 0.6 * site.roughness)));
                    *lowered = if cut > *lowered { cut } else { *lowered };
                }
            }
        }
        for (tile, &cut) in area::tiles_of(bounds).zip(lowered.tiles()) {
            if cut > 0.0 && site.reaches(tile) && !running.has(tile) {
                let ground =
                    world.elevation[tile] - cut * site.fade(area::in_rect(site.rect, tile));
                world.elevation[tile] = ground.max(self.end);
            }
        }
        Ok(())
    }
}

/// Makes a lake of the ground around `start` that lies under `level`, unless the water would leak.
fn fill_hollow(
    world: &mut World,
    site: &Site,
    running: &Running,
    start: Point,
    level: f32,
) -> Vec<Point> {
    let sea = Sea::at(world.sea_level);
    let (mut seen, mut tiles, mut next) = (HashSet::from([start]), vec![start], 0);
    while let Some(&at) = tiles.get(next) {
        if !site.reaches(at) || running.has(at) || !sea.is_land(world.elevation[at]) {
            return Vec::new();
        }
        let under = neighbours(world.size(), at).filter(|&to| world.elevation[to] < level);
        tiles.extend(under.filter(|&to| seen.insert(to)));
        next += 1;
    }
    tiles.iter().for_each(|&at| (world.elevation[at], world.river_mask[at]) = (level, 1));
    tiles
}

/// Floods the tiles around one of the course. Each lies just above the next one toward it.
fn widen(world: &mut World, site: &Site, running: &mut Running, at: Point, width: f32) {
    let (sea, reach) = (Sea::at(world.sea_level), (width / 2.0 + 0.25) as isize);
    // Outward from the middle, and a little off centre so that even widths occur.
    let outward =
        || (0..=2 * reach).map(|step| if step % 2 == 0 { -step / 2 } else { step / 2 + 1 });
    for by in outward().flat_map(|y| outward().map(move |x| Vector::new(x, y))) {
        let [x, y] = [by.x, by.y].map(|part| part as f32 - 0.25);
        if 4.0 * (x * x + y * y) <= width * width
            && let Some((bank, inner)) =
                world.size().step(at, by).zip(world.size().step(at, inward(by)))
            && running.has(inner)
            && !running.has(bank)
            && site.reaches(bank)
            && sea.is_land(world.elevation[bank])
        {
            let (level, ground) = (world.elevation[inner], world.elevation[bank]);
            world.elevation[bank] = mix(level, ground, 0.3).max(level.next_up()).min(1.0);
            world.river_mask[bank] = 1;
            running.add(world, vec![bank]);
        }
    }
}
