//! A fair start: a nation that lacks a basic resource gets some, on the ground that suits it best.

use sov_savefmt::{Biome, Grid, Resource, UNCLAIMED, parallel};

use crate::earthlike::nature::Nature;
use crate::job::Job;
use crate::simplex::Octaves;

/// The least share of a nation's land that holds each resource, at full balance. Iron comes before
/// stone, so that it gets the highest ground.
const BASICS: [(Resource, f64); 4] = [
    (Resource::Iron, 0.004),
    (Resource::Stone, 0.01),
    (Resource::Timber, 0.03),
    (Resource::Fertile, 0.03),
];
/// The density at the heart of a new deposit, and at its edge.
const DENSITIES: (usize, usize) = (170, 70);

/// Adds deposits to the layers of resource types and densities.
pub(in crate::earthlike) fn endow(
    job: &Job,
    nature: &Nature,
    ownership: &Grid<u8>,
    [kinds, densities]: [&mut Grid<u8>; 2],
) {
    if job.recipe.territory.balance == 0.0 {
        return;
    }
    let mut lands = vec![Vec::new(); UNCLAIMED.into()];
    for (tile, &owner) in (0..).zip(ownership.tiles()).filter(|(_, owner)| **owner != UNCLAIMED) {
        lands[usize::from(owner)].push(tile);
    }
    let found = parallel::map(&lands, |land| deposits(job, nature, kinds.tiles(), land));
    for (tile, kind, density) in found.into_iter().flatten() {
        (kinds.tiles_mut()[tile], densities.tiles_mut()[tile]) = (kind as u8, density);
    }
}

/// What one nation's `land` needs: each tile with its new resource and density.
fn deposits(job: &Job, nature: &Nature, kinds: &[u8], land: &[u32]) -> Vec<(usize, Resource, u8)> {
    let least =
        |share: f64| (land.len() as f64 * share * job.recipe.territory.balance).ceil() as usize;
    let mut held: Vec<u8> = land.iter().map(|&tile| kinds[tile as usize]).collect();
    let patches = job.noise("endowment", Octaves::single(job.recipe.resources.ore_scale));
    let mut deposits = Vec::new();
    for (kind, share) in BASICS {
        let count = |kind: Resource| held.iter().filter(|&&it| it == kind as u8).count();
        let lacking = least(share).saturating_sub(count(kind));
        if lacking == 0 {
            continue;
        }
        // Only what is common gives way: never gold or fish, nor a basic that would then run short.
        let plentiful =
            BASICS.into_iter().filter(|&(other, share)| count(other) >= least(share) + lacking);
        let spare: Vec<u8> = plentiful
            .map(|it| it.0)
            .chain([Resource::None, Resource::Fur])
            .map(|it| it as u8)
            .collect();
        let site = |(index, &tile): (usize, &u32)| {
            let at = job.size().point_at(tile as usize);
            (spare.contains(&held[index]) && nature.river_mask[at] == 0).then(|| {
                let patchy = 0.8 + 0.4 * patches.level(at.x as f64, at.y as f64) as f32;
                (suitability(kind, nature, tile as usize) * patchy, index)
            })
        };
        let mut sites: Vec<(f32, usize)> = land.iter().enumerate().filter_map(site).collect();
        let best_first =
            |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if lacking < sites.len() {
            sites.select_nth_unstable_by(lacking, best_first);
            sites.truncate(lacking);
        }
        sites.sort_unstable_by(best_first);
        for (rank, (_, index)) in sites.into_iter().enumerate() {
            let density = DENSITIES.0 - (DENSITIES.0 - DENSITIES.1) * rank / lacking;
            held[index] = kind as u8;
            deposits.push((land[index] as usize, kind, density as u8));
        }
    }
    deposits
}

/// How well a tile suits a resource, from 0 up: ore and stone lie high, woods where it is wet, and
/// fields where it is low and mild as well.
fn suitability(kind: Resource, nature: &Nature, tile: usize) -> f32 {
    let rise = nature.sea.rise(nature.elevation.tiles()[tile]);
    let growth = nature.humidity.tiles()[tile] * (nature.temperature.tiles()[tile] + 0.05).min(0.5);
    let is_barren = nature.biome_ids.tiles()[tile] <= Biome::Glacier as u8;
    let suitability = match kind {
        Resource::Timber => growth,
        Resource::Fertile => growth * (1.0 - rise),
        _ => rise,
    };
    if is_barren { suitability * 0.1 } else { suitability }
}
