//! The moisture that rivers add to the land around them.

use std::ops::Range;

use sov_savefmt::{Grid, parallel};

use crate::job::mask::{Mask, joined, ones, spans, within};
use crate::job::{Job, bands};

/// A squared distance beyond any radius, to which another can still be added.
const FAR: i32 = i32::MAX / 2;

/// Raises humidity by up to `boost`, less with each tile from a river, as far as `radius`.
pub(crate) fn moisten(job: &Job, humidity: &mut Grid<f32>, rivers: &Mask, boost: f64, radius: f64) {
    let (size, reach) = (humidity.size(), radius as usize);
    let gains = gains(boost, radius);
    parallel::for_each(bands(humidity), |band| {
        // Squared distances to the nearest river in each column, with `reach` columns of margin.
        let mut vertical = vec![FAR; size.width + 2 * reach];
        let mut nearest = vec![FAR; size.width];
        for (y, row) in band {
            let rows = within(y, reach, size.height);
            let wet_columns = rivers.union_of(rows.clone());
            measure_columns(rivers, y, rows, &mut vertical[reach..]);
            let widened = spans(&wet_columns)
                .map(|span| span.start.saturating_sub(reach)..size.width.min(span.end + reach));
            job.vectorized(
                #[inline(always)]
                || {
                    for span in joined(widened, 1) {
                        let nearest = &mut nearest[..span.len()];
                        measure_row(&vertical[span.start..], reach, nearest);
                        for (tile, &squared) in row[span].iter_mut().zip(&*nearest) {
                            let gain = gains[(squared as usize).min(gains.len() - 1)];
                            let moistened = (f64::from(*tile) + gain) as f32;
                            *tile = if moistened < 1.0 { moistened } else { 1.0 };
                        }
                    }
                },
            );
            vertical.fill(FAR);
        }
    });
}

/// The gain at each squared distance within the radius, and then a zero for all beyond.
fn gains(boost: f64, radius: f64) -> Vec<f64> {
    let distances = (0..).map(|squared| f64::sqrt(squared.into()));
    let near = distances.take_while(|&distance| distance <= radius);
    near.map(|distance| (boost * (1.0 - distance / (radius + 0.01))).max(0.0))
        .chain([0.0])
        .collect()
}

fn measure_columns(rivers: &Mask, y: usize, rows: Range<usize>, vertical: &mut [i32]) {
    let mut unseen = vec![u64::MAX; rivers.stride()];
    let outward = (0..rows.len()).flat_map(|step| [y + step, y.wrapping_sub(step + 1)]);
    for other in outward.filter(|other| rows.contains(other)) {
        let squared = other.abs_diff(y).pow(2) as i32;
        for (index, (unseen, river)) in unseen.iter_mut().zip(rivers.row(other)).enumerate() {
            ones(*unseen & river, index).for_each(|x| vertical[x] = squared);
            *unseen &= !river;
        }
    }
}

#[inline(always)]
fn measure_row(vertical: &[i32], reach: usize, nearest: &mut [i32]) {
    nearest.fill(FAR);
    for shift in 0..=2 * reach {
        let across = shift.abs_diff(reach).pow(2) as i32;
        for (nearest, vertical) in nearest.iter_mut().zip(&vertical[shift..]) {
            *nearest = (vertical + across).min(*nearest);
        }
    }
}
