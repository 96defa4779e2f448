//! What the colours of a view mean, as JSON.

use serde_json::{Value, json};
use sov_savefmt::Rgb;

use crate::render::codes::Coding;
use crate::render::color::INVALID;
use crate::render::legend_entries::{Entry, entries};
use crate::render::single_layer::Ramp;
use crate::render::{Scene, View, layer_palette, relief};
use crate::support::wording::hex_color;

/// A view's key. An entry has a colour or a run of them, with a label or with labels along it.
pub fn view_key(scene: &Scene, view: View) -> Vec<Value> {
    let hex = |colors: &[Rgb]| {
        let stops = colors.len().clamp(2, 24);
        let stop = |stop: usize| hex_color(colors[stop * (colors.len() - 1) / (stops - 1)]);
        Vec::from_iter((0..stops.min(colors.len())).map(stop))
    };
    let entries = match view {
        // Its nations are named on the map.
        View::Atlas => {
            let scales = relief::atlas_scales().map(|(colors, label)| match colors[..] {
                [color] => Entry::swatch(color, label, String::new()),
                _ => Entry::Ramp { colors, labels: vec![label.into()] },
            });
            let waters = [(relief::INK, "river"), (relief::LAKE, "lake")];
            let lost = scene.has_lost_tiles(View::Relief).then_some((INVALID, "lost (hatched)"));
            let swatch = |(color, label)| Entry::swatch(color, label, String::new());
            scales.into_iter().chain(waters.into_iter().chain(lost).map(swatch)).collect()
        }
        _ => entries(scene, view, scene.size.bounds()),
    };
    let json = |entry| match entry {
        Entry::Swatch { color, label, amount } => {
            Some(json!({ "color": hex_color(color), "label": label, "amount": amount }))
        }
        Entry::Ramp { colors, labels } => Some(json!({ "colors": hex(&colors), "labels": labels })),
        Entry::Symbol(_) => None,
    };
    entries.into_iter().filter_map(json).collect()
}

/// For a view that only colours one layer: each stored value from which the colour changes, with
/// that colour. A float counts by its bits.
pub fn color_steps(scene: &Scene, view: View) -> Option<Vec<(u32, Rgb)>> {
    const MINUS_ZERO: u32 = 1 << 31;
    let &[layer] = view.layers() else { return None };
    if scene.has_lost_tiles(view) {
        return None;
    }
    if !layer.is_float() {
        return Some((0..).zip(layer_palette(layer)).collect());
    }
    let ramp = Ramp::new(scene, view);
    let code_of = ramp.code_of();
    let code = |bits| code_of(f32::from_bits(bits));
    // Codes rise with the bits of positive floats, so halving finds the end of each.
    let next = |&from: &u32| {
        let (mut low, mut high) = (from, MINUS_ZERO);
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if code(middle) == code(from) { &mut low } else { &mut high }) = middle;
        }
        (high < MINUS_ZERO).then_some(high)
    };
    let starts = std::iter::successors(Some(0), next).chain([MINUS_ZERO, MINUS_ZERO + 1]);
    Some(starts.map(|bits| (bits, ramp.color(code(bits)))).collect())
}
