//! Whether a source agrees with what survives of a save.
//!
//! Another seed shares no floats with it. An edit leaves most of the map alone. Another recipe may
//! leave the elevation alone, but then it changes a later layer all over the map.

use std::collections::HashSet;

use sov_savefmt::{Layer, PointKind, Size, StrategicPoint, keys};

use super::account::Origin;
use super::patient::Patient;
use super::source::Candidate;
use super::tally::Tally;
use super::{points, runs};
use crate::validate::SEA_LEVEL_SLACK;

/// No other world gives this many bytes of what lossy decoding left.
const TELLING_RESIDUE: usize = 32;

#[derive(Default)]
pub(super) struct Agreement {
    pub objection: Option<Objection>,
    /// Whether something that survives could only have come from this world.
    pub is_confirmed: bool,
    /// Whether any surviving terrain differs.
    pub is_edited: bool,
    /// Whether the source is a copy of the very save, as far as anything shows.
    pub is_this_save: bool,
    /// How many tiles, points and digests differ.
    pub discord: usize,
}

pub(super) struct Objection {
    pub reason: String,
    /// Whether the elevation agrees all the same.
    pub spares_elevation: bool,
}

impl Agreement {
    pub fn between(patient: &Patient, source: &Candidate) -> Self {
        let (size, other) = (patient.size(), source.save.layers.size());
        if size != other {
            let reason = format!("its map is {other}, and the save's is {size}");
            let objection = Some(Objection { reason, spares_elevation: false });
            return Self { objection, ..Self::default() };
        }
        let found = Comparison::of(patient, source);
        let (tallies, is_edited) = (&found.tallies, found.is_edited());
        let spares_elevation = tallies[0].telling > 0 && !tallies[0].is_mostly_different();
        let differing: usize = tallies.iter().map(|tally| tally.differing).sum();
        let strays = points::missing_from(patient, source.save.header.raw(keys::POINTS)).len();
        Self {
            objection: found.objection().map(|reason| Objection { reason, spares_elevation }),
            is_confirmed: found.is_confirmed(),
            is_edited,
            is_this_save: source.origin == Origin::Backup
                && !is_edited
                && differing == 0
                && has_its_stamp(patient, source),
            discord: differing
                + strays
                + found.proofs.iter().filter(|&&it| it == Some(false)).count(),
        }
    }
}

/// All that a source and a save of one size can be compared by.
struct Comparison<'c, 'p> {
    patient: &'c Patient<'p>,
    source: &'c Candidate<'c>,
    tallies: [Tally; 8],
    /// What version 2's digests say of the source's layers, where the save has lost some of them.
    proofs: [Option<bool>; 8],
    /// How much of what lossy decoding left is the source's, and whether that is all of it.
    residue: Option<(usize, bool)>,
    /// What part of the save's points the source has.
    shared_points: Option<f64>,
    /// The save's sea level and the source's, if they differ.
    sea_levels: Option<(f64, f64)>,
}

impl<'c, 'p> Comparison<'c, 'p> {
    fn of(patient: &'c Patient<'p>, source: &'c Candidate<'c>) -> Self {
        let layers = &source.save.layers;
        let proof = |layer: Layer| {
            patient.lost[layer as usize].first()?;
            patient.reading.proves_layer(layer, layers.bytes(layer))
        };
        let sea_levels = patient.sea_level().zip(source.save.header.sea_level().ok());
        Self {
            patient,
            source,
            tallies: Layer::ALL.map(|layer| Tally::of(patient, source, layer)),
            proofs: Layer::ALL.map(proof),
            residue: patient.diagnosis.residue.as_ref().map(|residue| residue.confirms(layers)),
            shared_points: points::shared(patient, &source.save.header),
            sea_levels: sea_levels.filter(|(ours, theirs)| (ours - theirs).abs() > SEA_LEVEL_SLACK),
        }
    }

    fn is_confirmed(&self) -> bool {
        self.tallies[..3].iter().any(|tally| tally.telling > 0)
            || self.residue.is_some_and(|(length, is_all)| length >= TELLING_RESIDUE || is_all)
            || self.shared_points.is_some_and(|share| share >= 0.5)
            || self.proofs[0] == Some(true)
    }

    fn is_edited(&self) -> bool {
        self.sea_levels.is_some()
            || self.residue.is_some_and(|(_, is_all)| !is_all)
            || self.tallies[..5].iter().any(|tally| tally.differing > 0)
                && !differs_only_as_engines_do(self.patient, self.source, &self.tallies)
    }

