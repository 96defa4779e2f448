//! Cheap signs of damage in a payload. They say when to compare with the seed, and they stand in
//! for that comparison where none can be made.

use std::ops::Range;

use sov_savefmt::json;
use sov_savefmt::limits::MAX_RECIPE_BYTES;
use sov_savefmt::{
    Biome, Code, Header, Layer, Layers, Save, TileRun, TileSet, TilesByLayer, keys, parallel,
};
use sov_worldgen::Generator;

use super::payload::{ANY_BYTE, Offsets, SECTOR, is_most, is_noise, value};
use super::spot::{Spot, Verdict};
use super::zeros;
use crate::values::Flaws;

/// A field breaks where it changes by more than this, and by this many times its slope nearby.
const BREAK_HEIGHT: f32 = 0.005;
const BREAK_SLOPES: f32 = 4.0;
/// A [`bank`] is higher than this beside a river, and lower along one.
const BANK: f32 = 0.015;
/// How many banks are looked at to tell whether a world's rivers have humid ones.
const BANK_SAMPLES: usize = 32;
/// One in this many of them may be lower than the usual one.
const LOW_BANK_SHARE: usize = 4;
/// Zeros are suspect if they cut something off at this many tiles, and at one in this many of those
/// that they border.
const FEWEST_CUTS: usize = 3;
const CUT_SHARE: usize = 3;
/// A field needs more, since a polar ridge takes a few tiles down to zero as steeply.
const FEWEST_FLOAT_CUTS: usize = 6;
/// Zeros that miss no more of a rectangle than a tile at either end still count as one.
const END_TILES: usize = 2;
/// Zeros are closed in if no more than one in this many tiles above and below them is uncut.
const OPEN_SHARE: usize = 4;
/// On a map of fewer rows, latitude alone breaks a field from one row to the next.
const FEWEST_ROWS: usize = 64;
/// Most of this many floats after the start of a sector must break with the row above, which is
/// longer than a river runs straight.
const SEAM_TILES: usize = 120;
/// On a larger map those floats are looked at only if the first breaks with the one before it. The
/// fields of a small map can be too rough to show that.
const SMALL_MAP_TILES: usize = 1 << 18;
/// A float beside a hole may hold this many zero bytes of its own.
const OWN_ZEROS: usize = 3;
/// The runs of zeros that one thread looks at.
const JOB_RUNS: usize = 2048;
const RESOURCES: [Layer; 2] = [Layer::ResourceType, Layer::ResourceDensity];

/// What one pass over a payload shows.
pub(super) struct Signs {
    pub flaws: Flaws,
    pub holes: Vec<Spot>,
    /// Whether a layer breaks at the start of a sector, as where a foreign block begins or ends.
    pub has_seam: bool,
}

impl Signs {
    pub fn of_save(Save { header, layers, .. }: &Save) -> Self {
        Self::of(Some(header), layers, Offsets::of(header), &TilesByLayer::default())
    }

    /// Looks at all but the `lost` tiles.
    pub fn of(
        header: Option<&Header>,
        layers: &Layers,
        offsets: Offsets,
        lost: &TilesByLayer,
    ) -> Self {
        let look = |run| (has_seam(layers, offsets, &run), offsets.zeros_in(layers, &run));
        let (flaws, seen) = Flaws::of(layers, header, lost, look);
        let has_seam = seen.iter().any(|&(has_seam, _)| has_seam);
        let zeros: TileSet = seen.into_iter().flat_map(|(_, zeros)| zeros).collect();
        let mut passed_over: TileSet = lost.runs().map(|run| offsets.of_tiles(&run)).collect();
        // A hole in either layer of the resources would have set the two at odds.
        if flaws.is_empty() {
            passed_over.extend(RESOURCES.map(|layer| offsets.of_layer(layer)));
        }
        let zeros = offsets.long_runs(&zeros.without(&passed_over));
        Self { holes: holes(header, layers, offsets, lost, &zeros), flaws, has_seam }
    }

    pub fn is_empty(&self) -> bool {
        self.flaws.is_empty() && self.holes.is_empty() && !self.has_seam
    }
}

/// Those runs of `zeros` that cut across what is around them, with the verdict of their bytes
/// alone. [`Verdict::Edit`] is for those that only a comparison could tell more of.
pub(super) fn holes(
    header: Option<&Header>,
    layers: &Layers,
    offsets: Offsets,
    lost: &TilesByLayer,
    zeros: &[Range<usize>],
) -> Vec<Spot> {
    let generator = header.and_then(|it| it.raw(keys::GENERATOR));
    let generator = generator.filter(|it| it.len() <= MAX_RECIPE_BYTES);
    let kind = generator.and_then(json::object).and_then(|it| it.string("kind"));
    let is_classic = kind.is_none_or(|kind| kind == Generator::Classic.key());
    let map = Map { layers, offsets, lost, is_classic, has_banks: has_banks(layers) };
    let holes = |runs: &[_]| Vec::from_iter(runs.iter().filter_map(|run| map.hole(run)));
    parallel::map(zeros.chunks(JOB_RUNS), holes).concat()
}

