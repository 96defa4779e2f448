//! The layers, merged tile by tile.

use sov_savefmt::{Layer, Layers, Result, Size, TileRun, TileSet, TilesByLayer, memory, parallel};

use crate::damage::differences;
use crate::merge::Side;
use crate::values::disagreements;

/// Both sides' layers, and what has been made of them so far.
pub(super) struct LayerMerge<'a, 't> {
    ours: &'a Layers<'a>,
    theirs: Layers<'t>,
    /// The highest water of each side.
    seas: [f32; 2],
    /// The tiles that each side changed, but for those that the other changed alike.
    changes: [TilesByLayer; 2],
    pub merged: Layers<'a>,
    /// The highest water of the result.
    pub sea: f32,
}

impl<'a, 't> LayerMerge<'a, 't> {
    /// Takes what only one side changed. A tile that both changed stays ours for now.
    pub fn new(
        base: Option<&Layers>,
        ours: &'a Layers<'a>,
        theirs: Layers<'t>,
        seas: [f32; 2],
    ) -> Result<Self> {
        let layers = parallel::try_map(Layer::ALL, |layer| -> Result<_> {
            let apart = differences([ours, &theirs], layer, &TileSet::all(ours.size()));
            let changes = [ours, &theirs].map(|side| match base {
                Some(base) => differences([base, side], layer, &apart),
                None => apart.clone(),
            });
            let taken = changes[1].without(&changes[0]);
            let mut bytes = None;
            if !taken.is_empty() {
                let bytes = bytes.insert(memory::copied(ours.bytes(layer))?);
                copy_tiles(&theirs, layer, &taken, bytes);
            }
            Ok((changes, bytes))
        })?;
        let (changes, merged) = (Default::default(), ours.view());
        let mut this = Self { ours, theirs, seas, changes, merged, sea: seas[0] };
        for (layer, (changes, bytes)) in Layer::ALL.into_iter().zip(layers) {
            this.changes.iter_mut().zip(changes).for_each(|(all, tiles)| all[layer] = tiles);
            bytes.map_or(Ok(()), |bytes| this.merged.replace(layer, bytes))?;
        }
        Ok(this)
    }

    pub fn size(&self) -> Size {
        self.ours.size()
    }

    /// One side's map.
    pub fn side(&self, side: Side) -> Ground<'_> {
        let layers = if side == Side::Ours { self.ours } else { &self.theirs };
        Ground { layers, sea: self.seas[side as usize] }
    }

    /// The result's map.
    pub fn result(&self) -> Ground<'_> {
        Ground { layers: &self.merged, sea: self.sea }
    }

    pub fn changes(&self, side: Side, layer: Layer) -> &TileSet {
        &self.changes[side as usize][layer]
    }

    /// The tiles that a side changed in any of the `wanted` layers.
    pub fn changed(&self, side: Side, wanted: impl Fn(Layer) -> bool) -> TileSet {
        let layers = Layer::ALL.into_iter().filter(|&layer| wanted(layer));
        layers.flat_map(|layer| self.changes(side, layer).iter().cloned()).collect()
    }

    /// The tiles that hold three different values in some layer.
    pub fn changed_twice(&self) -> TileSet {
        let [ours, theirs] = &self.changes;
        Layer::ALL.into_iter().flat_map(|it| ours[it].intersection(&theirs[it]).to_vec()).collect()
    }

    /// The tiles whose layers now disagree in a way that they do on neither side.
    pub fn new_disagreements(&self) -> TileSet {
        let [ours, theirs] = Side::ALL.map(|side| self.changed(side, |_| true));
        let has_one_sea = self.seas[0].to_bits() == self.seas[1].to_bits();
        let mixed = if has_one_sea { ours.intersection(&theirs) } else { ours.union(&theirs) };
        let maps = [self.result(), self.side(Side::Ours), self.side(Side::Theirs)];
        let found = parallel::map(maps, |map| disagreements(map.layers, map.sea, &mixed));
        let kinds = found[0].iter().zip(&found[1]).zip(&found[2]);
        kinds.flat_map(|((now, ours), theirs)| now.without(ours).without(theirs).to_vec()).collect()
    }

    /// Makes some tiles the winner's in every layer.
    pub fn undo(&mut self, loser: Side, tiles: &TileSet) -> Result<()> {
        let winner = if loser == Side::Ours { &self.theirs } else { self.ours };
        for layer in Layer::ALL {
            let undone = self.changes[loser as usize][layer].intersection(tiles);
            if !undone.is_empty() {
                copy_tiles(winner, layer, &undone, self.merged.bytes_mut(layer)?);
            }
        }
        Ok(())
    }
}

/// A map with its sea level. Tiles are given by their row-major index.
#[derive(Clone, Copy)]
pub(super) struct Ground<'g> {
    layers: &'g Layers<'g>,
    sea: f32,
}

impl Ground<'_> {
    pub fn is_water(self, tile: usize) -> bool {
        f32::from_le_bytes(self.layers.elevation()[tile]) <= self.sea
    }

    pub fn is_river(self, tile: usize) -> bool {
        self.layers.bytes(Layer::RiverMask)[tile] != 0
    }

    pub fn owner(self, tile: usize) -> usize {
        self.layers.bytes(Layer::Ownership)[tile].into()
    }
}

fn copy_tiles(from: &Layers, layer: Layer, tiles: &TileSet, to: &mut [u8]) {
    for bytes in tiles.iter().cloned().map(|tiles| TileRun { layer, tiles }.bytes()) {
        to[bytes.clone()].copy_from_slice(&from.bytes(layer)[bytes]);
    }
}
