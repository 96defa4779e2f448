//! Sets of tiles, kept as ranges of row-major indexes.

use std::ops::{Deref, Index, IndexMut, Range};

use crate::{Layer, Size};

/// Consecutive tiles of one layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileRun {
    /// The layer.
    pub layer: Layer,
    /// Row-major tile indexes.
    pub tiles: Range<usize>,
}

impl TileRun {
    /// Where the run lies in its layer's bytes.
    pub fn bytes(&self) -> Range<usize> {
        self.tiles.start * self.layer.tile_bytes()..self.tiles.end * self.layer.tile_bytes()
    }

    /// Grows to cover `next` if that starts inside it or right after it, and says whether it did.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let reach = self.tiles.start..=self.tiles.end;
        let meets = self.layer == next.layer && reach.contains(&next.tiles.start);
        if meets {
            self.tiles.end = self.tiles.end.max(next.tiles.end);
        }
        meets
    }
}

/// Any tiles of a map. It is collected from ranges in any order, and reads as a slice of ranges
/// that are in order and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TileSet(Vec<Range<usize>>);

impl TileSet {
    /// Every tile of a map.
    pub fn all(size: Size) -> Self {
        (0..size.tiles()).into()
    }

    /// The tiles with these indexes.
    pub fn of(tiles: impl IntoIterator<Item = usize>) -> Self {
        tiles.into_iter().map(|tile| tile..tile + 1).collect()
    }

    /// The index of each tile, in order.
    pub fn tiles(&self) -> impl Iterator<Item = usize> + Clone {
        self.iter().cloned().flatten()
    }

    /// How many tiles it holds.
    pub fn count(&self) -> usize {
        self.iter().map(Range::len).sum()
    }

    /// Whether it holds the tile with this index.
    pub fn has(&self, tile: usize) -> bool {
        self.ending_after(tile).first().is_some_and(|run| run.start <= tile)
    }

    /// Whether any tile is in both sets. It is quickest where `other` is the larger.
    pub fn meets(&self, other: &Self) -> bool {
        self.iter()
            .any(|run| other.ending_after(run.start).first().is_some_and(|it| it.start < run.end))
    }

    /// The tiles that are in either set.
    pub fn union(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).cloned().collect()
    }

    /// The tiles that are in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    /// The tiles that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for run in self.iter() {
            let mut from = run.start;
            for gap in other.ending_after(run.start).iter().take_while(|it| it.start < run.end) {
                left.push(from..gap.start);
                from = gap.end;
            }
            left.push(from..run.end);
        }
        left.retain(|run| !run.is_empty());
        Self(left)
    }

    /// All other tiles of a map.
    pub fn complement(&self, size: Size) -> Self {
        Self::all(size).without(self)
    }

    fn ending_after(&self, tile: usize) -> &[Range<usize>] {
        &self[self.partition_point(|run| run.end <= tile)..]
    }
}

impl Deref for TileSet {
    type Target = [Range<usize>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl From<Range<usize>> for TileSet {
    fn from(tiles: Range<usize>) -> Self {
        Self::from_iter([tiles])
    }
}

impl Extend<Range<usize>> for TileSet {
    fn extend<I: IntoIterator<Item = Range<usize>>>(&mut self, ranges: I) {
        for next in ranges.into_iter().filter(|run| !run.is_empty()) {
            // Joined as they come, so that a long run given tile by tile takes no memory.
            match self.0.last_mut() {
                Some(last) if last.end == next.start => last.end = next.end,
                _ => self.0.push(next),
            }
        }
        self.0.sort_by_key(|run| run.start);
        self.0.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
    }
}

impl FromIterator<Range<usize>> for TileSet {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(ranges: I) -> Self {
        let mut set = Self::default();
        set.extend(ranges);
        set
    }
}

/// A [`TileSet`] for each layer. Index it with a [`Layer`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TilesByLayer([TileSet; 8]);

impl TilesByLayer {
    /// What `tiles_of` gives for each layer.
    pub fn from_fn(tiles_of: impl FnMut(Layer) -> TileSet) -> Self {
        Self(Layer::ALL.map(tiles_of))
    }

    /// How many tiles it holds in all.
    pub fn count(&self) -> usize {
        self.0.iter().map(TileSet::count).sum()
    }

    /// The tiles that are in either.
    pub fn union(&self, other: &Self) -> Self {
        Self::from_fn(|layer| self[layer].union(&other[layer]))
    }

    /// The tiles that are in both.
    pub fn intersection(&self, other: &Self) -> Self {
        Self::from_fn(|layer| self[layer].intersection(&other[layer]))
    }

    /// The tiles that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        Self::from_fn(|layer| self[layer].without(&other[layer]))
    }

    /// Whether no layer has a tile.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|set| set.is_empty())
    }

    /// Every run, in the order of the layers and then of the tiles.
    pub fn runs(&self) -> impl Iterator<Item = TileRun> {
        let of_layer =
            |layer| self[layer].iter().cloned().map(move |tiles| TileRun { layer, tiles });
        Layer::ALL.into_iter().flat_map(of_layer)
    }
}

impl Index<Layer> for TilesByLayer {
    type Output = TileSet;

    fn index(&self, layer: Layer) -> &TileSet {
        &self.0[layer as usize]
    }
}

impl IndexMut<Layer> for TilesByLayer {
    fn index_mut(&mut self, layer: Layer) -> &mut TileSet {
        &mut self.0[layer as usize]
    }
}

impl Extend<TileRun> for TilesByLayer {
    fn extend<I: IntoIterator<Item = TileRun>>(&mut self, runs: I) {
        let mut ranges: [Vec<Range<usize>>; 8] = Default::default();
        runs.into_iter().for_each(|run| ranges[run.layer as usize].push(run.tiles));
        self.0.iter_mut().zip(ranges).for_each(|(set, ranges)| set.extend(ranges));
    }
}

impl FromIterator<TileRun> for TilesByLayer {
    fn from_iter<I: IntoIterator<Item = TileRun>>(runs: I) -> Self {
        let mut sets = Self::default();
        sets.extend(runs);
        sets
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_agree_with_their_tiles() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let ranges = [(); 2].map(|()| [(); 4].map(|()| random.usize(..40)..random.usize(..40)));
            let [a, b] = ranges.clone().map(TileSet::from_iter);
            for tile in 0..40 {
                let [in_a, in_b] = [0, 1].map(|n| ranges[n].iter().any(|run| run.contains(&tile)));
                assert_eq!(a.has(tile), in_a);
                assert_eq!(a.without(&b).has(tile), in_a && !in_b);
                assert_eq!(a.union(&b).has(tile), in_a || in_b);
                assert_eq!(a.intersection(&b).has(tile), in_a && in_b);
            }
            assert_eq!(a.meets(&b), !a.intersection(&b).is_empty());
            assert_eq!(a.count() + a.complement(Size::new(8, 5)).count(), 40);
            assert!(a.windows(2).all(|pair| pair[0].end < pair[1].start));
        }
    }
}
