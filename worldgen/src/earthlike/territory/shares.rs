//! Sharing the districts out, so that no nation is too small or too large.
//!
//! A district goes to the claimant with the highest claim, which is the claimant's strength less the
//! square of its distance (a power diagram). Strengths are adjusted until every area is in bounds.
//! The wilderness is one more claimant, which is as near to all places, and nearer to harsh ones.

use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use sov_savefmt::{Grid, Point, Result, UNCLAIMED};

use super::districts::Districts;
use crate::earthlike::field::{GridRandom, mix};
use crate::recipe::Territory;

/// Adjusting one strength upsets the neighbours a little, so it takes some rounds.
const MOST_ROUNDS: usize = 200;

/// The areas that claimants may have, in tiles.
pub(super) struct Bounds {
    /// What a nation is planned to have.
    planned: RangeInclusive<f32>,
    /// What it may have once its borders have moved to rivers and ridges.
    settled: RangeInclusive<f32>,
    land: f32,
    wilderness: f32,
    balance: f32,
}

impl Bounds {
    pub fn new(territory: &Territory, land: usize, nations: usize) -> Self {
        let (land, balance) = (land as f32, territory.balance as f32);
        let held = if nations == 0 { 0.0 } else { land * territory.share as f32 };
        let mean = held / nations.max(1) as f32;
        // Each pair is a share of the mean area, with no balance and with full balance.
        let between = |least: [f32; 2], most: [f32; 2]| {
            let least = (mean * mix(least[0], least[1], balance)).max(1.0);
            least..=(mean / mix(1.0 / most[0], 1.0 / most[1], balance)).max(least)
        };
        let (planned, settled) =
            (between([0.3, 0.92], [3.0, 1.08]), between([0.15, 0.82], [5.0, 1.22]));
        Self { planned, settled, land, wilderness: land - held, balance }
    }

    /// The wilderness's area, give or take a share of the land.
    fn wild(&self, slack: f32) -> RangeInclusive<f32> {
        self.wilderness - slack * self.land..=self.wilderness + slack * self.land
    }
}

/// Who holds each district that has land. The wilderness is the last claimant.
pub(super) struct Shares<'a> {
    districts: &'a Districts,
    bounds: Bounds,
    /// Each district's index and its tiles of land.
    land: Vec<(usize, f32)>,
    /// For each claimant, how far each of those districts is, squared.
    remoteness: Vec<Vec<f32>>,
    strengths: Vec<f32>,
    /// Each district's holder, and its claim.
    holders: Vec<(usize, f32)>,
    areas: Vec<f32>,
    /// What each claimant gained when its borders were last settled.
    gains: Vec<f32>,
}

impl<'a> Shares<'a> {
    pub fn new(
        districts: &'a Districts,
        centres: &[Point<f64>],
        bounds: Bounds,
        random: GridRandom,
    ) -> Result<Self> {
        let tiles = districts.land.tiles().iter().map(|&tiles| tiles as f32);
        let land: Vec<_> = tiles.enumerate().filter(|&(_, tiles)| tiles > 0.0).collect();
        let (nations, distances) = (centres.len(), districts.distances(centres)?);
        // About the remoteness of a border.
        let unit = land.len() as f32 / nations.max(1) as f32;
        let of_district = |claimant: usize, district: usize| match claimant < nations {
            true => distances[claimant][district] * distances[claimant][district],
            false => -6.0 * unit * districts.hardship.tiles()[district],
        };
        let remoteness = (0..=nations)
            .map(|claimant| land.iter().map(|it| of_district(claimant, it.0)).collect());
        // Unless they are to be equal, some nations are mightier than others.
        let might = |nation| unit * (1.0 - bounds.balance) * 1.6 * random.unit(nation as i32, 0);
        let mut shares = Self {
            districts,
            remoteness: remoteness.collect(),
            strengths: (0..nations).map(might).chain([f32::MIN]).collect(),
            holders: Vec::new(),
            areas: vec![0.0; nations + 1],
            gains: vec![0.0; nations + 1],
            land,
            bounds,
        };
        shares.holders =
            (0..shares.land.len()).map(|district| shares.best_claim(district, None)).collect();
        shares.count_areas();
        Ok(shares)
    }

