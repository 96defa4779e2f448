//! Landmasses: land joined through the edges of its tiles.

use std::ops::Range;

use crate::stages::Terrain;

/// The size of each landmass, in tiles. Joins each row's spans of land to those of the row above.
pub(super) fn landmasses(terrain: &Terrain) -> Vec<usize> {
    let mut masses = Masses::default();
    let mut above: Vec<(Range<usize>, usize)> = Vec::new();
    for y in 0..terrain.size().height {
        let row: Vec<_> =
            terrain.land.spans(y).map(|span| (span.clone(), masses.add(span.len()))).collect();
        for (span, mass) in &row {
            let first = above.partition_point(|(other, _)| other.end <= span.start);
            for (_, other) in above[first..].iter().take_while(|(other, _)| other.start < span.end)
            {
                masses.join(*mass, *other);
            }
        }
        above = row;
    }
    masses.tiles.into_iter().filter(|&tiles| tiles > 0).collect()
}

/// Disjoint sets, whose roots hold all their tiles.
#[derive(Default)]
struct Masses {
    parents: Vec<usize>,
    tiles: Vec<usize>,
}

impl Masses {
    fn add(&mut self, tiles: usize) -> usize {
        self.parents.push(self.tiles.len());
        self.tiles.push(tiles);
        self.tiles.len() - 1
    }

    fn root(&mut self, mut mass: usize) -> usize {
        while self.parents[mass] != mass {
            self.parents[mass] = self.parents[self.parents[mass]];
            mass = self.parents[mass];
        }
        mass
    }

    fn join(&mut self, newer: usize, older: usize) {
        let (newer, older) = (self.root(newer), self.root(older));
        self.parents[newer] = older;
        let moved = std::mem::take(&mut self.tiles[newer]);
        self.tiles[older] += moved;
    }
}
