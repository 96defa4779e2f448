//! The method for bytes that rise and fall gently between areas of zero: resource density.

use super::entropy::{unzigzag, zigzag};
use super::scan::{Around, Model};

/// One context for each pattern of zeros among the four nearest neighbours.
const CONTEXTS_BESIDE_ZEROS: u32 = 16;

/// The value expected of a tile that is not zero.
pub(super) struct Slopes(u32);

impl Model for Slopes {
    const CONTEXTS: u32 = CONTEXTS_BESIDE_ZEROS + 25;

    #[inline(always)]
    fn can_be_quiet_on(value: u32) -> bool {
        value == 0
    }

    #[inline(always)]
    fn guess(around: &Around) -> (u32, Self) {
        let Around { west, north, north_west, north_east, .. } = *around;
        let plane = (west + north).wrapping_sub(north_west);
        if west == 0 || north == 0 || north_west == 0 || north_east == 0 {
            let nearest = [west, north, north_west, north_east];
            let zeros = nearest.iter().fold(0, |zeros, &tile| zeros * 2 + u32::from(tile == 0));
            let first = nearest.into_iter().find(|&tile| tile != 0).unwrap_or_default();
            return (zeros, Self(if zeros == 1 { plane } else { first }));
        }
        // Rounding that put a neighbour off its plane tends to put this tile off the other way.
        let twist = |rise: u32, fall: u32| ((rise as i32 - fall as i32).clamp(-2, 2) + 2) as u32;
        let west_twist = twist(west + around.north_west_west, around.west_west + north_west);
        let north_twist = twist(north + around.north_north_west, around.north_north + north_west);
        (CONTEXTS_BESIDE_ZEROS + 5 * north_twist + west_twist, Self(plane))
    }

    #[inline(always)]
    fn number(&self, tile: u32) -> u32 {
        if tile == 0 { 0 } else { 1 + zigzag((tile.wrapping_sub(self.0) as i8).into()) }
    }

    #[inline(always)]
    fn is_spelled(_: u32) -> bool {
        false
    }

    #[inline(always)]
    fn tile(&self, number: u32) -> u32 {
        if number == 0 { 0 } else { self.0.wrapping_add_signed(unzigzag(number - 1)) }
    }
}
