//! Sea level: the recipe's, lowered where that would leave too little land.

use sov_savefmt::{Grid, Result, parallel};

use crate::job::Job;
use crate::recipe::derived::SAMPLE_STEP;
use crate::stages::Terrain;

pub(crate) fn flood<'a>(job: &Job, elevation: &'a Grid<f32>) -> Result<Terrain<'a>> {
    let map = &job.recipe.map;
    let terrain = Terrain::new(job, elevation, map.sea_level)?;
    if terrain.land.count() >= map.min_land_tiles() {
        return Ok(terrain);
    }
    let ranked = ranked_sample(elevation.tiles(), map.sea_rank());
    Terrain::new(job, elevation, map.lowered_sea(ranked.into()))
}

/// Selects by the upper half of the bits and then by the lower, so the samples are never copied.
/// Elevations are not negative, so their bits sort as they do.
fn ranked_sample(tiles: &[f32], rank: usize) -> f32 {
    let (upper, rank) = select(tiles, rank, |bits| Some((bits >> 16) as u16));
    let (lower, _) = select(tiles, rank, |bits| (bits >> 16 == upper).then_some(bits as u16));
    f32::from_bits(upper << 16 | lower)
}

/// The digit of the sample at `rank`, and that sample's rank among those with the same digit.
fn select(
    tiles: &[f32],
    mut rank: usize,
    digit: impl Fn(u32) -> Option<u16> + Sync,
) -> (u32, usize) {
    let part = (tiles.len() / 4).max(1 << 21).next_multiple_of(SAMPLE_STEP);
    let tallies = parallel::map(tiles.chunks(part), |tiles| {
        let mut tally = vec![0_u32; 1 << 16];
        for digit in tiles.iter().step_by(SAMPLE_STEP).filter_map(|tile| digit(tile.to_bits())) {
            tally[usize::from(digit)] += 1;
        }
        tally
    });
    for digit in 0..1 << 16 {
        let count = tallies.iter().map(|tally| tally[digit] as usize).sum();
        if rank < count {
            return (digit as u32, rank);
        }
        rank -= count;
    }
    unreachable!("a checked recipe's rank lies among the samples")
}
