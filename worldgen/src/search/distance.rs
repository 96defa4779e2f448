//! How near two sets of tiles come to each other.

use std::ops::Range;

use crate::job::mask::Mask;

/// The straight distance between the nearest two tiles, or infinity if either set is empty.
pub(super) fn least_distance(from: &Mask, to: &Mask) -> f64 {
    let height = from.size().height;
    let [from, to] =
        [from, to].map(|mask| Vec::from_iter((0..height).map(|y| Vec::from_iter(mask.spans(y)))));
    let rows = Vec::from_iter((0..height).filter(|&y| !from[y].is_empty()));
    let mut least = f64::INFINITY;
    // Rows further apart than the nearest pair so far cannot hold a nearer one.
    for apart in 0..height {
        if (apart * apart) as f64 >= least {
            break;
        }
        for &y in &rows {
            let others = [y.wrapping_sub(apart), y + apart].into_iter().filter_map(|y| to.get(y));
            for gap in others.filter_map(|other| least_gap(&from[y], other)) {
                least = least.min((gap * gap + apart * apart) as f64);
            }
        }
    }
    least.sqrt()
}

/// The fewest columns between a tile of one row's spans and a tile of another's.
fn least_gap(mut one: &[Range<usize>], mut other: &[Range<usize>]) -> Option<usize> {
    let mut least = None;
    while let (Some(a), Some(b)) = (one.first(), other.first()) {
        let gap = (a.start.max(b.start) + 1).saturating_sub(a.end.min(b.end));
        least = Some(gap.min(least.unwrap_or(gap)));
        if a.end < b.end { one = &one[1..] } else { other = &other[1..] }
    }
    least
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use sov_savefmt::{Point, Size};

    use super::*;

    proptest! {
        #[test]
        fn it_is_that_of_the_nearest_pair(sets in [(); 2].map(|()| prop::collection::vec((0..70_usize, 0..9_usize), 0..14))) {
            let [from, to] = sets.each_ref().map(|tiles| {
                let mut mask = Mask::empty(Size::new(70, 9)).unwrap();
                tiles.iter().for_each(|&(x, y)| mask.insert(Point::new(x, y)));
                mask
            });
            let pairs = sets[0].iter().flat_map(|a| sets[1].iter().map(move |b| (a, b)));
            let squared = pairs.map(|(a, b)| a.0.abs_diff(b.0).pow(2) + a.1.abs_diff(b.1).pow(2));
            let expected = squared.min().map_or(f64::INFINITY, |it| (it as f64).sqrt());
            prop_assert_eq!(least_distance(&from, &to), expected);
        }
    }
}
