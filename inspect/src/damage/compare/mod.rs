//! The third step: comparing what survives with a backup or the seed's world.

mod leftovers;
mod runs;

use std::collections::HashSet;

use fearless_simd::Level;
use sov_savefmt::{
    Code, FormatVersion, Layer, Layers, PointKind, Reading, Save, Size, StrategicPoint, TileSet,
    TilesByLayer, keys, parallel,
};

use self::runs::{Sides, without};
use super::payload::stored;
use super::remains::Remains;
use super::restore::{Restored, is_about_the_end};
use super::spot::{Spot, Verdict, tiles_of};
use crate::support::tile_scan::{cut, jobs, push_marked};

/// More than a last bit of elevation can move the sea level by.
const SEA_LEVEL_SLACK: f64 = 1e-6;
/// No other world shares this many floats in a row, or this many bytes of what lossy decoding left.
const TELLING_FLOATS: usize = 8;
const TELLING_RESIDUE: usize = 32;
/// The map is cut into this many cells each way. Another recipe changes a layer in a large part
/// of the cells that have something, and in at least so many cells and tiles. An edit does not.
const CELLS: usize = 8;
const FEWEST_CELLS: u32 = 6;
const FEWEST_TILES: usize = 64;
const FEWEST_SHARE: usize = 2000;
const OTHER_RECIPE: f32 = 0.6;
/// Another world differs in more than this part of a float layer.
const OTHER_WORLD: f32 = 0.75;
/// Rivers are another recipe's if more than one crossing in this many misses, of at least so many.
const MISSED_SHARE: usize = 3;
const FEWEST_CROSSINGS: usize = 8;
/// The tiles that are compared at a time. Most such blocks are equal.
const BLOCK: usize = 1024;

/// A save that may be of the same world.
pub(crate) struct Reference<'r> {
    pub save: Save<'r>,
    /// Whether it is a backup, and not the seed's world.
    pub is_backup: bool,
    /// The tiles that it has lost itself.
    pub lacks: TilesByLayer,
    /// Tiles that may be damaged in it, so that a foreign block there may be on either side.
    pub doubted: TilesByLayer,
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
    /// The differences that are damage or may be.
    pub spots: Vec<Spot>,
    /// Whether some were taken for damage only because they lie beside it or after a tear.
    pub is_assumed: bool,
    /// The tiles that differ and are not damaged.
    pub changed: TilesByLayer,
    /// Those of them that are not known to be edits or play.
    pub unexplained: TilesByLayer,
    /// The save's sea level and the reference's, if they differ.
    pub sea_levels: Option<(f64, f64)>,
    /// Whether the terrain has changes, so that a lost part of it may have had some.
    pub is_edited: bool,
    /// How many tiles, points and digests differ.
    pub discord: usize,
}

impl Comparison {
    pub fn of(file: &Restored, remains: &Remains, reference: &Reference) -> Self {
        let (size, theirs) = (remains.size(), &reference.save);
        if size != theirs.layers.size() {
            let objection =
                format!("its map is {}, and the save's is {size}", theirs.layers.size());
            return Self { objection: Some(objection), ..Self::default() };
        }
        let (mut shared, mut differing) = (TilesByLayer::default(), TilesByLayer::default());
        for layer in Layer::ALL {
            shared[layer] = remains.lost[layer].union(&reference.lacks[layer]).complement(size);
            differing[layer] =
                differences([&remains.layers, &theirs.layers], layer, &shared[layer]);
        }
        let reading = Reading::new(&file.bytes);
        let proofs = Layer::ALL.map(|layer| {
            remains.lost[layer].first()?;
            reading.proves_layer(layer, theirs.layers.bytes(layer))
        });
        let residue = file.residue.as_ref().map(|residue| residue.confirms(&theirs.layers));
        let points = remains.points().len();
        let strays = remains.points_missing_from(theirs.header.raw(keys::POINTS)).len();
        let stamps = [keys::ID, keys::CREATED_AT]
            .map(|key| Some(Some(remains.raw(key)?) == theirs.header.raw(key)));
        let header_agrees = points > 0 && 2 * strays <= points
            || proofs[0] == Some(true)
            || reference.is_backup && remains.header.as_ref() == Some(&theirs.header);
        let shares_floats = shares_floats(&theirs.layers, &without(&shared, &differing));
        let is_confirmed = shares_floats
            || residue.is_some_and(|(length, is_all)| length >= TELLING_RESIDUE || is_all)
            || header_agrees;
        let sea_levels = remains.sea_level().zip(theirs.header.sea_level().ok());
        let mut found = Self {
            is_confirmed,
            shares_floats,
            is_copy: reference.is_backup && (stamps.contains(&Some(true)) || stamps == [None; 2]),
            sea_levels: sea_levels.filter(|(ours, theirs)| (ours - theirs).abs() > SEA_LEVEL_SLACK),
            ..Self::default()
        };
        let is_header_damaged = file.broken_header.is_some() || file.is_header_replaced;
        let header = 0..if is_header_damaged { remains.offsets.start } else { 0 };
        let sides = Sides {
            ours: &remains.layers,
            theirs: &theirs.layers,
            offsets: remains.offsets,
            differing: &differing,
            lost: &remains.lost,
            bad: &remains.flaws.bad,
            damaged: &header.into(),
            is_copy: found.is_copy,
        };
        match is_confirmed {
            true => found.classify(&sides, file, remains, reference),
            false => found.changed = differing.clone(),
        }
        found.vet(remains, reference, &shared, proofs);
        if found.objection.is_none()
            && !is_confirmed
            && (points > 0 && !found.is_copy || residue.is_some())
        {
            found.objection =
                Some("its strategic points or its elevation are not the save's".into());
            found.layers.clear();
        }
        found.is_edited = found.sea_levels.is_some()
            || residue.is_some_and(|(_, is_all)| !is_all)
            || found.changed.runs().any(|run| !run.layer.changes_in_play());
        let changed: usize = found.changed.runs().map(|run| run.tiles.len()).sum();
        found.discord = changed + strays + proofs.iter().filter(|&&it| it == Some(false)).count();
        found
    }

