//! What a save's values may be, alone and beside each other. This needs no file and no generator.

mod agreement;
mod places;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;

use std::ops::Range;

use fearless_simd::Level;
use sov_savefmt::{
    Finding, Header, Layer, Layers, Save, TileRun, TileSet, TilesByLayer, parallel, trailing_bytes,
};

pub(crate) use self::agreement::{Conflict, highest_water};
pub(crate) use self::places::Places;
use self::tiles::Allowed;
use crate::support::tile_scan::{cut, jobs};

/// Every rule is tried on this many tiles before the next, so that each layer leaves memory once.
const CACHED_TILES: usize = 4096;

/// The tiles that break a rule.
#[derive(Default)]
pub(crate) struct Flaws {
    /// Those that are NaN, out of range or an unknown id.
    pub bad: TilesByLayer,
    /// Those with valid values that contradict each other, in the order of [`Conflict::ALL`].
    conflicts: [TileSet; Conflict::ALL.len()],
}

impl Flaws {
    pub fn of_save(save: &Save) -> Self {
        Self::of(&save.layers, Some(&save.header), &TilesByLayer::default(), |_| ()).0
    }

    /// Checks all but the `lost` tiles. It also shows them to `look` while they are in the cache,
    /// and returns its answers in the order of the payload.
    pub fn of<T: Send>(
        layers: &Layers,
        header: Option<&Header>,
        lost: &TilesByLayer,
        look: impl Fn(TileRun) -> T + Sync,
    ) -> (Self, Vec<T>) {
        let allowed = Layer::ALL.map(|layer| Allowed::of(layer, header));
        let (size, sea, simd) = (layers.size(), agreement::highest_water(header), Level::new());
        let mut parts = parallel::map(jobs(&TileSet::all(size)), |job| {
            let (mut bad, mut conflicts) = <([Vec<_>; 8], [Vec<_>; 6])>::default();
            let (mut ground, mut seen) = ([0; CACHED_TILES], <[Vec<T>; 8]>::default());
            for tiles in cut(job, CACHED_TILES) {
                let is_lost =
                    |layer| lost[layer].has(tiles.start) && is_within(&tiles, &lost[layer]);
                for layer in Layer::ALL.into_iter().filter(|&layer| !is_lost(layer)) {
                    let out = &mut bad[layer as usize];
                    allowed[layer as usize].find(simd, layers, layer, tiles.clone(), out);
                    seen[layer as usize].push(look(TileRun { layer, tiles: tiles.clone() }));
                }
                agreement::ground(simd, &layers.elevation()[tiles.clone()], sea, &mut ground);
                for (conflict, out) in Conflict::ALL.into_iter().zip(&mut conflicts) {
                    if !conflict.layers().into_iter().any(is_lost) {
                        conflict.find(simd, layers, &ground, tiles.clone(), out);
                    }
                }
            }
            (bad, conflicts, seen)
        });
        let (mut flaws, mut seen) = (Self::default(), Vec::new());
        for layer in Layer::ALL {
            flaws.bad[layer] = parts.iter().flat_map(|it| it.0[layer as usize].clone()).collect();
            parts.iter_mut().for_each(|it| seen.append(&mut it.2[layer as usize]));
        }
        for (index, tiles) in flaws.conflicts.iter_mut().enumerate() {
            *tiles = parts.iter().flat_map(|it| it.1[index].clone()).collect();
        }
        flaws.forget_conflicts(&flaws.bad.clone());
        flaws.forget(lost);
        (flaws, seen)
    }

    /// Leaves out tiles whose values mean nothing.
    pub fn forget(&mut self, lost: &TilesByLayer) {
        self.bad = self.bad.without(lost);
        self.forget_conflicts(lost);
    }

    /// Leaves out the conflicts that involve some tiles.
    pub fn forget_conflicts(&mut self, explained: &TilesByLayer) {
        for (conflict, tiles) in Conflict::ALL.into_iter().zip(&mut self.conflicts) {
            for layer in conflict.layers() {
                *tiles = tiles.without(&explained[layer]);
            }
        }
    }

