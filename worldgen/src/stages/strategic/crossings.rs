//! River crossings: river tiles with a bank on both sides. The lower, the better.

use sov_savefmt::Point;

use super::{Cells, Terrain};
use crate::job::mask::{Mask, ones};

pub(super) fn offer(terrain: &Terrain, rivers: &Mask, cells: &mut Cells) {
    for y in cells.rows(terrain.size(), 1, 1) {
        for index in (0..rivers.stride()).filter(|&index| rivers.row(y)[index] != 0) {
            let (land, river) = (terrain.land.around(y, index), rivers.around(y, index));
            let (banks_across, banks_down) = (land.west & land.east, land.north & land.south);
            let wet_across = !banks_across | river.west | river.east;
            let wet_down = !banks_down | river.north | river.south;
            let crossable = banks_across & wet_down | banks_down & wet_across;
            for x in ones(river.here & crossable & rivers.inner(y, index), index) {
                let at = Point::new(x, y);
                cells.offer(at, 1.0 - terrain.rise(at));
            }
        }
    }
}
