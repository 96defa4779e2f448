//! The nations of revision 1, which grew outright from capitals chosen as in the game.
//!
//! A damaged save of that revision is repaired to its own bytes with them.

use sov_savefmt::{Grid, Nation, Result, UNCLAIMED};

use super::travel::TravelCosts;
use crate::Recipe;
use crate::earthlike::nature::Nature;
use crate::job::Job;
use crate::stages::{self, Terrain};

pub(super) fn settle(
    job: &Job,
    nature: &Nature,
    terrain: &Terrain,
) -> Result<(Vec<Nation>, Grid<u8>)> {
    let Recipe { nations, territory, .. } = job.recipe;
    let land = terrain.land.count() as f64;
    let spacings = super::capitals::spacings(job.recipe, land, nations.count);
    let nations =
        stages::nations::on_dry_land(job, terrain, &nature.rivers, &nature.biome_ids, &spacings)?;
    let capitals = nations.iter().map(|nation| terrain.size().point_at(nation.capital));
    let whole_row = [(0..terrain.size().width, None)];
    let mut travel = TravelCosts::over(nature, |_| &whole_row)?;
    for (nation, at) in (0..UNCLAIMED).zip(capitals.clone()) {
        travel.give(at, nation);
    }
    travel.grow(capitals, (land * territory.share).ceil() as usize);
    Ok((nations, travel.owners(&terrain.land)?))
}