/// Whether a sector that starts among these tiles starts with noise, or with a break in a field.
fn has_seam(layers: &Layers, offsets: Offsets, run: &TileRun) -> bool {
    let (layer, width) = (run.layer, offsets.size.width);
    let first = run.bytes().start + offsets.of_tiles(run).start.wrapping_neg() % SECTOR;
    let mut starts = (first..run.bytes().end).step_by(SECTOR);
    let Some(floats) = layers.floats(layer) else {
        return ANY_BYTE.contains(&layer) && starts.any(|at| is_noise(&layers.bytes(layer)[at..]));
    };
    let row = |from: usize, count| floats[from..][..count].iter().map(|it| f32::from_le_bytes(*it));
    let breaks = |tile: usize, count: usize, step: usize| {
        let [here, next, beyond] = [0, step, 2 * step].map(|back| row(tile - back, count));
        let tiles = here.zip(next).zip(beyond);
        is_most(tiles.filter(|&((a, b), c)| is_break(a, b, c)).count(), count)
    };
    let (count, is_small) = (SEAM_TILES.min(width), floats.len() <= SMALL_MAP_TILES);
    // The float in which a sector starts may be of either side, so it is stepped over.
    let tiles = starts.map(|at| at / size_of::<f32>() + 1);
    let mut tiles = tiles.filter(|&tile| tile >= 2 * width.max(2) && tile + count < floats.len());
    tiles.any(|tile| (is_small || breaks(tile, 1, 2)) && breaks(tile, count, width))
}

/// Whether `here` does not go on from `next` as that does from `beyond`.
fn is_break(here: f32, next: f32, beyond: f32) -> bool {
    let step = (here - next).abs();
    (step > BREAK_HEIGHT) & (step > BREAK_SLOPES * (next - beyond).abs())
}

/// How much more humid a river tile is than the tiles on either side of it.
fn bank(layers: &Layers, tiles: [usize; 3]) -> Option<f32> {
    let humidity = |tile| value(layers, Layer::Humidity, tile).filter(|it| 0.0 < *it && *it < 1.0);
    Some(2.0 * humidity(tiles[1])? - humidity(tiles[0])? - humidity(tiles[2])?)
}

/// Whether a world's rivers are more humid than the land beside them, or there are none to ask.
fn has_banks(layers: &Layers) -> bool {
    let banks = memchr::memmem::find_iter(layers.bytes(Layer::RiverMask), &[0, 1]);
    let banks = banks.filter_map(|at| bank(layers, [at, at + 1, at + 2])).take(BANK_SAMPLES);
    let mut banks = Vec::from_iter(banks);
    banks.sort_by(f32::total_cmp);
    banks.get(banks.len() / LOW_BANK_SHARE).is_none_or(|&usual| usual > BANK)
}

struct Map<'m> {
    layers: &'m Layers<'m>,
    offsets: Offsets,
    lost: &'m TilesByLayer,
    is_classic: bool,
    has_banks: bool,
}

/// The tiles just above and below a run of zeros.
struct Rim {
    tiles: usize,
    not_zero: usize,
    /// Those that should not have a zero beside them.
    cut: usize,
}