    /// The owner of each district, once the areas are in bounds or as near as they get.
    pub fn plan(&mut self) -> Result<Grid<u8>> {
        let wilderness = self.strengths.len() - 1;
        for _ in 0..MOST_ROUNDS {
            let mut is_settled = true;
            // With no nations there is nobody for the wilderness to yield to.
            for claimant in (0..=wilderness).rev().filter(|_| wilderness > 0) {
                let bounds = if claimant == wilderness {
                    self.bounds.wild(0.002)
                } else {
                    self.bounds.planned.clone()
                };
                let (area, (least, most)) =
                    (self.areas[claimant] + self.gains[claimant], bounds.into_inner());
                if !(least..=most).contains(&area) {
                    // Aiming a little inside the bounds saves many rounds.
                    let margin = ((most - least) * 0.25).min(most.min(area.max(least)) * 0.04);
                    let wanted = if area < least { least + margin } else { most - margin };
                    is_settled &= !self.resize(claimant, wanted - self.gains[claimant]);
                }
            }
            if is_settled {
                break;
            }
        }
        let mut plan = Grid::filled(self.districts.size(), UNCLAIMED)?;
        for (&(district, _), &(holder, _)) in self.land.iter().zip(&self.holders) {
            plan.tiles_mut()[district] =
                if holder == wilderness { UNCLAIMED } else { holder as u8 };
        }
        Ok(plan)
    }

    /// Whether these areas of the settled nations will do. If not, the next plan allows for them.
    pub fn accept(&mut self, settled: &[usize; 256]) -> bool {
        let nations = settled[..self.areas.len() - 1].iter().map(|&tiles| tiles as f32);
        let wilderness = self.bounds.land - nations.clone().sum::<f32>();
        let areas = nations.clone().chain([wilderness]).zip(&self.areas);
        self.gains = areas.map(|(settled, planned)| settled - planned).collect();
        nations.clone().all(|area| self.bounds.settled.contains(&area))
            && self.bounds.wild(0.02).contains(&wilderness)
    }

    /// Gives a claimant the strength at which it holds `area`. Returns whether any district moved.
    fn resize(&mut self, claimant: usize, area: f32) -> bool {
        let rival = |district: usize| match self.holders[district] {
            (holder, _) if holder == claimant => self.best_claim(district, Some(claimant)),
            rival => rival,
        };
        let mut holders: Vec<_> = (0..self.land.len()).map(rival).collect();
        let needed = |district: usize| holders[district].1 + self.remoteness[claimant][district];
        // The heap yields its greatest first, and whole numbers sort quicker than floats.
        let key = |district: usize| (-(needed(district) * 256.0) as i64, district);
        let mut cheapest: BinaryHeap<_> = (0..self.land.len()).map(key).collect();
        let (mut won, mut held, mut strength) = (Vec::new(), 0.0, f32::MIN);
        while let Some((_, district)) = cheapest.pop().filter(|_| held < area) {
            (held, strength) = (held + self.land[district].1, needed(district));
            won.push(district);
        }
        for district in won {
            holders[district] = (claimant, strength - self.remoteness[claimant][district]);
        }
        let has_moved = holders.iter().zip(&self.holders).any(|(new, old)| new.0 != old.0);
        (self.strengths[claimant], self.holders) = (strength, holders);
        self.count_areas();
        has_moved
    }

    fn best_claim(&self, district: usize, but: Option<usize>) -> (usize, f32) {
        let claims = self
            .strengths
            .iter()
            .zip(&self.remoteness)
            .map(|(strength, it)| strength - it[district]);
        let claims = claims.enumerate().filter(|&(claimant, _)| Some(claimant) != but);
        claims
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .expect("a nation and the wilderness have each other")
    }

    fn count_areas(&mut self) {
        self.areas.fill(0.0);
        self.holders
            .iter()
            .zip(&self.land)
            .for_each(|(holder, land)| self.areas[holder.0] += land.1);
    }
}
