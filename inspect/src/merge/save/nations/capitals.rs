//! Keeping each capital on its nation's land.

use sov_savefmt::{Layer, Result, TileSet};

use super::Nations;
use crate::merge::Side;
use crate::merge::save::layers::LayerMerge;

/// Whether a tile suits nation `number`'s capital less well in the result than it did on a side.
fn is_lost(map: &LayerMerge, side: Side, number: usize, tile: usize) -> bool {
    let (then, now) = (map.side(side), map.result());
    now.is_water(tile) && !then.is_water(tile)
        || now.owner(tile) != number && then.owner(tile) == number
}

impl Nations<'_> {
    /// Takes back each move of a capital by the loser that cannot hold, or that led into or out of
    /// the `settled` tiles. It gives the winner's capitals whose tiles must be settled too.
    pub fn settle_capitals(&mut self, map: &LayerMerge, settled: &TileSet) -> Result<TileSet> {
        let (size, winner, mut contested) = (map.size(), self.winner, Vec::new());
        for (number, record) in self.records.iter_mut().enumerate() {
            let Some((now, winners)) = record.capital(size).zip(record.capital_on(winner, size))
            else {
                continue;
            };
            if now != winners {
                let is_settled = settled.has(now) || settled.has(winners);
                if !is_settled && !is_lost(map, winner.other(), number, now) {
                    continue;
                }
                record.overrule_capital(Some(winners))?;
            }
            // In play a nation can lose its capital's tile, and that is one side's change alone.
            let fell_in_play = record.capital_on(winner.other(), size) == Some(winners)
                && !is_lost(map, winner.other(), number, winners);
            if !settled.has(winners) && !fell_in_play && is_lost(map, winner, number, winners) {
                contested.push(winners..winners + 1);
            }
        }
        Ok(contested.into_iter().collect())
    }

    /// A nation that only the loser lists has no other capital to go back to. If it has lost its
    /// own, this moves it to the nearest land that it still has. It gives whether each nation
    /// stays, which one with no land left does not.
    pub(super) fn move_stranded_capitals(&mut self, map: &LayerMerge) -> Result<Vec<bool>> {
        let (size, winner, mut stays) = (map.size(), self.winner, Vec::new());
        for (number, record) in self.records.iter_mut().enumerate() {
            let is_stranded = |&tile: &usize| {
                record.number_on(winner).is_none() && is_lost(map, winner.other(), number, tile)
            };
            let Some(lost) = record.capital(size).filter(is_stranded) else {
                stays.push(true);
                continue;
            };
            let distance =
                |&tile: &usize| size.point_at(tile).squared_distance(size.point_at(lost));
            let owned = memchr::memchr_iter(number as u8, map.merged.bytes(Layer::Ownership));
            let nearest = owned.filter(|&tile| !map.result().is_water(tile)).min_by_key(distance);
            record.overrule_capital(nearest)?;
            stays.push(nearest.is_some());
        }
        Ok(stays)
    }
}
