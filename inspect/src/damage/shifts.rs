//! Bytes that were inserted into a version 1 payload or dropped from it, found against a guide.

use std::ops::Range;

use memchr::memmem;
use sov_savefmt::{Code, Finding, Layer, Layers, Result, TileRun, TilesByLayer, memory};

use super::payload::{Offsets, SECTOR};
use crate::support::wording::counted;

/// How many places of the guide are looked for in the file, and how many bytes each.
const PROBES: usize = 4096;
const PROBE_BYTES: usize = 32;
/// A probe with fewer different bytes than this could match in many places.
const FEWEST_VALUES: usize = 16;
/// How far from its last known place a probe is looked for, apart from where the file's end puts it.
const REACH: usize = 1 << 16;
/// Past the last probe, a shift must bring this many borders between values into line.
const FEWEST_BORDERS: isize = 4;
/// Each border that is in line without the shift counts so many times against it.
const UNMOVED_BORDER_WEIGHT: isize = 2;

/// Layers of the same world, to place bytes by.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'g> {
    pub layers: &'g Layers<'g>,
    /// Whether they should hold the save's play too, as a backup's may and the seed's do not.
    pub has_play: bool,
}

/// Offsets of the guide that the file holds `by` bytes further on.
#[derive(Clone)]
struct Stretch {
    known: Range<usize>,
    by: isize,
}

/// A place at which bytes were inserted or dropped.
pub(super) struct Shift {
    pub cause: Finding,
    pub lost: TilesByLayer,
    /// The tile at the place, if edits nearby leave that in doubt.
    pub guessed: Option<TileRun>,
    /// The place, if a sector starts there.
    pub possible_tear: Option<usize>,
}

struct Aligner<'a> {
    file: &'a [u8],
    guide: Guide<'a>,
    offsets: Offsets,
}

/// Whether the payload of `file` is out of line with `guide`.
pub(super) fn are_in(file: &[u8], guide: Guide) -> Result<bool> {
    Aligner::of(file, guide).map_or(Ok(false), |aligner| Ok(aligner.stretches()?.len() > 1))
}

/// `file` with its payload in line with `guide`, if it was out of line.
pub(super) fn undo(file: &[u8], guide: Guide) -> Result<Option<(Vec<u8>, Vec<Shift>)>> {
    let Some(aligner) = Aligner::of(file, guide) else { return Ok(None) };
    let stretches = aligner.stretches()?;
    if stretches.len() < 2 {
        return Ok(None);
    }
    let (mut shifts, mut from) = (Vec::new(), 0);
    let aligned = memory::collect(|out| {
        for [before, after] in stretches.array_windows() {
            let (places, _) = aligner.best_places(before, after)?;
            let cut = places.start.saturating_add_signed(before.by).clamp(from, file.len());
            out.write_all(&file[from..cut])?;
            out.write_all(&memory::zeroed(dropped(before, after))?)?;
            from = file.len().min(cut + (after.by - before.by).max(0).unsigned_abs());
            shifts.push(aligner.shift(places, before, after)?);
        }
        Ok(out.write_all(&file[from..])?)
    })?;
    Ok(Some((aligned, shifts)))
}

fn dropped(before: &Stretch, after: &Stretch) -> usize {
    (before.by - after.by).max(0).unsigned_abs()
}

impl<'a> Aligner<'a> {
    /// Only a version 1 file of the wrong length can have been shifted.
    fn of(file: &'a [u8], guide: Guide<'a>) -> Option<Self> {
        let offsets = Offsets::of_file(file).filter(|it| it.size == guide.layers.size())?;
        (offsets.end() != file.len()).then_some(Self { file, guide, offsets })
    }

    fn byte(&self, at: usize, by: isize) -> Option<&u8> {
        self.file.get(at.checked_add_signed(by)?)
    }

    /// The stretches that the file holds at different distances from their places, in order.
    fn stretches(&self) -> Result<Vec<Stretch>> {
        let (start, end) = (self.offsets.start, self.offsets.end());
        let at_the_end = self.file.len() as isize - end as isize;
        let mut found = vec![Stretch { known: start..start, by: 0 }];
        for at in (start..end).step_by(((end - start) / PROBES).max(PROBE_BYTES)) {
            let probe = self.offsets.copy(self.guide.layers, at..at + PROBE_BYTES)?;
            let mut values = probe.clone();
            values.sort_unstable();
            values.dedup();
            let last = found[found.len() - 1].by;
            let Some(by) = (values.len() >= FEWEST_VALUES)
                .then(|| self.find(&probe, at, [last, at_the_end]))
                .flatten()
            else {
                continue;
            };
            // What lies between two stretches at one distance was overwritten, and not shifted.
            match found.iter().position(|stretch| stretch.by == by) {
                Some(same) => {
                    found.truncate(same + 1);
                    found[same].known.end = at + PROBE_BYTES;
                }
                None => found.push(Stretch { known: at..at + PROBE_BYTES, by }),
            }
        }
        // The last layers have no probes, so only the file's length suggests a shift in them.
        let (last, tail) = (&found[found.len() - 1], Stretch { known: end..end, by: at_the_end });
        if last.known.end > start && last.by != tail.by && self.best_places(last, &tail)?.1 {
            found.push(tail);
        }
        Ok(found)
    }

