//! What the earthlike generator promises, measured on a world's layers.

use std::collections::BTreeSet;

use sov_savefmt::{Biome, Point, PointKind, UNCLAIMED, Vector, World};
use sov_worldgen::Recipe;

use super::rivers;

/// A figure, and the range that it must lie in.
pub struct Measure {
    pub name: &'static str,
    pub value: f64,
    pub wanted: (f64, f64),
}

impl Measure {
    pub fn list<const N: usize>(rows: [(&'static str, f64, (f64, f64)); N]) -> Vec<Self> {
        rows.map(|(name, value, wanted)| Self { name, value, wanted }).into()
    }

    pub fn holds(&self) -> bool {
        (self.wanted.0..=self.wanted.1).contains(&self.value)
    }
}

pub fn is_land(world: &World, tile: usize) -> bool {
    f64::from(world.elevation.tiles()[tile]) > world.sea_level
}

/// The values that occur in a layer.
pub fn distinct(layer: &[u8]) -> BTreeSet<u8> {
    let mut seen = [false; 256];
    layer.iter().for_each(|&value| seen[usize::from(value)] = true);
    (0..=u8::MAX).filter(|&value| seen[usize::from(value)]).collect()
}

pub fn measure(world: &World, recipe: &Recipe) -> Vec<Measure> {
    let tiles = world.size().tiles();
    let land: Vec<usize> = (0..tiles).filter(|&tile| is_land(world, tile)).collect();
    let share = |test: &dyn Fn(usize) -> bool| {
        land.iter().filter(|&&tile| test(tile)).count() as f64 / land.len() as f64
    };
    let is_river = |tile: usize| world.river_mask.tiles()[tile] != 0;
    let biomes = world.biome_ids.tiles();
    let kinds =
        PointKind::ALL.iter().filter(|&&kind| world.points.iter().any(|it| it.kind == kind));
    let (concavity, hack) = rivers::concavity_and_hack(world);
    let asked = recipe.map.land_ratio;
    Measure::list([
        ("land", land.len() as f64 / tiles as f64, (asked - 0.005, asked + 0.005)),
        ("rivers", share(&is_river), (0.005, 0.05)),
        ("lakes", share(&|tile| rivers::is_lake(world, tile)), (0.0, 0.03)),
        ("stranded", rivers::stranded(world) as f64, (0.0, 0.0)),
        ("concavity", concavity, (0.35, 0.6)),
        ("hack", hack, (0.5, 0.6)),
        ("mountain", share(&|tile| biomes[tile] == Biome::Mountain as u8), (0.001, 0.1)),
        ("biomes", distinct(biomes).len() as f64, (23.0, 26.0)),
        ("resources", distinct(world.resource_type.tiles()).len() as f64 - 1.0, (7.0, 7.0)),
        ("kinds", kinds.count() as f64, (4.0, 4.0)),
        ("points", world.points.len() as f64, (100.0, 999.0)),
        ("owned", share(&|tile| world.ownership.tiles()[tile] != UNCLAIMED), (0.5, 1.0)),
        ("lee", lee_over_windward(world, recipe), (0.0, 0.9)),
        ("borders", natural_borders(world, &land), (1.5, f64::INFINITY)),
    ])
}

/// The humidity behind high ground over that before it, where the prevailing wind is steady.
fn lee_over_windward(world: &World, recipe: &Recipe) -> f64 {
    let (size, climate) = (world.size(), &recipe.climate);
    let (mut windward, mut lee) = (0.0, 0.0);
    for at in (0..size.tiles()).map(|tile| size.point_at(tile)) {
        let south = at.y as f64 / size.height as f64;
        let latitude = climate.north_latitude * (1.0 - south) + climate.south_latitude * south;
        let downwind = match latitude.abs() {
            ..22.0 => -1,
            38.0..60.0 => 1,
            _ => continue,
        };
        let flank = |side: isize| {
            let flank = size.step(at, Vector::new(side * (size.width / 50) as isize, 0))?;
            (world.elevation[flank] < world.elevation[at]).then(|| f64::from(world.humidity[flank]))
        };
        if let (0.7.., Some(before), Some(behind)) =
            (world.elevation[at], flank(-downwind), flank(downwind))
        {
            (windward, lee) = (windward + before, lee + behind);
        }
    }
    lee / windward
}

/// How many times likelier a border is to lie on a river or a ridge than any other land.
fn natural_borders(world: &World, land: &[usize]) -> f64 {
    let size = world.size();
    let beside = |at: Point, x, y| size.step(at, Vector::new(x, y)).unwrap_or(at);
    let is_natural = |at: Point| {
        let below = |x, y| world.elevation[beside(at, x, y)] < world.elevation[at];
        let falls_away = |x: isize, y: isize| {
            below(x, y) && below(-x, -y) && below(x * 2, y * 2) && below(-x * 2, -y * 2)
        };
        world.river_mask[at] != 0 || falls_away(3, 0) || falls_away(0, 3)
    };
    let is_border = |at: &Point| {
        let owners = [*at, beside(*at, 1, 0), beside(*at, 0, 1)].map(|at| world.ownership[at]);
        !owners.contains(&UNCLAIMED) && owners != [owners[0]; 3]
    };
    let natural_share = |tiles: Vec<Point>| {
        tiles.iter().filter(|&&at| is_natural(at)).count() as f64 / tiles.len() as f64
    };
    let land = land.iter().map(|&tile| size.point_at(tile));
    natural_share(land.clone().filter(is_border).collect())
        / natural_share(land.step_by(7).collect())
}
