//! The third step: comparing what survives with a backup or the seed's world.

mod judge;
mod kinship;
mod outline;
mod runs;

use fearless_simd::Level;
use sov_savefmt::{Code, Layer, Layers, Reading, Save, TileSet, TilesByLayer, keys, parallel};

use self::judge::Judge;
use self::runs::Sides;
use super::payload::is_most;
use super::remains::Remains;
use super::restore::Restored;
use super::spot::{Spot, Verdict, tiles_of};
use crate::support::tile_scan::{cut, jobs, push_marked};

/// More than a last bit of elevation can move the sea level by.
const SEA_LEVEL_SLACK: f64 = 1e-6;
/// No other world shares this many bytes of what lossy decoding left.
const TELLING_RESIDUE: usize = 32;
/// The tiles that are compared at a time. Most such blocks are equal.
const BLOCK: usize = 1024;

/// A save that may be of the same world.
pub(crate) struct Reference<'r> {
    pub save: Save<'r>,
    /// Whether it is a backup, and not the seed's world.
    pub is_backup: bool,
    /// Whether a repair is to take its side wherever the save differs.
    pub overrules: bool,
    /// The tiles that it has lost itself.
    pub lacks: TilesByLayer,
    /// The tiles that may be damaged in it.
    pub unexplained: TilesByLayer,
    /// Those, and others that nothing vouches for. A foreign block there may be on either side.
    pub unchecked: TilesByLayer,
    /// How the save compares with it.
    pub found: Comparison,
}

impl<'r> Reference<'r> {
    pub fn new(save: Save<'r>, is_backup: bool) -> Self {
        let (lacks, unexplained, unchecked, found) = Default::default();
        Self { save, is_backup, overrules: false, lacks, unexplained, unchecked, found }
    }
}

/// How a save differs from a reference, and what to make of that.
#[derive(Clone, Default)]
pub(crate) struct Comparison {
    /// Why the reference is of another world or recipe, if it is.
    pub objection: Option<String>,
    /// The layers that the reference can speak for all the same.
    pub layers: Vec<Layer>,
    /// Whether something that survives could only have come from the reference's world.
    pub is_confirmed: bool,
    /// Whether the layers show that by themselves.
    pub shares_floats: bool,
    /// Whether it is a backup with the save's id or time.
    pub is_copy: bool,
    /// Whether it is the very save, as far as anything shows.
    pub is_this_save: bool,
    /// The differences that are damage or may be.
    pub spots: Vec<Spot>,
    /// The tiles that differ and are not damaged.
    pub changed: TilesByLayer,
    /// Those of them that are a lone flipped bit, or differ from a copy.
    pub unexplained: TilesByLayer,
    /// The doubtful tiles that a copy gives back, since other damage to the save is confirmed.
    pub presumed: TilesByLayer,
    /// The save's sea level and the reference's, if they differ.
    pub sea_levels: Option<(f64, f64)>,
    /// Whether the terrain has changes, so that a lost part of it may have had some.
    pub is_edited: bool,
    /// How many tiles, points and digests differ.
    pub discord: usize,
}

impl Comparison {
    pub fn of(file: &Restored, save: &Remains, reference: &Reference) -> Self {
        let (size, Save { header, layers, .. }) = (save.size(), &reference.save);
        if size != layers.size() {
            let objection = format!("its map is {}, and the save's is {size}", layers.size());
            return Self { objection: Some(objection), ..Self::default() };
        }
        let missing = save.lost.union(&reference.lacks);
        let shared = TilesByLayer::from_fn(|layer| missing[layer].complement(size));
        let changed =
            TilesByLayer::from_fn(|it| differences([&save.layers, layers], it, &shared[it]));
        let reading = Reading::new(&file.bytes);
        let proofs = Layer::ALL.map(|layer| {
            save.lost[layer].first().and_then(|_| reading.proves_layer(layer, layers.bytes(layer)))
        });
        let residue = file.residue.as_ref().map(|residue| residue.confirms(layers));
        let points = save.points().len();
        let strays = save.points_missing_from(header.raw(keys::POINTS)).len();
        let stamps = save.members.shares_stamps_with(header);
        let shares_floats = kinship::shares_floats(layers, &shared.without(&changed));
        let sea_levels = save.sea_level().zip(header.sea_level().ok());
        let mut found = Self {
            is_confirmed: shares_floats
                || residue.is_some_and(|(length, is_all)| length >= TELLING_RESIDUE || is_all)
                || points > 0 && !is_most(strays, points)
                || proofs[0] == Some(true)
                || reference.is_backup && save.header.as_ref() == Some(header),
            shares_floats,
            is_copy: reference.is_backup && (stamps.contains(&true) || stamps.is_empty()),
            sea_levels: sea_levels.filter(|(ours, theirs)| (ours - theirs).abs() > SEA_LEVEL_SLACK),
            changed,
            ..Self::default()
        };
        if found.is_confirmed {
            found.classify(file, save, reference);
        }
        let is_unseen = |it: Layer| shared[it].is_empty() && proofs[it as usize] != Some(true);
        found.vet(save, reference, &shared, is_unseen);
        if !found.is_confirmed && (points > 0 && !found.is_copy || residue.is_some()) {
            let reason = "its strategic points or its elevation are not the save's";
            found.objection.get_or_insert(reason.into());
            found.layers.clear();
        }
        found.is_edited = found.sea_levels.is_some()
            || residue.is_some_and(|(_, is_all)| !is_all)
            || found.changed.runs().any(|run| !run.layer.changes_in_play());
        // With no id and no time to go by, only the whole of play can show that it is this save.
        found.is_this_save = found.is_copy
            && !found.is_edited
            && found.changed.is_empty()
            && (!stamps.is_empty() || save.unsound(Layer::Ownership).is_empty());
        let disproofs = proofs.iter().filter(|&&proof| proof == Some(false)).count();
        Self { discord: found.changed.count() + strays + disproofs, ..found }
    }

