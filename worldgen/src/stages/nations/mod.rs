//! Nations: where they start, and who they are.

mod capitals;
mod heraldry;
mod names;
pub(crate) mod place_names;
pub(crate) mod regional;
mod tongues;

use sov_savefmt::{
    Biome, Government, Grid, Nation, NationStats, Personality, Point, Result, Rgb, Size, UNCLAIMED,
};

pub(crate) use heraldry::colors;
pub(crate) use names::names;

use super::Terrain;
use crate::job::Job;
use crate::job::mask::{Mask, within};
use crate::support::random::Stream;

/// A nation starts with the land this near its capital.
pub(crate) const HOMELAND_RADIUS: usize = 2;

/// The nations, with capitals at least `spacing` apart, and the ownership layer.
pub(crate) fn settle(
    job: &Job,
    terrain: &Terrain,
    rivers: &Mask,
    biome_ids: &Grid<u8>,
    spacing: f64,
) -> Result<(Vec<Nation>, Grid<u8>)> {
    let mut spawn = Stream::new(job.seed, "spawn");
    let sites = capitals::sites(terrain, rivers, biome_ids)?;
    let capitals = capitals::choose(sites, &mut spawn, job.recipe.nations.count, spacing);
    let ownership = claim(terrain, biome_ids, &capitals)?;
    Ok((new_nations(job, &mut spawn, terrain.size(), &capitals), ownership))
}

/// Nations whose capitals stand beside rivers and lakes but not in them, as far apart as the first
/// of `spacings` that leaves room for them all.
#[cfg(feature = "earthlike")]
pub(crate) fn on_dry_land(
    job: &Job,
    terrain: &Terrain,
    rivers: &Mask,
    biome_ids: &Grid<u8>,
    spacings: &[f64],
) -> Result<Vec<Nation>> {
    let (mut spawn, count) = (Stream::new(job.seed, "spawn"), job.recipe.nations.count);
    let mut sites = capitals::sites(terrain, rivers, biome_ids)?;
    sites.retain(|site| !rivers.has(site[0].into(), site[1].into()));
    let mut capitals = Vec::new();
    for &spacing in spacings {
        if capitals.len() < count {
            capitals = capitals::choose(sites.clone(), &mut spawn, count, spacing);
        }
    }
    Ok(new_nations(job, &mut spawn, terrain.size(), &capitals))
}

fn claim(terrain: &Terrain, biome_ids: &Grid<u8>, capitals: &[Point]) -> Result<Grid<u8>> {
    let size = terrain.size();
    let mut ownership = Grid::filled(size, UNCLAIMED)?;
    for (nation, capital) in (0..UNCLAIMED).zip(capitals) {
        for y in within(capital.y, HOMELAND_RADIUS, size.height) {
            for x in within(capital.x, HOMELAND_RADIUS, size.width) {
                let at = Point::new(x, y);
                let habitable = terrain.land.has(x, y) && biome_ids[at] >= Biome::Tundra as u8;
                if habitable && ownership[at] == UNCLAIMED {
                    ownership[at] = nation;
                }
            }
        }
    }
    Ok(ownership)
}

fn new_nations(job: &Job, spawn: &mut Stream, size: Size, capitals: &[Point]) -> Vec<Nation> {
    let colors = colors(job.seed, capitals.len());
    let names = names(job.seed, &job.recipe.names, capitals.len());
    let mut flags = Stream::new(job.seed, "flags");
    let nation = |(number, (name, color))| {
        new_nation(number, name, color, size.index_of(capitals[number]), &mut flags, spawn)
    };
    names.into_iter().zip(colors).enumerate().map(nation).collect()
}

fn new_nation(
    number: usize,
    name: String,
    color: Rgb,
    capital: usize,
    flags: &mut Stream,
    spawn: &mut Stream,
) -> Nation {
    // Fields are drawn in the order written, which is the game's.
    Nation {
        id: format!("nation-{number}"),
        name,
        color,
        flag: heraldry::flag(flags),
        founded: 0.0,
        government: *spawn.choose(&Government::ALL),
        personality: Personality {
            aggression: spawn.above(0.1, 0.8),
            expansionism: spawn.above(0.1, 0.8),
            diplomacy: spawn.above(0.1, 0.8),
            mercantilism: spawn.above(0.1, 0.8),
            militarism: spawn.above(0.1, 0.8),
        },
        capital,
        stats: NationStats {
            population: spawn.above(50.0, 100.0).floor(),
            military: spawn.above(50.0, 50.0).floor(),
            economy: spawn.above(30.0, 70.0).floor(),
            diplomacy: spawn.above(30.0, 70.0).floor(),
        },
    }
}