    /// Whether a layer's differences were sorted, so that no weaker evidence is needed.
    pub fn speaks_for(&self, layer: Layer) -> bool {
        self.is_confirmed && self.layers.contains(&layer)
    }

    /// Sorts the differences into damage, doubts and edits.
    fn classify(
        &mut self,
        sides: &Sides,
        file: &Restored,
        remains: &Remains,
        reference: &Reference,
    ) {
        self.spots = runs::classify(sides);
        let edits = without(&without(sides.differing, &tiles_of(&self.spots, |_| true)), sides.bad);
        if remains.version == FormatVersion::V1 {
            let (foreign, at_odds) = leftovers::foreign_sectors(sides, &edits, &remains.flaws);
            self.spots.extend(foreign);
            self.unexplained = leftovers::flipped_bits(sides, &edits);
            self.unexplained.extend(at_odds.runs());
        } else {
            // The digests show that this is what was written. A hole may be older than that.
            self.spots.retain(|spot| matches!(spot.code, Code::Zeroed | Code::BadValue));
        }
        for spot in &mut self.spots {
            let is_unsure = match spot.code {
                Code::Zeroed => remains.version != FormatVersion::V1,
                code => code != Code::BadValue && spot.touches(&reference.doubted),
            };
            if is_unsure {
                spot.verdict = Verdict::Doubt;
            }
        }
        let is_damaged = !sides.bad.is_empty()
            || self.spots.iter().any(|spot| spot.verdict == Verdict::Damage)
            || !file.causes.is_empty()
            || !file.findings.is_empty();
        if self.is_copy && is_damaged && remains.version == FormatVersion::V1 {
            let tear = file
                .shifts
                .iter()
                .find(|it| it.may_be_a_tear || it.guessed.is_some())
                .map(|it| it.at);
            let may_be_torn = !file.shifts.is_empty() || file.findings.iter().any(is_about_the_end);
            let beside = leftovers::beside_damage(sides, &self.spots, tear, may_be_torn)
                .into_iter()
                .collect();
            let known = tiles_of(&self.spots, |spot| spot.verdict == Verdict::Damage);
            let assumed = without(&without(&beside, &known), sides.bad);
            let tiles = Vec::from_iter(assumed.runs());
            if let [Some(first), Some(last)] =
                [tiles.first(), tiles.last()].map(|it| it.map(|it| sides.offsets.of_tiles(it)))
            {
                self.spots
                    .retain(|spot| spot.verdict == Verdict::Damage || !spot.touches(&assumed));
                self.spots.push(Spot {
                    bytes: first.start..last.end,
                    tiles,
                    code: Code::Overwritten,
                    verdict: Verdict::Damage,
                });
                self.is_assumed = true;
            }
        }
        let damaged = tiles_of(&self.spots, |spot| spot.verdict == Verdict::Damage);
        self.changed =
            without(&without(&without(sides.differing, &damaged), sides.bad), &remains.garbage);
        self.unexplained
            .extend(tiles_of(&self.spots, |spot| spot.verdict == Verdict::Doubt).runs());
        if self.is_copy {
            self.unexplained.extend(self.changed.runs());
        }
        self.unexplained = without(&self.unexplained, &damaged);
    }

