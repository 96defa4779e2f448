//! The method for areas of one value: ids, masks, territory and sparse changes.
//!
//! A tile on a border nearly always copies a neighbour, and the border's shape says which.

use super::scan::{Around, Model};

/// The neighbours that a tile may copy: west, north and north-east.
pub(super) struct Regions([u32; 3]);

impl Model for Regions {
    const CONTEXTS: u32 = 64;

    #[inline(always)]
    fn can_be_quiet_on(_: u32) -> bool {
        true
    }

    #[inline(always)]
    fn guess(around: &Around) -> (u32, Self) {
        let Around { west, north, north_west, north_east, .. } = *around;
        let shape = [
            west == north,
            west == north_west,
            north == north_west,
            north == north_east,
            west == around.west_west,
            north == around.north_north,
        ];
        let context = shape.iter().fold(0, |context, &same| context * 2 + u32::from(same));
        (context, Self([west, north, north_east]))
    }

    #[inline(always)]
    fn number(&self, tile: u32) -> u32 {
        let [west, north, north_east] = self.0.map(|neighbour| u32::from(neighbour != tile));
        west * (1 + north * (1 + north_east))
    }

    #[inline(always)]
    fn is_spelled(number: u32) -> bool {
        number >= 3
    }

    #[inline(always)]
    fn tile(&self, number: u32) -> u32 {
        self.0[number as usize]
    }
}
