//! Capitals: the most appealing sites that are far enough apart.

use sov_savefmt::{Biome, Grid, Point, Result, memory};

use super::Terrain;
use crate::job::mask::{Mask, count_in, ones, within};
use crate::support::random::Stream;

/// Sites lie on a lattice of this step, and as far in from the map's edges.
const STEP: usize = 4;
const LATTICE_COLUMNS: u64 = 0x1111_1111_1111_1111;
const RIVER_REACH: usize = 3;
const RIVER_APPEAL: f64 = 0.2;

/// A site's x, its y and its class: twice the biome id, plus 1 by a river.
type Site = [u16; 3];

fn score(class: usize) -> Option<f64> {
    let appeal = Biome::from_id((class / 2) as u8)?.appeal()?;
    Some(if class % 2 == 1 { appeal + RIVER_APPEAL } else { appeal })
}

/// Every site that a nation would have, in row-major order.
pub(super) fn sites(terrain: &Terrain, rivers: &Mask, biome_ids: &Grid<u8>) -> Result<Vec<Site>> {
    let size = terrain.size();
    let appeals: [bool; 256] = std::array::from_fn(|id| score(2 * id).is_some());
    let mut sites = memory::zeroed(size.tiles() / STEP / STEP)?;
    sites.clear();
    for y in (STEP..size.height.saturating_sub(STEP)).step_by(STEP) {
        let river_columns = rivers.union_of(within(y, RIVER_REACH, size.height));
        let ids = biome_ids.row(y);
        for (index, land) in terrain.land.row(y).iter().enumerate() {
            for x in ones(land & LATTICE_COLUMNS, index) {
                if x >= STEP && x + STEP < size.width && appeals[usize::from(ids[x])] {
                    let by_river =
                        count_in(&river_columns, &within(x, RIVER_REACH, size.width)) > 0;
                    sites.push([x as u16, y as u16, 2 * u16::from(ids[x]) + u16::from(by_river)]);
                }
            }
        }
    }
    Ok(sites)
}

/// Up to `count` capitals. The shuffle settles the order of sites with equal scores.
pub(super) fn choose(
    mut sites: Vec<Site>,
    spawn: &mut Stream,
    count: usize,
    spacing: f64,
) -> Vec<Point> {
    spawn.shuffle(&mut sites);
    let scores: Vec<Option<f64>> = (0..2 * Biome::ALL.len()).map(score).collect();
    let mut ranks: Vec<f64> = scores.iter().flatten().copied().collect();
    ranks.sort_by(|a, b| b.total_cmp(a));
    ranks.dedup();
    // The best few sites are nearly always enough, so a pass for each score is quicker than a sort.
    let with_score = |rank| {
        let scores = &scores;
        sites.iter().filter(move |site| scores[usize::from(site[2])] == Some(rank))
    };
    let mut capitals: Vec<Point> = Vec::new();
    for &[x, y, _] in ranks.into_iter().flat_map(with_score) {
        if capitals.len() >= count {
            break;
        }
        let at = Point::new(usize::from(x), usize::from(y));
        let squared = |other: &Point| at.squared_distance(*other);
        if capitals.iter().all(|other| squared(other) as f64 >= spacing * spacing) {
            capitals.push(at);
        }
    }
    capitals
}
