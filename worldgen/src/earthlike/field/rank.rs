//! The value that a given share of a field exceeds.

use sov_savefmt::parallel;

use crate::job::mask::{ones, pack};

/// An even sample of some values, to ask roughly how they are spread.
pub(crate) struct Sample(Vec<f32>);

impl Sample {
    /// A sample of the values above `floor`.
    pub fn of(values: &[f32], floor: f32) -> Self {
        Self::of_about(1 << 17, values, floor)
    }

    fn of_about(count: usize, values: &[f32], floor: f32) -> Self {
        let (stride, is_above) = ((values.len() / count) | 1, |value: &f32| *value > floor);
        let parts = parallel::map(values.chunks(stride << 14), |part| {
            Vec::from_iter(part.iter().step_by(stride).copied().filter(is_above))
        });
        let mut sample = parts.concat();
        if sample.is_empty() {
            sample.extend(values.iter().copied().filter(is_above).take(count));
        }
        Self(sample)
    }

    /// The value that `share` of the sample exceed, unless it is empty.
    pub fn exceeded_by(&mut self, share: f64) -> Option<f32> {
        let rank = (self.0.len().checked_sub(1)? as f64 * (1.0 - share).clamp(0.0, 1.0)) as usize;
        Some(*self.0.select_nth_unstable_by(rank, f32::total_cmp).1)
    }
}

/// The value that `share` of `values` exceed, as nearly as their number and their ties allow.
pub(crate) fn cutoff(values: &[f32], share: f64) -> f32 {
    let above = (values.len() as f64 * share + 0.5) as usize;
    if above >= values.len() {
        return values.iter().copied().fold(f32::MAX, f32::min) - 1.0;
    }
    // A sample brackets the answer, which leaves few values to rank exactly.
    let mut sample = Sample::of_about(values.len().isqrt() * 16, values, f32::MIN);
    let mut guess = |margin| sample.exceeded_by(share + margin).unwrap_or(0.0);
    // Four standard errors of such a sample.
    let margin = 0.5 / (values.len() as f64).sqrt().sqrt();
    ranked_between(values, above, guess(margin), guess(-margin))
        .or_else(|| ranked_between(values, above, f32::MIN, f32::MAX))
        .unwrap_or(0.0)
}

/// The value with `above` others over it, if it lies from `low` to `high`.
fn ranked_between(values: &[f32], above: usize, low: f32, high: f32) -> Option<f32> {
    let parts = parallel::map(values.chunks(1 << 16), |part| {
        let (mut over, mut words) = (0, vec![0; part.len().div_ceil(64)]);
        super::vectorized(
            #[inline(always)]
            || {
                over = part.iter().map(|&value| u32::from(value > high)).sum::<u32>() as usize;
                pack(part, &mut words, move |value| (value >= low) & (value <= high));
            },
        );
        let between = words.into_iter().enumerate().flat_map(|(index, word)| ones(word, index));
        (over, Vec::from_iter(between.map(|index| part[index])))
    });
    let rank = above.checked_sub(parts.iter().map(|part| part.0).sum())?;
    let mut between: Vec<f32> = parts.into_iter().flat_map(|part| part.1).collect();
    (rank < between.len()).then(|| *between.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1)
}

/// Adding `areas` from the smallest up, the first that takes the sum past `budget`; else the maximum.
pub(crate) fn first_over_budget(areas: impl Iterator<Item = usize>, budget: usize) -> usize {
    let mut areas: Vec<usize> = areas.collect();
    areas.sort_unstable();
    let mut sum = 0;
    let over = areas.into_iter().find(|area| {
        sum += area;
        sum > budget
    });
    over.unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_is_spent_on_the_smallest_areas() {
        let first_over = |budget| first_over_budget([50, 3, 7].into_iter(), budget);
        assert_eq!([9, 10, 60].map(first_over), [7, 50, usize::MAX]);
    }

    #[test]
    fn the_cutoff_is_exact_even_where_the_sample_misleads() {
        // Every 35th value is sampled, and those are all among the high ones.
        let values: Vec<f32> =
            (0..300_000).map(|i| if i % 5 == 0 { i as f32 } else { -i as f32 }).collect();
        for (share, above) in [(0.0, 0), (0.25, 75_000), (0.9, 270_000), (1.0, 300_000)] {
            let level = cutoff(&values, share);
            assert_eq!(values.iter().filter(|&&value| value > level).count(), above);
        }
    }
}
