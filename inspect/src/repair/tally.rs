//! Counting where a layer of a source differs from what survives of the save's.

use std::ops::Range;

use sov_savefmt::{Layer, Size, parallel};

use super::patient::Patient;
use super::runs;
use super::source::Candidate;
use crate::support::tile_scan::{cut, jobs};

/// The map is cut into this many cells each way, to tell how far differences spread.
const CELLS: usize = 8;

/// One layer's tiles that both sides have.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Those that are not zero on both sides.
    pub telling: usize,
    pub differing: usize,
    /// A bit for each cell that has telling tiles, and for each that has differing ones.
    pub telling_cells: u64,
    pub differing_cells: u64,
}

impl Tally {
    pub fn of(patient: &Patient, source: &Candidate, layer: Layer) -> Self {
        let size = patient.size();
        let unsound = runs::union(&patient.unsound(layer), &source.unsound[layer as usize]);
        let shared = runs::outside(&unsound, size.tiles());
        let [ours, theirs] = [&patient.layers, &source.save.layers].map(|it| it.bytes(layer));
        let piece = |tiles: Range<usize>, cell: usize| {
            let (telling, differing) = match layer.is_float() {
                true => compare::<4>(ours, theirs, tiles),
                false => compare::<1>(ours, theirs, tiles),
            };
            let [telling_cells, differing_cells] =
                [telling, differing].map(|n| u64::from(n > 0) << cell);
            Self { telling, differing, telling_cells, differing_cells }
        };
        let cell = Size::new(size.width.div_ceil(CELLS), size.height.div_ceil(CELLS));
        let row = |tiles: Range<usize>| {
            let at = size.point_at(tiles.start);
            let (first, columns) = (tiles.start - at.x, at.x..at.x + tiles.len());
            cut(columns, cell.width).map(move |columns| {
                let index = at.y / cell.height * CELLS + columns.start / cell.width;
                piece(first + columns.start..first + columns.end, index)
            })
        };
        let pieces: Vec<Range<usize>> = jobs(&shared).collect();
        let tallies = parallel::map(pieces.chunks(pieces.len().div_ceil(64).max(1)), |pieces| {
            let rows = pieces.iter().flat_map(|tiles| cut(tiles.clone(), size.width));
            rows.flat_map(row).fold(Self::default(), Self::plus)
        });
        tallies.into_iter().fold(Self::default(), Self::plus)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            telling: self.telling + other.telling,
            differing: self.differing + other.differing,
            telling_cells: self.telling_cells | other.telling_cells,
            differing_cells: self.differing_cells | other.differing_cells,
        }
    }

    pub fn is_mostly_different(&self) -> bool {
        4 * self.differing > 3 * self.telling
    }

    pub fn describe(&self, layer: Layer) -> String {
        format!("its {layer} differs on {} of {} tiles that survive", self.differing, self.telling)
    }
}

/// How many of `tiles` are not zero on both sides, and how many differ.
fn compare<const N: usize>(ours: &[u8], theirs: &[u8], tiles: Range<usize>) -> (usize, usize) {
    let [ours, theirs] = [ours, theirs].map(|bytes| &bytes.as_chunks::<N>().0[tiles.clone()]);
    let (mut telling, mut differing) = (0u32, 0u32);
    for (a, b) in ours.iter().zip(theirs) {
        telling += u32::from((*a != [0; N]) | (*b != [0; N]));
        differing += u32::from(a != b);
    }
    (telling as usize, differing as usize)
}
