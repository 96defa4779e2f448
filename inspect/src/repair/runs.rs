//! Sets of tiles, as ranges that are in order and do not overlap.

use std::ops::Range;

pub(super) type Runs = Vec<Range<usize>>;

/// The set that some ranges cover.
pub(super) fn merged(ranges: impl IntoIterator<Item = Range<usize>>) -> Runs {
    let mut runs: Runs = ranges.into_iter().filter(|run| !run.is_empty()).collect();
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    runs
}

pub(super) fn union(a: &[Range<usize>], b: &[Range<usize>]) -> Runs {
    merged(a.iter().chain(b).cloned())
}

/// The tiles of `runs` that are not in `others`.
pub(super) fn without(runs: &[Range<usize>], others: &[Range<usize>]) -> Runs {
    let mut left = Runs::new();
    for run in runs {
        let overlapping = &others[others.partition_point(|other| other.end <= run.start)..];
        let mut from = run.start;
        for other in overlapping.iter().take_while(|other| other.start < run.end) {
            left.push(from..other.start);
            from = other.end;
        }
        left.push(from..run.end);
    }
    left.retain(|run| !run.is_empty());
    left
}

/// The tiles below `count` that are not in `runs`.
pub(super) fn outside(runs: &[Range<usize>], count: usize) -> Runs {
    without(std::slice::from_ref(&(0..count)), runs)
}

pub(super) fn count(runs: &[Range<usize>]) -> usize {
    runs.iter().map(Range::len).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_agree_with_their_tiles() {
        let mut random = fastrand::Rng::with_seed(1);
        let has = |runs: &Runs, tile| runs.iter().any(|run| run.contains(&tile));
        for _ in 0..200 {
            let [a, b] =
                [(); 2].map(|()| merged((0..4).map(|_| random.usize(..40)..random.usize(..40))));
            for tile in 0..40 {
                assert_eq!(has(&without(&a, &b), tile), has(&a, tile) && !has(&b, tile));
                assert_eq!(has(&union(&a, &b), tile), has(&a, tile) || has(&b, tile));
            }
            assert_eq!(count(&a) + count(&outside(&a, 40)), 40);
        }
    }
}