    /// How far from `at` the file holds `probe`, trying the `likely` distances first.
    fn find(&self, probe: &[u8], at: usize, likely: [isize; 2]) -> Option<isize> {
        let holds =
            |by: &isize| (at..).zip(probe).all(|(at, byte)| self.byte(at, *by) == Some(byte));
        likely.into_iter().find(holds).or_else(|| {
            let middle = at.checked_add_signed(likely[0])?;
            let from = middle.saturating_sub(REACH).max(self.offsets.start);
            let near = self.file.get(from..self.file.len().min(middle + REACH))?;
            Some((from + memmem::find(near, probe)?) as isize - at as isize)
        })
    }

    /// The first and last place between two stretches at which a shift leaves the most bytes in
    /// line, and whether the bytes there show a shift by themselves.
    fn best_places(&self, before: &Stretch, after: &Stretch) -> Result<(Range<usize>, bool)> {
        let (first, gap) = (before.known.end, dropped(before, after));
        let last = after.known.start.saturating_sub(gap).max(first);
        let copy = |skip: usize| self.offsets.copy(self.guide.layers, first + skip..last + skip);
        let (unmoved, moved) = (copy(0)?, copy(gap)?);
        // Whether a byte is in line, and whether a border between two values before it is too.
        let agrees = |expected: &[u8], index: usize, at: usize, by: isize| {
            let holds = |back: usize| self.byte(at - back, by) == expected.get(index - back);
            let is_border =
                holds(0) && index > 0 && expected[index - 1] != expected[index] && holds(1);
            [holds(0), is_border].map(isize::from)
        };
        let (mut gain, mut borders, mut misses) = (0, 0, 0);
        let (mut places, mut best) = (last..last, [0; 3]);
        for index in (0..moved.len()).rev() {
            let at = first + index;
            let [stays, stays_border] = agrees(&unmoved, index, at, before.by);
            let [moves, moves_border] = agrees(&moved, index, at + gap, after.by);
            gain += moves - stays;
            borders += moves_border - UNMOVED_BORDER_WEIGHT * stays_border;
            misses += 1 - moves;
            if gain > best[0] {
                (places, best) = (at..at, [gain, borders, misses]);
            } else if gain == best[0] {
                (places.start, best[1]) = (at, best[1].max(borders));
            }
        }
        let [gain, borders, misses] = best;
        Ok((places, borders >= FEWEST_BORDERS || self.guide.has_play && gain > 0 && misses == 0))
    }

    fn shift(&self, places: Range<usize>, before: &Stretch, after: &Stretch) -> Result<Shift> {
        let (at, gap, offsets) = (places.start, dropped(before, after), self.offsets);
        let tile = offsets.tiles(at.min(offsets.end() - 1)..at + 1).next();
        let TileRun { layer, tiles } =
            tile.clone().unwrap_or(TileRun { layer: Layer::Elevation, tiles: 0..1 });
        let row = offsets.size.width * layer.tile_bytes();
        let holds = |bytes: Range<usize>, by| -> Result<bool> {
            let expected = offsets.copy(self.guide.layers, bytes.clone())?;
            Ok(bytes.zip(&expected).all(|(at, byte)| self.byte(at, by) == Some(byte)))
        };
        let is_exact = holds(at.saturating_sub(row).max(offsets.start)..at, before.by)?
            && holds(at + gap..places.end + gap + row, after.by)?;

        let [first, last] = [at, places.end].map(|at| at.saturating_add_signed(before.by));
        let count = before.by.abs_diff(after.by);
        let what = if gap > 0 { "dropped" } else { "inserted" };
        let message =
            format!("{} {what} here, which moved all that follows", counted(count, "byte"));
        let finding = Finding::new(Code::Shifted, message).at_bytes(first..last + count - gap);
        Ok(Shift {
            cause: finding.at_tiles(layer, offsets.size.area_of(tiles)).counting(count),
            lost: offsets.tiles(at..at + gap).collect(),
            guessed: tile.filter(|_| !is_exact),
            possible_tear: (first.next_multiple_of(SECTOR) <= last + count - gap).then_some(at),
        })
    }
}