    fn objection(&self) -> Option<String> {
        let is_seed = self.source.origin == Origin::Regenerated;
        let reason = unlike_floats(&self.tallies)
            .or_else(|| self.unlike_residue())
            .or_else(|| spread_differences(&self.tallies, self.patient.size()).filter(|_| is_seed))
            .or_else(|| self.unlike_header())?;
        // A delta names its base, and its digests have the last word.
        let base = self.patient.base.as_ref();
        base.is_none_or(|(base, _)| base.layers != self.source.save.layers).then_some(reason)
    }

    fn unlike_residue(&self) -> Option<String> {
        let biomes = self.tallies[Layer::BiomeIds as usize];
        let is_far = biomes.telling == 0 || 4 * biomes.differing > biomes.telling;
        self.residue.filter(|&(length, is_all)| length < TELLING_RESIDUE && !is_all && is_far)?;
        Some("its elevation is not what the save's was".to_owned())
    }

    /// The header speaks for layers that are lost.
    fn unlike_header(&self) -> Option<String> {
        let is_unseen =
            |layer: usize| self.tallies[layer].telling == 0 && self.proofs[layer] != Some(true);
        if let Some((ours, theirs)) = self.sea_levels.filter(|_| (1..5).all(is_unseen)) {
            return Some(format!("its sea level is {theirs}, and the save's is {ours}"));
        }
        if self.shared_points.is_some() && !self.is_confirmed() {
            return Some("its strategic points are not the save's".to_owned());
        }
        let has_other_rivers = is_unseen(Layer::RiverMask as usize) && self.misses_the_crossings();
        has_other_rivers.then(|| "its river crossings are not the save's".to_owned())
    }

    fn misses_the_crossings(&self) -> bool {
        let crossings = |points: Vec<StrategicPoint>| -> HashSet<_> {
            let crossings = points.iter().filter(|point| point.kind == PointKind::RiverCrossing);
            crossings.map(StrategicPoint::position).collect()
        };
        let ours = crossings(points::surviving(self.patient));
        let theirs = crossings(self.source.save.header.points().unwrap_or_default());
        ours.len() >= 8 && 3 * ours.difference(&theirs).count() > ours.len()
    }
}

fn unlike_floats(tallies: &[Tally; 8]) -> Option<String> {
    let mut floats = Layer::ALL.into_iter().zip(tallies).filter(|(layer, _)| layer.is_float());
    let (layer, tally) = floats.find(|(_, tally)| tally.is_mostly_different())?;
    Some(tally.describe(layer))
}

/// A layer that differs in most of the cells where the elevation does not.
fn spread_differences(tallies: &[Tally; 8], size: Size) -> Option<String> {
    let is_spread = |tally: &Tally| {
        let [telling, differing] = [tally.telling_cells, tally.differing_cells]
            .map(|cells| (cells & !tallies[0].differing_cells).count_ones());
        differing >= 6
            && 5 * differing >= 3 * telling
            && tally.differing > 64.max(size.tiles() / 2000)
    };
    let terrain = Layer::ALL.into_iter().zip(tallies).filter(|(layer, _)| !layer.changes_in_play());
    let (layer, tally) = terrain.skip(1).find(|(_, tally)| is_spread(tally))?;
    Some(format!("{}, all over the map", tally.describe(layer)))
}

/// Whether all that differs is one tile, by what a JavaScript engine's `pow` may have rounded.
fn differs_only_as_engines_do(patient: &Patient, source: &Candidate, tallies: &[Tally; 8]) -> bool {
    let (Some(recipe), Some(seed)) = (&source.recipe, source.save.header.seed()) else {
        return false;
    };
    if tallies[0].differing != 1 || tallies[..5].iter().any(|tally| tally.differing > 1) {
        return false;
    }
    let [ours, theirs] = [&patient.layers, &source.save.layers].map(|it| it.elevation());
    let sound = runs::outside(&patient.unsound(Layer::Elevation), ours.len());
    sound.into_iter().flatten().find(|&tile| ours[tile] != theirs[tile]).is_some_and(|tile| {
        let (at, saved) = (patient.size().point_at(tile), f32::from_le_bytes(ours[tile]));
        sov_worldgen::elevation_could_be(&seed, recipe, at, saved)
    })
}

/// The game gives every save an id and a time of its own. Without either, all of play must agree.
fn has_its_stamp(patient: &Patient, source: &Candidate) -> bool {
    let same = |key| Some(patient.members.raw(key)? == source.save.header.raw(key).unwrap_or(""));
    match [keys::ID, keys::CREATED_AT].map(same) {
        [None, None] => patient.unsound(Layer::Ownership).is_empty(),
        stamps => !stamps.contains(&Some(false)),
    }
}
