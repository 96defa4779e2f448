//! The patches of a mask: its tiles, joined through their edges.

use std::ops::Range;

use super::mask::Mask;

/// One landmass, say, or one body of water.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patch {
    pub tiles: usize,
    /// Whether it reaches the edge of the map.
    pub touches_edge: bool,
}

pub(crate) struct Patches {
    /// Each unbroken run of tiles, with its row.
    spans: Vec<(usize, Range<usize>)>,
    /// Disjoint sets of the spans.
    parents: Vec<usize>,
    /// At each set's root, its patch.
    patches: Vec<Patch>,
}

impl Patches {
    /// Joins each row's spans to those of the row above.
    pub fn of(mask: &Mask) -> Self {
        let size = mask.size();
        let mut all = Self { spans: Vec::new(), parents: Vec::new(), patches: Vec::new() };
        let mut above = 0..0;
        for y in 0..size.height {
            let row_start = all.spans.len();
            for span in mask.spans(y) {
                let (number, is_outer_row) = (all.spans.len(), y == 0 || y + 1 == size.height);
                let touches_edge = is_outer_row || span.start == 0 || span.end == size.width;
                all.patches.push(Patch { tiles: span.len(), touches_edge });
                all.parents.push(number);
                all.spans.push((y, span.clone()));
                above.start +=
                    all.spans[above.clone()].partition_point(|it| it.1.end <= span.start);
                let touching = all.spans[above.clone()].partition_point(|it| it.1.start < span.end);
                above.clone().take(touching).for_each(|other| all.join(number, other));
            }
            above = row_start..all.spans.len();
        }
        all
    }

    /// Each patch, once.
    pub fn iter(&self) -> impl Iterator<Item = Patch> {
        self.patches.iter().copied().filter(|patch| patch.tiles > 0)
    }

    /// Each span's row and columns, with the patch that it is part of.
    #[cfg(feature = "earthlike")]
    pub fn spans(mut self) -> impl Iterator<Item = (usize, Range<usize>, Patch)> {
        std::mem::take(&mut self.spans).into_iter().enumerate().map(
            move |(number, (y, columns))| {
                let root = self.root(number);
                (y, columns, self.patches[root])
            },
        )
    }

    fn root(&mut self, mut span: usize) -> usize {
        while self.parents[span] != span {
            self.parents[span] = self.parents[self.parents[span]];
            span = self.parents[span];
        }
        span
    }

    fn join(&mut self, newer: usize, older: usize) {
        let (newer, older) = (self.root(newer), self.root(older));
        self.parents[newer] = older;
        let moved = std::mem::take(&mut self.patches[newer]);
        self.patches[older].tiles += moved.tiles;
        self.patches[older].touches_edge |= moved.touches_edge;
    }
}