    /// Whether a layer's differences were sorted, so that no weaker evidence is needed.
    pub fn speaks_for(&self, layer: Layer) -> bool {
        self.is_confirmed && self.layers.contains(&layer)
    }

    /// Takes the damage out of the changes, and notes the doubts among the rest.
    fn classify(&mut self, file: &Restored, save: &Remains, reference: &Reference) {
        if self.changed.is_empty() {
            return;
        }
        let differing = &std::mem::take(&mut self.changed);
        let sides = Sides { save, theirs: &reference.save.layers, differing };
        let judge = Judge { sides, has_new_sea: self.sea_levels.is_some() };
        self.spots = judge.spots();
        let tear = file.possible_tear.filter(|_| self.is_copy);
        if let Some(tear) = tear {
            let after = save.offsets.among(differing, tear..save.offsets.end());
            let after = Spot::of(save.offsets, after, Code::TornWrite);
            self.spots.extend(after.map(|spot| Spot { verdict: Verdict::Doubt, ..spot }));
        }
        let may_be_theirs = |spot: &Spot| {
            !matches!(spot.code, Code::Zeroed | Code::BadValue)
                && spot.touches(&reference.unchecked)
        };
        for spot in self.spots.iter_mut().filter(|spot| spot.code != Code::BadValue) {
            // Version 2 is what was written, but that may have been a damaged file of version 1.
            if !save.is_version_1() || may_be_theirs(spot) {
                spot.verdict = Verdict::Doubt;
            }
        }
        let damaged = tiles_of(&self.spots, Spot::is_damage);
        self.changed = differing.without(&damaged).without(&save.flaws.bad).without(&save.garbage);
        if self.is_copy {
            self.unexplained = self.changed.clone();
            if save.is_version_1()
                && (tear.is_some() || save.header_end_is_lost || !damaged.is_empty())
            {
                self.presumed = tiles_of(&self.spots, |it| !it.is_damage() && !may_be_theirs(it));
                let rest = self.changed.without(&self.presumed);
                if judge.adjoin(&rest, &damaged.union(&self.presumed).union(&save.flaws.bad)) {
                    self.presumed.extend(rest.without(&reference.unchecked).runs());
                }
                self.changed = self.changed.without(&self.presumed);
            }
        } else if save.is_version_1() {
            self.unexplained = judge.flipped_bits(&self.changed);
        }
    }
}

/// Those of the tiles `among` at which two maps differ in a layer.
pub(crate) fn differences(sides: [&Layers; 2], layer: Layer, among: &TileSet) -> TileSet {
    let ([ours, theirs], step, simd) =
        (sides.map(|side| side.bytes(layer)), layer.tile_bytes(), Level::new());
    let found = parallel::map(jobs(among), |job| {
        let mut found = Vec::new();
        for block in cut(job, BLOCK) {
            let [a, b] = [ours, theirs].map(|bytes| &bytes[block.start * step..block.end * step]);
            if a != b && layer.is_float() {
                let pairs = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
                push_marked(simd, block.start, pairs.map(|(a, b)| a != b), &mut found);
            } else if a != b {
                push_marked(simd, block.start, a.iter().zip(b).map(|(a, b)| a != b), &mut found);
            }
        }
        found
    });
    found.into_iter().flatten().collect()
}
