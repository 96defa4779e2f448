//! Where the sea ends: at the level of the crust that leaves the requested share of land.

use sov_savefmt::{Result, Size};

use super::field::{self, Field};
use crate::job::patches::Patches;

/// Enclosed water smaller than this share of the map is a puddle, not a sea.
const SMALLEST_SEA: f64 = 0.0004;
/// How much land, as a share of the map, filling the puddles may add.
const MOST_FILLED: f64 = 0.002;

/// What decides where the land is.
#[derive(Clone, Copy)]
pub(crate) enum Coast<'a> {
    /// The highest crust, on this share of the map.
    Share(f64),
    /// An author's crust, at the map's full size.
    Drawn(&'a Field),
}

impl Coast<'_> {
    /// The crust at `size`, positive on land, given that of the last grid.
    pub fn crust(self, last: &Field, size: Size) -> Result<Field> {
        match self {
            Self::Drawn(drawn) => field::resample(drawn, size),
            Self::Share(share) => {
                let mut crust = field::resample(last, size)?;
                flood(&mut crust, share);
                fill_puddles(&mut crust)?;
                Ok(crust)
            }
        }
    }
}

/// Shifts `crust` so that it is positive on `share` of the map.
fn flood(crust: &mut Field, share: f64) {
    let level = field::cutoff(crust.tiles(), share);
    field::update_rows(crust, |_, row| row.iter_mut().for_each(|cell| *cell -= level));
}

/// Turns the smallest enclosed waters into land, as rivers would end in them short of the sea.
fn fill_puddles(crust: &mut Field) -> Result<()> {
    let tiles = crust.size().tiles() as f64;
    let waters = Patches::of(&field::mask(crust, |cell| cell <= 0.0)?);
    let is_small = |area: &usize| *area < (tiles * SMALLEST_SEA) as usize;
    let small = waters.iter().map(|water| water.tiles).filter(is_small);
    let limit = field::first_over_budget(small, (tiles * MOST_FILLED) as usize);
    for (y, columns, water) in waters.spans() {
        if is_small(&water.tiles) && water.tiles < limit {
            // Mirrored, so that the place stays land when the crust is refined.
            crust.row_mut(y)[columns].iter_mut().for_each(|cell| *cell = 0.002 - *cell);
        }
    }
    Ok(())
}