    /// Decides which layers the reference can speak for.
    fn vet(
        &mut self,
        remains: &Remains,
        reference: &Reference,
        shared: &TilesByLayer,
        proofs: [Option<bool>; 8],
    ) {
        let (size, theirs) = (remains.size(), &reference.save);
        let cells_of = |tiles: &TileSet| cells(tiles, size);
        // Damaged tiles speak for neither side, and nor do zeros on both.
        let spots = tiles_of(&self.spots, |spot| {
            spot.verdict == Verdict::Damage || spot.code == Code::Zeroed
        });
        let changed = without(&self.changed, &spots);
        let moved_land = cells_of(&changed[Layer::Elevation]);
        let objection = |layer: Layer| {
            let count = changed[layer].count();
            if count == 0 || self.is_copy && self.is_confirmed {
                return None;
            }

            let telling = not_zero(&theirs.layers, layer, &shared[layer].without(&spots[layer]))
                .union(&changed[layer]);
            let [all, changed] =
                [&telling, &changed[layer]].map(|it| (cells_of(it) & !moved_land).count_ones());
            let reason =
                format!("its {layer} differs on {count} of {} tiles that survive", telling.count());
            if layer.is_float() && count as f32 > OTHER_WORLD * telling.count() as f32 {
                return Some(reason);
            }
            let is_spread = changed >= FEWEST_CELLS
                && changed as f32 >= OTHER_RECIPE * all as f32
                && count > FEWEST_TILES.max(size.tiles() / FEWEST_SHARE);
            (is_spread && !reference.is_backup).then(|| reason + ", all over the map")
        };
        let terrain =
            Layer::ALL.map(|layer| if layer.changes_in_play() { None } else { objection(layer) });
        let is_unseen =
            |layer: Layer| shared[layer].is_empty() && proofs[layer as usize] != Some(true);
        let later = [Layer::Temperature, Layer::Humidity, Layer::BiomeIds, Layer::RiverMask];
        // The header speaks for layers that are lost.
        let from_header = || match self.sea_levels {
            _ if self.is_copy => None,
            Some((ours, theirs)) if later.into_iter().all(is_unseen) => {
                Some(format!("its sea level is {theirs}, and the save's is {ours}"))
            }
            _ => (is_unseen(Layer::RiverMask) && misses_crossings(remains, theirs))
                .then(|| "its river crossings are not the save's".to_owned()),
        };
        self.objection = terrain.iter().flatten().next().cloned().or_else(from_header);
        let agrees = |layer: Layer| {
            self.is_confirmed
                && (layer.is_float() || !layer.changes_in_play() && terrain[0].is_none())
                && !is_unseen(layer)
                && terrain[layer as usize].is_none()
        };
        self.layers =
            Layer::ALL.into_iter().filter(|&it| self.objection.is_none() || agrees(it)).collect();
        self.spots.retain(|spot| spot.tiles.iter().any(|run| self.layers.contains(&run.layer)));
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

fn not_zero(layers: &Layers, layer: Layer, among: &TileSet) -> TileSet {
    let is_set = |&tile: &usize| stored(layers, layer, tile).iter().any(|&byte| byte != 0);
    among.iter().cloned().flatten().filter(is_set).map(|tile| tile..tile + 1).collect()
}

/// Whether the `agreeing` tiles hold floats in a row that are not all level.
fn shares_floats(layers: &Layers, agreeing: &TilesByLayer) -> bool {
    let enough = TELLING_FLOATS.min(layers.size().tiles());
    let mut runs = agreeing.runs().filter(|run| run.layer.is_float() && run.tiles.len() >= enough);
    runs.any(|run| {
        let first = stored(layers, run.layer, run.tiles.start);
        enough < TELLING_FLOATS
            || run.tiles.into_iter().any(|tile| stored(layers, run.layer, tile) != first)
    })
}

/// A bit for each cell of the map that holds some of `tiles`.
fn cells(tiles: &TileSet, size: Size) -> u64 {
    let cell = Size::new(size.width.div_ceil(CELLS), size.height.div_ceil(CELLS));
    let rows = tiles.iter().flat_map(|run| cut(run.clone(), size.width)).map(|row| {
        let [first, last] = [row.start, row.end - 1].map(|tile| size.point_at(tile));
        let columns = (2 << (last.x / cell.width)) - (1 << (first.x / cell.width));
        columns << (first.y / cell.height * CELLS)
    });
    rows.fold(0, |all, row: u64| all | row)
}

fn misses_crossings(remains: &Remains, other: &Save) -> bool {
    let crossings = |points: Vec<StrategicPoint>| -> HashSet<_> {
        let crossings = points.iter().filter(|point| point.kind == PointKind::RiverCrossing);
        crossings.map(StrategicPoint::position).collect()
    };
    let ours = remains.points().into_iter().filter_map(|json| serde_json::from_str(json).ok());
    let (ours, theirs) =
        (crossings(ours.collect()), crossings(other.header.points().unwrap_or_default()));
    ours.len() >= FEWEST_CROSSINGS && MISSED_SHARE * ours.difference(&theirs).count() > ours.len()
}
