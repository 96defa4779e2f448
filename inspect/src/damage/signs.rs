//! Cheap signs of damage in a payload. They say when to compare with the seed, and they stand in
//! for that comparison where none can be made.

use std::ops::Range;

use sov_savefmt::json::{self, Document};
use sov_savefmt::limits::MAX_RECIPE_BYTES;
use sov_savefmt::{Biome, Code, Layer, Layers, TileRun, TileSet, TilesByLayer, keys, parallel};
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

/// Runs of zeros that cut across what is around them, with the verdict of their bytes alone.
/// [`Verdict::Edit`] is for those that only a comparison could tell more of.
pub(super) fn holes(
    header: &Document,
    layers: &Layers,
    offsets: Offsets,
    lost: &TilesByLayer,
    flaws: Option<&Flaws>,
) -> Vec<Spot> {
    let generator = header
        .raw(keys::GENERATOR)
        .filter(|it| it.len() <= MAX_RECIPE_BYTES)
        .and_then(json::object);
    let is_classic = generator
        .and_then(|it| it.string("kind"))
        .is_none_or(|kind| kind == Generator::Classic.key());
    let map = Map { layers, lost, bank: usual_bank(layers) };
    let hole = |bytes: &Range<usize>| {
        let cuts = |run: TileRun| (map.cuts(&run), run);
        let is_cut = |((cuts, borders, _), run): &((usize, usize, usize), TileRun)| match run.layer
        {
            // Every river of a classic world has a bank, so one that ends without it was cut.
            Layer::RiverMask if is_classic => *cuts > 0,
            layer if layer.is_float() => *cuts >= FEWEST_FLOAT_CUTS.max(borders / CUT_SHARE),
            _ => *cuts >= FEWEST_CUTS.max(borders / CUT_SHARE),
        };
        let is_sectors = bytes.start.wrapping_neg() % SECTOR <= OWN_ZEROS
            && (bytes.end % SECTOR <= OWN_ZEROS || bytes.end == offsets.end());
        let spot =
            |tiles, verdict| Spot { bytes: bytes.clone(), tiles, code: Code::Zeroed, verdict };
        let Some(((cuts, _, neighbours), run)) =
            offsets.tiles(bytes.clone()).map(cuts).find(is_cut)
        else {
            let is_seldom_zero = |it: &TileRun| it.layer.is_float() || it.layer == Layer::Ownership;
            let layers = offsets.tiles(bytes.clone()).filter(is_seldom_zero).count();
            // A deep sea or a large nation 0 has thousands of runs, and one fits the sectors by chance.
            let fades_out = |it: TileRun| {
                let (cuts, borders, neighbours) = map.cuts(&it);
                let is_in_nation_0 = it.layer == Layer::Ownership && !is_most(borders, neighbours);
                cuts == 0 && (it.layer.is_float() || is_in_nation_0)
            };
            let is_telling = is_sectors && !offsets.tiles(bytes.clone()).all(fades_out);
            return (layers > usize::from(!is_telling))
                .then(|| spot(TilesByLayer::default(), Verdict::Edit));
        };
        let is_closed = OPEN_SHARE * (neighbours - cuts) <= neighbours;
        // No author changes only the last bytes of a float.
        let tears_a_float = run.layer.is_float() && bytes.start > offsets.of_tiles(&run).start;
        let is_stepped =
            offsets.size.area_of(run.tiles.clone()).size.tiles() > run.tiles.len() + END_TILES;
        let verdict = match (is_closed, is_sectors, is_stepped) {
            (true, ..) if tears_a_float => Verdict::Damage,
            (true, true, true) => Verdict::Damage,
            (true, _, true) if offsets.size.height >= FEWEST_ROWS => Verdict::Doubt,
            (_, true, _) if cuts >= FEWEST_CUTS => Verdict::Doubt,
            _ => Verdict::Edit,
        };
        Some(spot(
            offsets.tiles(bytes.clone()).skip_while(|it| it.layer < run.layer).collect(),
            verdict,
        ))
    };
    // The check of the values has seen where floats are zero, and that the resources agree.
    let among = TilesByLayer::from_fn(|layer| match (flaws.filter(|it| it.is_empty()), layer) {
        (Some(_), Layer::ResourceType | Layer::ResourceDensity) => TileSet::default(),
        (Some(flaws), _) if layer.is_float() => flaws.around_zeros[layer].without(&lost[layer]),
        _ => lost[layer].complement(offsets.size),
    });
    let runs = offsets.zero_runs(layers, &among);
    parallel::map(runs.chunks(JOB_RUNS), |runs| Vec::from_iter(runs.iter().filter_map(hole)))
        .concat()
}

