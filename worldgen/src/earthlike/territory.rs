//! Nations, grown from their capitals by the cost of travel.
//!
//! Two nations meet where the going is slowest, which puts their border on a ridge or a river.

use sov_savefmt::{Grid, Nation, Point, Result, Size, UNCLAIMED};

use super::climate::prominence;
use super::elevation::Ground;
use super::field::{self, Enlarged};
use crate::Recipe;
use crate::job::Job;
use crate::job::mask::Mask;
use crate::stages::{self, Terrain};
use crate::support::rounding::low_byte;

/// The cost of a tile of shallow water; the deep costs more, and a plain about 5.
const SAILING: f32 = 22.0;
const FORDING: f32 = 255.0;

/// The nations, and the ownership layer.
pub(super) fn settle(
    job: &Job,
    terrain: &Terrain,
    rivers: &Mask,
    biome_ids: &Grid<u8>,
    mut travel: TravelCosts,
) -> Result<(Vec<Nation>, Grid<u8>)> {
    let Recipe { nations, territory, .. } = job.recipe;
    let land = terrain.land.count() as f64;
    let roomy = territory.spread * (land / nations.count.max(1) as f64).sqrt();
    // Where too little land is habitable, the capitals move closer rather than grow fewer.
    let spacings = [1.0, 0.8, 0.6, 0.3, 0.0].map(|share| nations.min_spacing.max(roomy * share));
    let nations = stages::nations::on_dry_land(job, terrain, rivers, biome_ids, &spacings)?;
    let capitals = nations.iter().map(|nation| terrain.size().point_at(nation.capital));
    travel.grow(capitals, (land * territory.share).ceil() as usize);
    Ok((nations, travel.owners(&terrain.land)?))
}

/// The map with a frame of one tile, which no one can enter.
///
/// Until a tile is reached it holds `[cost, 1 on land]`, and from then on `[0, nation]`.
pub(super) struct TravelCosts(Grid<[u8; 2]>);

impl TravelCosts {
    /// What it costs to cross each tile. `surroundings` is the smoothed rise.
    pub fn over(
        Ground { elevation, sea }: Ground,
        surroundings: &Enlarged,
        rivers: &Grid<u8>,
        lakes: &Grid<u8>,
    ) -> Result<Self> {
        let size = elevation.size();
        let framed = Size::new(size.width + 2, size.height + 2);
        field::from_rows(
            framed,
            #[inline(always)]
            |y, row: &mut [[u8; 2]]| {
                let Some(y) = y.checked_sub(1).filter(|&y| y < size.height) else { return };
                let around = surroundings.to_row(y);
                let water = rivers.row(y).iter().zip(lakes.row(y));
                let ground = elevation.row(y).iter().zip(&around).zip(water);
                for (tile, ((&elevation, &around), (&river, &lake))) in
                    row[1..].iter_mut().zip(ground)
                {
                    let (rise, is_land) = (sea.rise(elevation), sea.is_land(elevation));
                    let ridge = (prominence(rise, around) + 0.1).clamp(0.0, 1.0);
                    let walking = 2.0 + ridge * ridge * (160.0 + 500.0 * rise) + 30.0 * rise * rise;
                    let overland = if river != 0 { FORDING } else { walking };
                    let afloat = SAILING + 150.0 * (-rise).clamp(0.0, 1.0);
                    let cost = if (lake != 0) | !is_land { afloat } else { overland };
                    *tile = [low_byte(cost.clamp(1.0, 255.0).into()), is_land.into()];
                }
            },
        )
        .map(Self)
    }

    /// Spreads the nations until they hold `claim` tiles of land between them.
    ///
    /// This is Dial's form of Dijkstra's search. A tile costs the same from every side, so the first
    /// nation to touch it is also the nearest.
    fn grow(&mut self, capitals: impl Iterator<Item = Point>, claim: usize) {
        let mut due: [Vec<u32>; 256] = std::array::from_fn(|_| Vec::new());
        for (nation, at) in (0..UNCLAIMED).zip(capitals) {
            let at = Point::new(at.x + 1, at.y + 1);
            self.0[at] = [0, nation];
            due[0].push(self.0.size().index_of(at) as u32);
        }
        let (mut waiting, mut claimed, mut now) = (due[0].len(), due[0].len(), 0u8);
        let mut touched = Vec::new();
        while waiting > 0 && claimed < claim {
            let ready = &mut due[usize::from(now)];
            self.touch_neighbours(ready, &mut touched);
            waiting = waiting + touched.len() - ready.len();
            ready.clear();
            for &(tile, [cost, is_land]) in &touched {
                due[usize::from(now.wrapping_add(cost))].push(tile);
                claimed += usize::from(is_land);
            }
            now = now.wrapping_add(1);
        }
    }

    /// Hands each free neighbour of `frontier` to its nation, and lists them as they were.
    /// It has no branches, so that the reads, which mostly miss the cache, overlap.
    fn touch_neighbours(&mut self, frontier: &[u32], touched: &mut Vec<(u32, [u8; 2])>) {
        let (width, tiles) = (self.0.size().width as u32, self.0.tiles_mut());
        touched.resize(frontier.len() * 4, (0, [0; 2]));
        let mut count = 0;
        for &from in frontier {
            let owned = tiles[from as usize];
            for tile in [from + 1, from + width, from - 1, from - width] {
                let before = tiles[tile as usize];
                touched[count] = (tile, before);
                tiles[tile as usize] =
                    std::hint::select_unpredictable(before[0] != 0, owned, before);
                count += usize::from(before[0] != 0);
            }
        }
        touched.truncate(count);
    }

    fn owners(&self, land: &Mask) -> Result<Grid<u8>> {
        let framed = self.0.size();
        field::from_rows(Size::new(framed.width - 2, framed.height - 2), |y, row: &mut [u8]| {
            row.fill(UNCLAIMED);
            for span in land.spans(y) {
                for (owner, tile) in row[span.clone()].iter_mut().zip(&self.0.row(y + 1)[1..][span])
                {
                    *owner = if tile[0] == 0 { tile[1] } else { UNCLAIMED };
                }
            }
        })
    }
}