    /// Each conflict that some tiles have.
    pub fn conflicts(&self) -> impl Iterator<Item = (Conflict, &TileSet)> {
        Conflict::ALL.into_iter().zip(&self.conflicts).filter(|(_, tiles)| !tiles.is_empty())
    }

    /// The tiles at which `layer` contradicts another.
    pub fn at_odds(&self, layer: Layer) -> TileSet {
        let conflicts = self.conflicts().filter(|(conflict, _)| conflict.layers().contains(&layer));
        conflicts.flat_map(|(_, tiles)| tiles.to_vec()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.bad.is_empty() && self.conflicts().next().is_none()
    }

    /// One finding for each layer with bad tiles, for each kind of conflict, and for capitals.
    pub fn findings(
        &self,
        layers: &Layers,
        header: Option<&Header>,
        lost: &TilesByLayer,
        places: Places,
    ) -> Vec<Finding> {
        let bad = Layer::ALL.into_iter().filter_map(|layer| {
            let finding = Allowed::of(layer, header).finding(layers, layer, &self.bad[layer])?;
            Some(places.at_tiles(finding, layer, &self.bad[layer], layers.size()))
        });
        let conflicts = self.conflicts().map(|(conflict, tiles)| {
            let finding = conflict.finding(tiles, layers.size());
            places.at_tiles(finding, conflict.layers()[0], tiles, layers.size())
        });
        let capitals = header.map(|it| agreement::capitals(it, layers, &lost[Layer::Elevation]));
        let capitals = capitals.into_iter().flatten().map(|finding| places.in_header(finding));
        bad.chain(conflicts).chain(capitals).collect()
    }

    fn bad_values(&self, save: &Save) -> Vec<Finding> {
        let (places, lost) = (Places::default(), TilesByLayer::default());
        let fields = save.header.check_values().into_iter().map(|it| places.in_header(it));
        fields.chain(self.findings(&save.layers, Some(&save.header), &lost, places)).collect()
    }

    /// As [`kept_faults`], for the save that has these flaws.
    pub fn kept_faults(&self, save: &Save) -> Vec<Finding> {
        let count = save.trailing.len() as u64;
        self.bad_values(save)
            .into_iter()
            .chain((count > 0).then(|| trailing_bytes(count)))
            .collect()
    }
}

/// Those of the tiles `among` that have each of [`Conflict::ALL`], given the [`highest_water`].
pub(crate) fn disagreements(layers: &Layers, sea: f32, among: &TileSet) -> Vec<TileSet> {
    let (simd, mut ground) = (Level::new(), [0; CACHED_TILES]);
    let mut found = Conflict::ALL.map(|_| Vec::new());
    for tiles in among.iter().flat_map(|tiles| cut(tiles.clone(), CACHED_TILES)) {
        agreement::ground(simd, &layers.elevation()[tiles.clone()], sea, &mut ground);
        for (conflict, out) in Conflict::ALL.into_iter().zip(&mut found) {
            conflict.find(simd, layers, &ground, tiles.clone(), out);
        }
    }
    found.into_iter().map(TileSet::from_iter).collect()
}

fn is_within(tiles: &Range<usize>, set: &TileSet) -> bool {
    TileSet::from(tiles.clone()).without(set).is_empty()
}

/// The `bad-value` and `layers-disagree` findings of a loaded save: at most one for each layer,
/// header field and kind of disagreement. They are placed by layer and tiles, since a save in
/// memory has no byte offsets.
pub fn bad_values(save: &Save) -> Vec<Finding> {
    Flaws::of_save(save).bad_values(save)
}

/// What to warn of in a save that is passed on as it is: each bad value, and any trailing bytes.
#[cfg(feature = "files")]
pub fn kept_faults(save: &Save) -> Vec<Finding> {
    Flaws::of_save(save).kept_faults(save)
}

/// A layer's tiles that are NaN, out of range or an unknown id. With a `header` that
/// lists nations, an owner who is not among them is an unknown id.
pub fn bad_tiles(layers: &Layers, layer: Layer, header: Option<&Header>) -> TileSet {
    let (mut bad, tiles) = (Vec::new(), 0..layers.size().tiles());
    Allowed::of(layer, header).find(Level::new(), layers, layer, tiles, &mut bad);
    bad.into_iter().collect()
}
