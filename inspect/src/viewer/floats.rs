//! A piece of a float layer, to the bit, in a form that a few lines of `viewer/tiles.js` undo.
//!
//! The floats' bits are taken as whole numbers. Each pass replaces them by their differences, along
//! rows and down columns by turns, for as long as that makes them smaller. They are then packed in
//! groups of eight, each with as many bits as the group's largest needs.

use serde_json::json;
use sov_savefmt::{Layer, Layers, Rect};

use super::bundle::Bundle;

const GROUP: usize = 8;
/// Rough ground grows at the first passes, and shrinks only once both ways are done.
const FEWEST_PASSES: usize = 2;
const MOST_PASSES: usize = 6;

pub(super) fn bundle(layers: &Layers, layer: Layer, region: Rect) -> Bundle {
    let (floats, width) = (layers.floats(layer).expect("a layer of floats"), region.size.width);
    let mut values = Vec::with_capacity(region.size.tiles() + GROUP);
    for y in region.rows() {
        let row = &floats[y * layers.size().width..][region.columns()];
        values.extend(row.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    }
    values.resize(values.len().next_multiple_of(GROUP), 0);

    let (mut next, mut passes, mut least) = (values.clone(), 0, usize::MAX);
    while passes < MOST_PASSES {
        let (first, rest) = next.split_at_mut([1, width][passes % 2]);
        first.copy_from_slice(&values[..first.len()]);
        for ((next, value), before) in rest.iter_mut().zip(&values[first.len()..]).zip(&values) {
            *next = value.wrapping_sub(*before);
        }
        // A sample is enough to tell.
        let cost = next.as_chunks().0.iter().step_by(7).map(|it| usize::from(bits_of(it))).sum();
        if passes >= FEWEST_PASSES && cost >= least {
            break;
        }
        (passes, least) = (passes + 1, cost);
        std::mem::swap(&mut values, &mut next);
    }

    let groups = values.as_chunks().0;
    let widths = Vec::from_iter(groups.iter().map(bits_of));
    let mut noise = vec![0; widths.iter().map(|&it| usize::from(it)).sum::<usize>() + 8];
    let (mut end, mut bits, mut held) = (0, 0u64, 0);
    for (group, &width) in groups.iter().zip(&widths) {
        for &value in group {
            bits |= u64::from(folded(value)) << held;
            noise[end..end + 8].copy_from_slice(&bits.to_le_bytes());
            let bytes = usize::from(held + width) / 8;
            (end, bits, held) = (end + bytes, bits >> (8 * bytes), (held + width) % 8);
        }
    }
    Bundle {
        json: json!({ "width": width, "height": region.size.height, "passes": passes }),
        runs: widths,
        noise,
    }
}

/// 0, −1, 1, −2 and so on as 0, 1, 2, 3.
#[inline]
fn folded(difference: u32) -> u32 {
    (difference << 1) ^ (difference as i32 >> 31) as u32
}

#[inline]
fn bits_of(group: &[u32; GROUP]) -> u8 {
    (32 - group.iter().fold(0, |all, &it| all | folded(it)).leading_zeros()) as u8
}
