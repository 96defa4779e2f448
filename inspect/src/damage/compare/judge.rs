//! Telling damage from edits. Damage follows the file, and an edit is a shape on the map. Where
//! both readings fit, the verdict is a doubt.

use std::ops::Range;

use sov_savefmt::{Code, Layer, Layers, TileRun, TileSet, TilesByLayer};

use super::outline::{FEWEST_TILES, Outline};
use super::runs::{CHANCE_TILES, Run, Sides, unbroken};
use crate::damage::payload::{ANY_BYTE, SECTOR, bits_between, is_most, is_noise, stored, value};
use crate::damage::remains::MOST_VALID_BY_CHANCE;
use crate::damage::spot::{Spot, Verdict, tiles_of};

/// A change with no other within this many rows and columns stands alone.
const ALONE: usize = 4;
/// So many invalid values are more than a flipped bit leaves.
const FEWEST_INVALID: usize = 2;
/// A stroke's upper edge steps up at most this many tiles before its lower edge does.
const WIDEST_BRUSH: usize = 16;

pub(super) struct Judge<'j> {
    pub sides: Sides<'j>,
    /// Whether the sea level has changed, which changes the ground of the whole map.
    pub has_new_sea: bool,
}

impl Judge<'_> {
    /// The differences that are damage or may be.
    pub fn spots(&self) -> Vec<Spot> {
        let (Sides { save, differing, .. }, runs) = (&self.sides, self.sides.runs());
        let blocks = runs.iter().filter(|run| run.aligned_ends == 2);
        let blocks = TilesByLayer::from_iter(blocks.flat_map(|run| run.tiles.runs()));
        // Two blocks can land one above the other, which does not make them a shape.
        let beside = TilesByLayer::from_fn(|layer| match self.rows_are_sectors(layer) {
            true => differing[layer].clone(),
            false => differing[layer].without(&blocks[layer]),
        });
        let near_bad_values = TilesByLayer::from_fn(|layer| widened(&save.flaws.bad[layer]));
        let (mut spots, is_swapped) = (self.around_bad_values(), self.sides.swaps());
        // An edit of one field changes the later layers in the same place.
        let mut reshaped = TileSet::from(0..if self.has_new_sea { save.size().tiles() } else { 0 });
        for layer in Layer::ALL {
            let at_odds = save.flaws.at_odds(layer);
            // A row or two of a large shape fit the sectors by chance.
            let may_be_stacked = self.rows_are_sectors(layer)
                && is_most(blocks[layer].count(), differing[layer].count());
            for (index, run) in runs.iter().filter(|run| run.layer == layer).enumerate() {
                let tiles = &run.tiles[layer];
                let is_at_odds = tiles.meets(&at_odds);
                let is_reshaped = is_most(tiles.intersection(&reshaped).count(), tiles.count());
                let alike = Layer::ALL.into_iter().filter(|it| it.is_float() == layer.is_float());
                let follows_an_edit = is_reshaped && !is_at_odds && run.aligned_ends < 2;
                let outline = match follows_an_edit || self.is_whole_fields(run) {
                    true => None,
                    false => alike.filter_map(|it| self.sides.outline(run, it, &beside)).max(),
                };
                let outline = outline.unwrap_or(Outline::PartOfAShape);
                let follows_damage =
                    save.header_end_is_lost && run.reach.start == save.offsets.start;
                let verdict = Verdict::of(is_swapped(run), follows_damage)
                    .min(self.verdict_across_layers(run))
                    .min(self.verdict(run, outline, is_at_odds, may_be_stacked));
                // Ruling out a tear reads whole layers of ids, so only their first run is tried.
                if (layer.is_float() || index == 0) && self.is_a_tear(run, verdict) {
                    let rest = save.offsets.sectors(run.core.start..save.offsets.end());
                    spots.retain(|spot| spot.bytes.start < rest.start);
                    spots.push(Spot::new(save.offsets, rest, Code::TornWrite, Verdict::Damage));
                    return spots;
                }
                spots.extend(self.spot(run, verdict, &near_bad_values));
            }
            if layer.is_float() {
                let spotted = tiles_of(&spots, |_| true);
                reshaped = reshaped.union(&differing[layer].without(&spotted[layer]));
            }
        }
        spots.extend(self.moved_blocks(&tiles_of(&spots, |_| true)));
        spots.extend(self.noise(&tiles_of(&spots, |_| true)));
        // A foreign block may be zeros in parts.
        let foreign = tiles_of(&spots, |it| it.is_damage() && it.code != Code::Zeroed);
        spots.retain(|it| it.code != Code::Zeroed || !it.tiles.without(&foreign).is_empty());
        spots
    }

    /// The verdict on a run, which may be at odds with another layer, or among stacked sectors.
    fn verdict(
        &self,
        run: &Run,
        outline: Outline,
        is_at_odds: bool,
        may_be_stacked: bool,
    ) -> Verdict {
        let bad_ids = run.tiles.intersection(&self.sides.save.flaws.bad);
        let bad_ids = bad_ids.runs().filter(|it| !it.layer.is_float()).flat_map(|it| it.tiles);
        let is_stepped = outline == Outline::Stepped;
        let is_blank = run.is_zeros || self.only_value(run) == Some(&[0xFF]);
        if bad_ids.count() >= FEWEST_TILES {
            Verdict::Damage
        } else if outline == Outline::PartOfAShape {
            Verdict::of(false, run.aligned_ends == 2 && may_be_stacked)
        } else if is_blank && is_stepped && run.aligned_ends > 0 {
            Verdict::Damage
        } else if run.is_zeros {
            self.verdict_on_zeros(run, is_stepped, is_at_odds)
        } else {
            self.verdict_on_values(run, is_stepped, is_at_odds)
        }
    }

    fn verdict_on_zeros(&self, run: &Run, is_stepped: bool, is_at_odds: bool) -> Verdict {
        // Play leaves the layers in agreement, and takes a resource out of both of its own.
        let is_like_play = run.layer.changes_in_play() && !is_at_odds;
        let is_mined = is_like_play && run.layer != Layer::Ownership;
        let is_drawn = self.may_be_strokes(run) || self.is_among_changes(run);
        let is_telling = is_stepped && !is_like_play && !is_drawn;
        let is_moved_hole = run.layer.is_float() && run.is_sector_long() && !self.is_a_band(run);
        let fits =
            run.sectors.is_some() || is_stepped || !run.is_dense() && run.reach.len() >= SECTOR;
        Verdict::of(is_telling || self.tears_a_float(run), fits && !is_mined || is_moved_hole)
    }

    fn verdict_on_values(&self, run: &Run, is_stepped: bool, is_at_odds: bool) -> Verdict {
        let (layer, count, ends) = (run.layer, run.tiles.count(), run.aligned_ends);
        // One value can be painted in a line, and conquered in any outline.
        let is_one_value = self.only_value(run).is_some();
        let is_paint = is_one_value && (!is_stepped || layer.changes_in_play());
        let is_varied_block = run.is_dense() && is_stepped && !is_one_value;
        let is_telling = layer.is_float() || ends == 2 || ends == 1 && is_varied_block;
        let is_large = count >= FEWEST_TILES;
        let is_terrain =
            !layer.changes_in_play() && (is_large || count > 1 && (!is_paint || is_at_odds));
        Verdict::of(
            is_telling && !is_paint && !self.is_a_band(run),
            is_terrain || is_large && ends > 0,
        )
    }

    fn spot(&self, run: &Run, verdict: Verdict, near_bad_values: &TilesByLayer) -> Option<Spot> {
        let bytes = run.sectors.clone().unwrap_or(run.core.clone());
        // Its first sector may start in an earlier layer, where nothing differs.
        let tiles = self.sides.save.offsets.tiles(bytes.clone()).filter(|it| it.layer >= run.layer);
        let (code, bytes) = match verdict {
            Verdict::Edit => return None,
            _ if run.is_zeros => (Code::Zeroed, run.reach.clone()),
            Verdict::Damage if run.tiles.without(near_bad_values).is_empty() => {
                (Code::BadValue, bytes)
            }
            _ => (Code::Overwritten, bytes),
        };
        Some(Spot { bytes, tiles: tiles.collect(), code, verdict })
    }

    /// Whether all is foreign from the start of a run to the end of the file.
    fn is_a_tear(&self, run: &Run, verdict: Verdict) -> bool {
        let (Sides { save, differing, .. }, from) = (&self.sides, run.reach.start);
        let is_foreign = |layer: Layer| {
            let bytes = save.offsets.of_layer(layer);
            !self.sides.has_true_bytes(bytes.start.max(from)..bytes.end.max(from))
        };
        // Play can change its layers all over, but leaves no invalid value in them.
        let invalid = || save.offsets.among(&save.flaws.bad, from..save.offsets.end()).count();
        let is_no_play = run.layer.is_float()
            || !run.layer.changes_in_play() && verdict != Verdict::Edit
            || run.layer != Layer::Ownership && invalid() >= FEWEST_INVALID;
        is_no_play
            && !self.has_new_sea
            && !run.is_zeros
            && !differing[Layer::Ownership].is_empty()
            && Layer::ALL.into_iter().all(is_foreign)
    }

    /// Short stretches of differences that hold an invalid value, or run on from a damaged header.
    /// Random bytes are valid here and there. A longer stretch is an edit that they hit.
    fn around_bad_values(&self) -> Vec<Spot> {
        let Sides { save, differing, .. } = self.sides;
        let mut known = save.flaws.bad.clone();
        let first_sector = save.offsets.sectors(save.offsets.start..save.offsets.start + 1);
        known.extend(save.offsets.tiles(first_sector).filter(|_| save.header_end_is_lost));
        let mut found = Vec::new();
        for layer in Layer::ALL.into_iter().filter(|&layer| !known[layer].is_empty()) {
            let near = widened(&known[layer]);
            for tiles in unbroken(&differing[layer]) {
                let set = TileSet::from(tiles.clone());
                if set.without(&near).is_empty() && set.meets(&known[layer]) {
                    found.push(TileRun { layer, tiles });
                }
            }
        }
        Vec::from_iter(Spot::of(save.offsets, found.into_iter().collect(), Code::BadValue))
    }

    /// Doubts about the runs, not `known` yet, that would be damage if they lay on the sectors.
    /// Writing a save again with a longer or shorter header moves a foreign block off them.
    fn moved_blocks(&self, known: &TilesByLayer) -> Vec<Spot> {
        let Sides { save, differing, .. } = self.sides;
        let spot = |run: Run| {
            let outline = self.sides.outline(&run, run.layer, differing)?;
            let run = Run { aligned_ends: 2, ..run };
            let is_block = run.tiles.intersection(&save.flaws.bad).is_empty()
                && !self.is_whole_fields(&run)
                && self.verdict(&run, outline, false, false) == Verdict::Damage;
            is_block.then(|| Spot::new(save.offsets, run.reach, Code::Overwritten, Verdict::Doubt))
        };
        self.sides.runs_of_sector_length(&differing.without(known)).filter_map(spot).collect()
    }

    /// Doubts about the sectors of noise that are not `known` yet. Play around them can hide their
    /// outline, and an author can paint noise too.
    fn noise(&self, known: &TilesByLayer) -> Vec<Spot> {
        let Sides { save, theirs, differing } = self.sides;
        let has_noise = |layers: &Layers, sector: &Range<usize>| {
            let mut parts = save.offsets.in_layers(sector.clone());
            parts.any(|(it, bytes)| ANY_BYTE.contains(&it) && is_noise(&layers.bytes(it)[bytes]))
        };
        let sectors = self.sides.sectors_of(&differing.without(known));
        let noisy = sectors.filter(|it| has_noise(&save.layers, it) && !has_noise(theirs, it));
        let spot = |it: &Range<usize>| {
            Spot::new(save.offsets, it.clone(), Code::Overwritten, Verdict::Doubt)
        };
        noisy.collect::<TileSet>().iter().map(spot).collect()
    }

    /// Whether all the `changes` may be more of the `spots` beside them. Foreign ids keep some true
    /// borders by chance, which hides where their block ends.
    pub fn adjoin(&self, changes: &TilesByLayer, spots: &TilesByLayer) -> bool {
        let (save, offsets) = (self.sides.save, self.sides.save.offsets);
        // Play leaves the layers in agreement.
        let may_be_foreign = |layer: Layer| {
            !layer.is_float()
                && (!layer.changes_in_play() || changes[layer].meets(&save.flaws.at_odds(layer)))
        };
        let has_a_spot = |stretch: Range<usize>| !offsets.among(spots, stretch).is_empty();
        Layer::ALL.into_iter().all(|layer| changes[layer].is_empty() || may_be_foreign(layer))
            && self.sides.stretches(|_| true).into_iter().all(has_a_spot)
    }

    /// Whether a run of valid values leaves nothing true of the fields that it touches, as another
    /// climate does. Zeros at the poles and the ids that follow can make its ends look like a block's.
    fn is_whole_fields(&self, run: &Run) -> bool {
        let save = self.sides.save;
        let mut fields =
            Layer::ALL.into_iter().filter(|&it| it.is_float() && !run.tiles[it].is_empty());
        run.layer.is_float()
            && !run.is_zeros
            && is_most(run.core.len(), run.layer.byte_len(save.size()))
            && run.tiles.intersection(&save.flaws.bad).is_empty()
            && !fields.any(|it| self.sides.has_true_bytes(save.offsets.of_layer(it)))
    }

    /// Whether a run is whole rows of valid values, which an author may have changed in any way.
    fn is_a_band(&self, run: &Run) -> bool {
        let (save, last) = (self.sides.save, run.tiles.runs().last());
        let ends = [run.tiles[run.layer][0].start, last.map_or(0, |it| it.tiles.end)];
        ends.iter().all(|end| end.is_multiple_of(save.size().width))
            && run.tiles.intersection(&save.flaws.bad).is_empty()
    }

    /// The verdict on zeros that run on from one layer into the next as far as a sector or the
    /// file goes. An author may clear whole layers of ids, though.
    fn verdict_across_layers(&self, run: &Run) -> Verdict {
        let (offsets, is_float) = (self.sides.save.offsets, run.layer.is_float());
        let layer = offsets.of_layer(run.layer);
        let crosses = run.is_zeros
            && run.core.end > layer.end
            && (run.reach.end == offsets.end() || is_float && run.sectors.is_some());
        Verdict::of(crosses && (is_float || run.reach.start > layer.start), crosses)
    }

    /// Whether zeros start or end in the middle of a float that is otherwise intact.
    fn tears_a_float(&self, run: &Run) -> bool {
        let (offsets, Range { start, end }) = (self.sides.save.offsets, run.reach.clone());
        let margin = CHANCE_TILES * size_of::<f32>();
        let is_torn = |edge: usize, mut outside: Range<usize>| {
            let mut tile = offsets.tiles(edge..edge + 1).map(|tile| offsets.of_tiles(&tile));
            tile.any(|it| outside.contains(&it.start) || outside.contains(&(it.end - 1)))
                && !outside.any(|at| self.sides.differs(at))
        };
        run.core.len() >= FEWEST_TILES
            && (is_torn(run.core.start, start - margin..start)
                || is_torn(run.core.end - 1, end..end + margin))
    }

    /// Whether zeros that no sectors explain may be strokes: two that meet across the map's edge,
    /// or one that steps up a row on its way across.
    fn may_be_strokes(&self, run: &Run) -> bool {
        let (offsets, Range { start, end }) = (self.sides.save.offsets, run.reach.clone());
        let tile = run.layer.tile_bytes();
        let row = offsets.size.width * tile;
        let is_at_the_edge =
            |at: usize| at.abs_diff(offsets.of_layer(run.layer).start).is_multiple_of(row);
        // Ids have so many zeros of their own that a short stroke often fills a sector with them.
        let fits_by_chance =
            !run.layer.is_float() && run.aligned_ends == 0 && run.core.len() < SECTOR;
        (run.sectors.is_none() || fits_by_chance)
            && end < offsets.end()
            && (run.core.len() < SECTOR
                || [start, end].into_iter().any(is_at_the_edge)
                || (end - start) % row <= WIDEST_BRUSH * tile)
    }

    /// Whether the rows beside some zeros have changes that may be of the same drawing. Other
    /// values are not, if the zeros are as long as a hole that has since been moved.
    fn is_among_changes(&self, run: &Run) -> bool {
        let Sides { save, differing, .. } = self.sides;
        // A thin sloping line touches its next piece only at a corner.
        let margin = (save.size().width + 1) * run.layer.tile_bytes();
        let rows = run.core.start.saturating_sub(margin)..run.core.end + margin;
        let beside = save.offsets.among(differing, rows)[run.layer].without(&run.tiles[run.layer]);
        let is_zero = |tile| value(&save.layers, run.layer, tile) == Some(0.0);
        beside.tiles().any(|tile| is_zero(tile) || !run.is_sector_long())
    }

    /// Whether a row is as long as some whole sectors, so that a rectangle can be whole sectors too.
    fn rows_are_sectors(&self, layer: Layer) -> bool {
        (self.sides.save.size().width * layer.tile_bytes()).is_multiple_of(SECTOR)
    }

    /// The value of a run's differences, if they all have the same.
    fn only_value(&self, run: &Run) -> Option<&[u8]> {
        let layers = &self.sides.save.layers;
        let mut values = run
            .tiles
            .runs()
            .flat_map(|it| it.tiles.map(move |tile| stored(layers, it.layer, tile)));
        values.next().filter(|&first| values.all(|value| value == first))
    }

    /// In each layer, the `edits` that stand alone, if every one is a single bit off. An edit of
    /// the terrain changes ids here and there along its rim, and those do not stand alone.
    pub fn flipped_bits(&self, edits: &TilesByLayer) -> TilesByLayer {
        let (Sides { save, theirs, .. }, width) = (&self.sides, self.sides.save.size().width);
        TilesByLayer::from_fn(|layer| {
            let goes_with_it = |&other: &Layer| {
                other == layer
                    || !other.changes_in_play()
                    || layer.changes_in_play() && ![layer, other].contains(&Layer::Ownership)
            };
            let is_alone = |&tile: &usize| {
                let rows =
                    (0..=2 * ALONE).filter_map(|y| (tile + y * width).checked_sub(ALONE * width));
                let around: TileSet =
                    rows.map(|at| at.saturating_sub(ALONE)..at + ALONE + 1).collect();
                let layers = Layer::ALL.into_iter().filter(goes_with_it);
                layers.map(|it| around.intersection(&edits[it]).count()).sum::<usize>() == 1
            };
            let is_one_bit = |tile| {
                bits_between(stored(&save.layers, layer, tile), stored(theirs, layer, tile)) == 1
            };
            let single = edits[layer].iter().filter(|run| run.len() == 1).map(|run| run.start);
            let lone = single.filter(is_alone).map(|it| is_one_bit(it).then_some(it..it + 1));
            lone.collect::<Option<_>>().unwrap_or_default()
        })
    }
}

/// `tiles`, and those near enough to be of the same random bytes.
fn widened(tiles: &TileSet) -> TileSet {
    tiles
        .iter()
        .map(|it| it.start.saturating_sub(MOST_VALID_BY_CHANCE)..it.end + MOST_VALID_BY_CHANCE)
        .collect()
}