/// Whether a layer breaks at the start of a sector, as where a foreign block begins or ends.
pub(super) fn has_seam(layers: &Layers, offsets: Offsets) -> bool {
    let width = offsets.size.width;
    let has_seam = |layer: Layer| {
        let floats = layers.floats(layer).unwrap_or_default();
        let row =
            |from: usize, length| floats[from..][..length].iter().map(|it| f32::from_le_bytes(*it));
        let breaks = |tile: usize, length: usize, step: usize| {
            let [here, next, beyond] = [0, step, 2 * step].map(|back| row(tile - back, length));
            let tiles = here.zip(next).zip(beyond);
            is_most(tiles.filter(|&((a, b), c)| is_break(a, b, c)).count(), length)
        };
        // The float in which a sector starts may be of either side, so it is stepped over.
        let first = offsets.of_layer(layer).start.wrapping_neg() % SECTOR / 4 + 1;
        let (length, is_small) = (SEAM_TILES.min(width), floats.len() <= SMALL_MAP_TILES);
        let starts = (first..floats.len().saturating_sub(length)).step_by(SECTOR / 4);
        let mut starts = starts.filter(|&tile| tile >= 2 * width.max(2));
        starts.any(|tile| (is_small || breaks(tile, 1, 2)) && breaks(tile, length, width))
    };
    let has_noise = |layer: Layer| {
        let (bytes, start) = (layers.bytes(layer), offsets.of_layer(layer).start);
        bytes.get(start.wrapping_neg() % SECTOR..).unwrap_or_default().chunks(SECTOR).any(is_noise)
    };
    parallel::map(Layer::ALL.into_iter().filter(|layer| layer.is_float()), has_seam).contains(&true)
        || ANY_BYTE.into_iter().any(has_noise)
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

fn usual_bank(layers: &Layers) -> f32 {
    let banks = memchr::memmem::find_iter(layers.bytes(Layer::RiverMask), &[0, 1]);
    let banks = banks.filter_map(|at| bank(layers, [at, at + 1, at + 2])).take(BANK_SAMPLES);
    let mut banks = Vec::from_iter(banks);
    banks.sort_by(f32::total_cmp);
    banks.get(banks.len() / LOW_BANK_SHARE).copied().unwrap_or(1.0)
}

struct Map<'m> {
    layers: &'m Layers<'m>,
    lost: &'m TilesByLayer,
    /// The usual [`bank`] of this world's rivers.
    bank: f32,
}

impl Map<'_> {
    /// Of the tiles just above and below a run of zeros: how many it cuts off, how many are not
    /// zero, and how many there are.
    fn cuts(&self, run: &TileRun) -> (usize, usize, usize) {
        let (Range { start, end }, size) = (run.tiles.clone(), self.layers.size());
        let (bytes, step) = (self.layers.bytes(run.layer), run.layer.tile_bytes());
        let columns = run.tiles.len().min(size.width);
        let above = start.saturating_sub(size.width)..(start + columns).saturating_sub(size.width);
        let below = end - columns + size.width..(end + size.width).min(size.tiles());
        let (mut cuts, mut borders, neighbours) = (0, 0, above.len() + below.len());
        for (mut side, inward) in [(above, size.width), (below, size.width.wrapping_neg())] {
            while side.start < side.end {
                side.start += zeros::leading(&bytes[side.start * step..side.end * step]) / step;
                let Some(outside) = side.next() else { break };
                let tiles = [outside.wrapping_add(inward), outside, outside.wrapping_sub(inward)];
                borders += 1;
                cuts += usize::from(self.is_cut(run, tiles) == Some(true));
            }
        }
        (cuts, borders, neighbours)
    }

    /// Whether a tile should not be zero, given the two that lead away from it out of the run.
    fn is_cut(&self, run: &TileRun, [inside, outside, beyond]: [usize; 3]) -> Option<bool> {
        let at = |layer: Layer, tile| {
            value(self.layers, layer, tile).filter(|_| !self.lost[layer].has(tile))
        };
        Some(match run.layer {
            Layer::Elevation | Layer::Temperature | Layer::Humidity => {
                is_break(0.0, at(run.layer, outside)?, at(run.layer, beyond)?)
            }
            // Deep ocean lies below every other biome.
            Layer::BiomeIds => at(Layer::Elevation, inside)? > at(Layer::Elevation, outside)?,
            Layer::RiverMask => {
                self.bank > BANK && bank(self.layers, [inside, outside, inside])? < BANK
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
