//! `mountains`: a range with foothills, which great rivers cross in gorges.

use sov_savefmt::{Grid, Point, Result};

use super::relief::{Relief, set_ground};
use crate::earthlike::field::{self, Field, mix, ramp};
use crate::edit::area::{self, in_rect, on_map};
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::rivers::{self, Running, is_river};
use crate::edit::site::Site;

const LOOSENESS: f32 = 0.6;
/// How far from where mountains begin to the top of the scale a summit is, unless the edit says.
const USUAL_SUMMIT: f32 = 0.7;
/// A range has its full height if the land has its greatest uplift over this.
const ASHORE: f32 = 1.5;
/// A river keeps its bed if it rises this many tiles beyond the foothills.
const UPSTREAM: f32 = 12.0;

pub(super) fn mountains(map: &mut Map, site: &Site, height: Option<f64>) -> Result<Outcome> {
    let (sea, roughness) = (map.sea(), site.roughness);
    let core = site.frayed(map, "mountains", LOOSENESS, 0.5 * roughness)?;
    let folds = site.noise(map, "folds", 1.5 * site.thickness.min(30.0 * map.unit()), 0.3)?;
    let foothills = (site.thickness + 40.0 * map.unit()).min(0.95 * site.margin) + 0.5;
    let crest = site.thickness.min(60.0 * map.unit());
    let uplift = field::from_cells(site.rect.size, |at| {
        let rising = ramp(-foothills, crest, core[at]);
        rising * mix(0.55, 1.0, ramp(-0.8, 0.8, folds[at])) * site.fade(at)
    })?;
    let spared = spared_rivers(map, site, &uplift, foothills)?;
    // A range whose middle is at sea has only its foothills on land.
    let most = |wanted: &dyn Fn(Point) -> bool| {
        site.tiles().filter(|tile| wanted(tile.0)).map(|(at, _)| uplift[at]).fold(0.0, f32::max)
    };
    let on_land = most(&|at| site.depth[at] >= 0.0 && sea.is_land(site.before.elevation[at]));
    let ashore = (ASHORE * on_land / most(&|_| true).max(f32::MIN_POSITIVE)).min(1.0);
    let usual = mix(sea.rise(map.recipe.biomes.mountain_elevation as f32), 1.0, USUAL_SUMMIT)
        .clamp(0.3, 1.0);
    let relief = Relief { uplift, summit: ashore * height.map_or(usual, |height| height as f32) };
    let elevation = relief.raised(map, site, |at| spared[at] != 0)?;
    set_ground(map, site, &elevation)
}

/// 1 on the rivers that keep their beds: those that come from beyond the foothills, with their banks,
/// and those that do not run. Smaller ones find another way.
fn spared_rivers(map: &Map, site: &Site, uplift: &Field, foothills: f32) -> Result<Grid<u8>> {
    let (world, size) = (&map.world, site.rect.size);
    let running = Running::survey(world, site.rect)?;
    let mut fed = Grid::<u8>::zeroed(size)?;
    let is_beyond = |at: Point| !site.covers(at) || site.depth[at] < -foothills - UPSTREAM;
    let beyond = area::tiles_of(site.rect)
        .filter(|&tile| is_river(world, tile) && is_beyond(in_rect(site.rect, tile)));
    rivers::downstream(world, beyond.collect(), |tile| {
        site.reaches(tile) && std::mem::replace(&mut fed[in_rect(site.rect, tile)], 1) == 0
    });
    field::from_cells(size, |at| {
        let tile = on_map(site.rect, at);
        let is_near_fed = |at: Point| area::neighbours(size, at).any(|to| fed[to] != 0);
        let is_bank = || area::neighbours(size, at).any(is_near_fed) || is_near_fed(at);
        u8::from(uplift[at] > 0.0 && is_river(world, tile) && (!running.has(tile) || is_bank()))
    })
}