impl Map<'_> {
    fn hole(&self, bytes: &Range<usize>) -> Option<Spot> {
        let (offsets, runs) = (self.offsets, || self.offsets.tiles(bytes.clone()));
        let is_sectors = bytes.start.wrapping_neg() % SECTOR <= OWN_ZEROS
            && (bytes.end % SECTOR <= OWN_ZEROS || bytes.end == offsets.end());
        let spot =
            |tiles, verdict| Spot { bytes: bytes.clone(), tiles, code: Code::Zeroed, verdict };
        let rims = || runs().map(|run| (self.rim(&run), run));
        let Some((rim, run)) = rims().find(|(rim, run)| self.cuts_across(run.layer, rim)) else {
            let seldom_zero =
                runs().filter(|it| it.layer.is_float() || it.layer == Layer::Ownership);
            // A deep sea or a large nation 0 has thousands of runs, and one fits the sectors by chance.
            let fades_out = |(rim, run): (Rim, TileRun)| {
                let is_in_nation_0 =
                    run.layer == Layer::Ownership && !is_most(rim.not_zero, rim.tiles);
                rim.cut == 0 && (run.layer.is_float() || is_in_nation_0)
            };
            let is_odd = match seldom_zero.count() {
                0 => false,
                1 => is_sectors && !rims().all(fades_out),
                _ => true,
            };
            return is_odd.then(|| spot(TilesByLayer::default(), Verdict::Edit));
        };
        let is_closed = OPEN_SHARE * (rim.tiles - rim.cut) <= rim.tiles;
        // No author changes only the last bytes of a float.
        let tears_a_float = run.layer.is_float() && bytes.start > offsets.of_tiles(&run).start;
        let is_stepped =
            offsets.size.area_of(run.tiles.clone()).size.tiles() > run.tiles.len() + END_TILES;
        let verdict = match (is_closed, is_sectors, is_stepped) {
            (true, ..) if tears_a_float => Verdict::Damage,
            (true, true, true) => Verdict::Damage,
            (true, _, true) if offsets.size.height >= FEWEST_ROWS => Verdict::Doubt,
            (_, true, _) if rim.cut >= FEWEST_CUTS => Verdict::Doubt,
            _ => Verdict::Edit,
        };
        Some(spot(runs().skip_while(|it| it.layer < run.layer).collect(), verdict))
    }

    /// Whether zeros with this rim cut off enough to be suspect.
    fn cuts_across(&self, layer: Layer, rim: &Rim) -> bool {
        match layer {
            // Every river of a classic world has a bank, so one that ends without it was cut.
            Layer::RiverMask if self.is_classic => rim.cut > 0,
            _ if layer.is_float() => rim.cut >= FEWEST_FLOAT_CUTS.max(rim.not_zero / CUT_SHARE),
            _ => rim.cut >= FEWEST_CUTS.max(rim.not_zero / CUT_SHARE),
        }
    }

    fn rim(&self, run: &TileRun) -> Rim {
        let (Range { start, end }, size) = (run.tiles.clone(), self.layers.size());
        let (bytes, step) = (self.layers.bytes(run.layer), run.layer.tile_bytes());
        let columns = run.tiles.len().min(size.width);
        let above = start.saturating_sub(size.width)..(start + columns).saturating_sub(size.width);
        let below = end - columns + size.width..(end + size.width).min(size.tiles());
        let mut rim = Rim { tiles: above.len() + below.len(), not_zero: 0, cut: 0 };
        for (mut side, inward) in [(above, size.width), (below, size.width.wrapping_neg())] {
            while side.start < side.end {
                side.start += zeros::leading(&bytes[side.start * step..side.end * step]) / step;
                let Some(outside) = side.next() else { break };
                let tiles = [outside.wrapping_add(inward), outside, outside.wrapping_sub(inward)];
                rim.not_zero += 1;
                rim.cut += usize::from(self.is_cut(run, tiles) == Some(true));
            }
        }
        rim
    }

    /// Whether a tile should not be zero, given the two that lead away from it out of the run.
    fn is_cut(&self, run: &TileRun, [inside, outside, beyond]: [usize; 3]) -> Option<bool> {
        let at = |layer: Layer, tile| {
            value(self.layers, layer, tile).filter(|_| !self.lost[layer].has(tile))
        };
        // Damage hits one layer at a place, so a step in the ground there is an author's.
        let is_on_a_step = || {
            let [here, next, beyond] = [inside, outside, beyond].map(|it| at(Layer::Elevation, it));
            Some(is_break(here?, next?, beyond?))
        };
        Some(match run.layer {
            Layer::Elevation | Layer::Temperature | Layer::Humidity => {
                is_break(0.0, at(run.layer, outside)?, at(run.layer, beyond)?)
                    && (run.layer == Layer::Elevation || is_on_a_step() != Some(true))
            }
            // Deep ocean lies below every other biome.
            Layer::BiomeIds => at(Layer::Elevation, inside)? > at(Layer::Elevation, outside)?,
            Layer::RiverMask => {
                self.has_banks
                    && bank(self.layers, [inside, outside, inside])? < BANK
                    && is_on_a_step() != Some(true)
            }
            Layer::ResourceType => at(Layer::ResourceDensity, inside)? > 0.0,
            Layer::ResourceDensity => at(Layer::ResourceType, inside)? > 0.0,
            // Nation 0 holds no sea, and no slit one row high through the land of others.
            Layer::Ownership => {
                let is_sea =
                    |tile| Some(at(Layer::BiomeIds, tile)? <= f32::from(Biome::Ocean as u8));
                let opposite = (2 * inside).wrapping_sub(outside);
                let is_slit = run.tiles.len() >= zeros::SHORTEST_RUN
                    && at(run.layer, opposite) > Some(0.0)
                    && [outside, opposite].map(is_sea) != [Some(true); 2];
                is_slit || is_sea(inside)?
            }
        })
    }
}
