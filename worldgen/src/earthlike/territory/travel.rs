//! Spreading owners over the tiles by the cost of travel.
//!
//! Two owners meet where the going is slowest, which puts their border on a ridge or a river.

use std::ops::Range;

use sov_savefmt::{Grid, Point, Result, Size, UNCLAIMED};

use crate::earthlike::climate::prominence;
use crate::earthlike::field;
use crate::earthlike::nature::Nature;
use crate::job::mask::Mask;
use crate::support::rounding::low_byte;

/// The cost of a tile of shallow water; the deep costs more, and a plain about 5.
const SAILING: f32 = 22.0;
const FORDING: f32 = 255.0;

/// What it costs a border to cross a tile, from 1 to 255.
///
/// `rise` is the tile's height from the sea (0) to the top of the scale (1), and `surroundings` is
/// the mean rise around it. `is_open_water` holds at sea and on a lake.
#[inline(always)]
pub(crate) fn crossing_cost(
    rise: f32,
    surroundings: f32,
    is_river: bool,
    is_open_water: bool,
) -> u8 {
    let ridge = (prominence(rise, surroundings) + 0.1).clamp(0.0, 1.0);
    let walking = 2.0 + ridge * ridge * (160.0 + 500.0 * rise) + 30.0 * rise * rise;
    let overland = if is_river { FORDING } else { walking };
    let afloat = SAILING + 150.0 * (-rise).clamp(0.0, 1.0);
    low_byte((if is_open_water { afloat } else { overland }).clamp(1.0, 255.0).into())
}

/// The map with a frame of one tile, which no one can enter.
///
/// Until a tile is reached it holds `[cost, 1 on land]`, and from then on `[0, owner]`.
pub(super) struct TravelCosts(Grid<[u8; 2]>);

impl TravelCosts {
    /// `parts` gives the parts of a row, each with the owner that already holds it, if any.
    pub fn over<'a>(
        nature: &Nature,
        parts: impl Fn(usize) -> &'a [(Range<usize>, Option<u8>)] + Sync,
    ) -> Result<Self> {
        let size = nature.elevation.size();
        field::from_rows(
            Size::new(size.width + 2, size.height + 2),
            #[inline(always)]
            |y, row: &mut [[u8; 2]]| {
                let Some(y) = y.checked_sub(1).filter(|&y| y < size.height) else { return };
                let (sea, around) = (nature.sea, nature.surroundings.to_row(y));
                for (columns, owner) in parts(y) {
                    let tiles = &mut row[1..][columns.clone()];
                    if let Some(owner) = *owner {
                        tiles.fill([0, owner]);
                        continue;
                    }
                    let [rivers, lakes] =
                        [&nature.river_mask, &nature.lakes].map(|it| &it.row(y)[columns.start..]);
                    let ground = nature.elevation.row(y)[columns.start..]
                        .iter()
                        .zip(&around[columns.start..]);
                    for (tile, ((&elevation, &around), (&river, &lake))) in
                        tiles.iter_mut().zip(ground.zip(rivers.iter().zip(lakes)))
                    {
                        let (rise, is_land) = (sea.rise(elevation), sea.is_land(elevation));
                        let cost = crossing_cost(rise, around, river != 0, (lake != 0) | !is_land);
                        *tile = [cost, is_land.into()];
                    }
                }
            },
        )
        .map(Self)
    }

    /// Gives a tile to an owner, so that no other can enter it.
    pub fn give(&mut self, at: Point, owner: u8) {
        self.0[Point::new(at.x + 1, at.y + 1)] = [0, owner];
    }

    /// Gives an owner the land in a rectangle that is easiest to cross, if nobody has reached it all.
    pub fn give_one(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        owner: u8,
    ) -> Option<Point> {
        let free_land = |y: usize| {
            let tiles = columns.clone().zip(&self.0.row(y + 1)[1..][columns.clone()]);
            tiles.filter(|(_, it)| it[0] != 0 && it[1] != 0).map(move |(x, it)| (it[0], y, x))
        };
        let (_, y, x) = rows.flat_map(free_land).min()?;
        self.give(Point::new(x, y), owner);
        Some(Point::new(x, y))
    }

    /// Spreads the owners of `starts` until they hold `claim` tiles of land, or all that they can reach.
    ///
    /// This is Dial's form of Dijkstra's search. A tile costs the same from every side, so the first
    /// owner to touch it is also the nearest.
    pub fn grow(&mut self, starts: impl IntoIterator<Item = Point>, claim: usize) {
        let mut due: [Vec<u32>; 256] = std::array::from_fn(|_| Vec::new());
        let framed = |at: Point| self.0.size().index_of(Point::new(at.x + 1, at.y + 1)) as u32;
        due[0].extend(starts.into_iter().map(framed));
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

    pub fn owners(&self, land: &Mask) -> Result<Grid<u8>> {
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
