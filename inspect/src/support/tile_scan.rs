//! Quick passes over many tiles: how many hold each value, and where the marked ones lie.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use sov_savefmt::{Rect, Size, parallel};

/// The tiles that one thread takes at a time. A small map is one job, and starts no threads.
const JOB_TILES: usize = 1 << 18;

/// The tiles whose mark is not the default one (`false`, or 0).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MarkedTiles {
    pub count: usize,
    pub area: Rect,
    /// From the first marked tile to the last, by row-major index.
    pub span: Range<usize>,
    /// The first tile with the greatest mark.
    pub peak: usize,
}

/// `tiles` in pieces of a size for one thread.
pub(crate) fn jobs(tiles: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    tiles.iter().flat_map(|tiles| cut(tiles.clone(), JOB_TILES))
}

/// `tiles`, cut at every multiple of `step`.
pub(crate) fn cut(tiles: Range<usize>, step: usize) -> impl Iterator<Item = Range<usize>> {
    (tiles.start / step..tiles.end.div_ceil(step))
        .map(move |piece| tiles.start.max(piece * step)..tiles.end.min((piece + 1) * step))
}

/// The bounding box of some tiles, if there are any.
pub(crate) fn area_of(tiles: &[Range<usize>], size: Size) -> Option<Rect> {
    tiles.iter().map(|tiles| size.area_of(tiles.clone())).reduce(Rect::union)
}

/// Adds the marked tiles to `out`, where `marks` start at tile `first`. It is quick if none is.
#[inline]
pub(crate) fn push_marked(
    simd: Level,
    first: usize,
    marks: impl Iterator<Item = bool> + Clone,
    out: &mut Vec<Range<usize>>,
) {
    let all = marks.clone();
    if dispatch!(simd, _ => all.fold(0u8, |any, mark| any | u8::from(mark))) == 0 {
        return;
    }
    for (tile, _) in (first..).zip(marks).filter(|&(_, mark)| mark) {
        match out.last_mut() {
            Some(last) if last.end == tile => last.end += 1,
            _ => out.push(tile..tile + 1),
        }
    }
}

/// How many bytes hold each value. Each job is the stretches that one thread takes.
pub(crate) fn histogram<'b, J>(jobs: impl Iterator<Item = J>) -> [usize; 256]
where
    J: IntoIterator<Item = &'b [u8]> + Send,
{
    const RUN: usize = 16;
    let parts = parallel::map(jobs, |stretches| {
        let mut counts = [0; 256];
        for run in stretches.into_iter().flat_map(|bytes| bytes.chunks(RUN)) {
            if run == [run[0]; RUN] {
                counts[usize::from(run[0])] += RUN;
            } else {
                run.iter().for_each(|&value| counts[usize::from(value)] += 1);
            }
        }
        counts
    });
    std::array::from_fn(|value| parts.iter().map(|counts| counts[value]).sum())
}

/// The positions in a row that do not hold `usual`. It is quick where nearly all do.
pub(crate) fn positions_other_than(usual: u8, row: &[u8]) -> impl Iterator<Item = usize> {
    const RUN: usize = 32;
    let runs = row.chunks(RUN).enumerate();
    runs.filter(move |(_, run)| <&[u8; RUN]>::try_from(*run).ok() != Some(&[usual; RUN]))
        .flat_map(|(index, run)| index * RUN..index * RUN + run.len())
        .filter(move |&x| row[x] != usual)
}

impl MarkedTiles {
    /// Looks over `tiles`, which are in order. `marks` gives the marks of a part of one row; a plain
    /// `map` over slices lets the compiler vectorise the pass.
    pub fn of<M, I>(
        size: Size,
        tiles: &[Range<usize>],
        marks: impl Fn(Range<usize>) -> I + Sync,
    ) -> Option<Self>
    where
        M: Copy + Default + Ord + Send,
        I: DoubleEndedIterator<Item = M> + ExactSizeIterator,
    {
        let marked = |mark: M| mark != M::default();
        let simd = Level::new();
        let count = |tiles| tally(simd, marks(tiles)).0;
        let first = |tiles: Range<usize>| Some(tiles.start + marks(tiles).position(marked)?);
        let last = |tiles: Range<usize>| Some(tiles.start + marks(tiles).rposition(marked)?);

        let rows = parallel::map(jobs(tiles), |job| {
            let row = |tiles: Range<usize>| {
                let (count, greatest) = tally(simd, marks(tiles.clone()));
                (count > 0).then_some(Row { tiles, count, greatest })
            };
            cut(job, size.width).filter_map(row).collect::<Vec<_>>()
        });
        let rows: Vec<Row<M>> = rows.into_iter().flatten().collect();

        let span = first(rows.first()?.tiles.clone())?..last(rows.last()?.tiles.clone())? + 1;
        let [start, end] = [span.start, span.end - 1].map(|tile| size.point_at(tile));
        let mut columns = start.x.min(end.x)..start.x.max(end.x) + 1;
        for Row { tiles, .. } in &rows {
            let row_start = tiles.start - tiles.start % size.width;
            let within = |x: usize| (row_start + x).clamp(tiles.start, tiles.end);
            let (left, right) =
                (tiles.start..within(columns.start), within(columns.end)..tiles.end);
            if count(left.clone()) > 0 {
                columns.start = first(left)? - row_start;
            }
            if count(right.clone()) > 0 {
                columns.end = last(right)? - row_start + 1;
            }
        }
        let top = rows.iter().rev().max_by_key(|row| row.greatest)?;
        Some(Self {
            count: rows.iter().map(|row| row.count).sum(),
            area: Rect::new(columns.start, start.y, columns.len(), end.y - start.y + 1),
            span,
            peak: top.tiles.start + marks(top.tiles.clone()).position(|m| m == top.greatest)?,
        })
    }
}

/// How many of a row's marks are not the default one, and the greatest.
fn tally<M: Copy + Default + Ord>(simd: Level, marks: impl Iterator<Item = M>) -> (usize, M) {
    dispatch!(simd, _ => {
        let (mut count, mut greatest) = (0u32, M::default());
        for mark in marks {
            count += u32::from(mark != M::default());
            greatest = greatest.max(mark);
        }
        (count as usize, greatest)
    })
}

/// A part of a row that holds marks.
struct Row<M> {
    tiles: Range<usize>,
    count: usize,
    greatest: M,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_tile_by_tile_count() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..200 {
            let side = if round == 0 { 700..800 } else { 1..30 };
            let size = Size::new(random.usize(side.clone()), random.usize(side));
            let mut marks = vec![0u8; size.tiles()];
            for _ in 0..random.usize(..8) {
                marks[random.usize(..size.tiles())] = random.u8(1..4);
            }
            let start = random.usize(..size.tiles());
            let hole = start..random.usize(start..=size.tiles());
            let kept = sov_savefmt::TileSet::from(hole.clone()).complement(size);

            let hits: Vec<usize> =
                (0..size.tiles()).filter(|tile| marks[*tile] > 0 && !hole.contains(tile)).collect();
            let area = hits.iter().map(|&tile| size.area_of(tile..tile + 1)).reduce(Rect::union);
            let expected = area.map(|area| MarkedTiles {
                count: hits.len(),
                area,
                span: hits[0]..hits[hits.len() - 1] + 1,
                peak: *hits.iter().rev().max_by_key(|&&tile| marks[tile]).unwrap(),
            });
            assert_eq!(
                MarkedTiles::of(size, &kept, |tiles| marks[tiles].iter().copied()),
                expected
            );
        }
    }
}
