//! The differences between two saves as text.

use sov_inspect::Json;
use sov_inspect::diff::{
    Change, FieldChange, LayerChange, NationChange, PointChange, SaveDiff, Transfer,
};
use sov_savefmt::{Biome, Layer, Resource, json};

use crate::print::console::{Console, STRONG, count, styled};
use crate::print::escape::plain;
use crate::print::table::owner_label;

/// The lines of a section that are printed without `--all`.
const LISTED: usize = 20;

pub fn print(console: &Console, diff: &SaveDiff, all: bool) {
    let most = if all { usize::MAX } else { LISTED };
    let section = |title: &str, lines: &mut dyn ExactSizeIterator<Item = String>| {
        let total = lines.len();
        if total > 0 {
            console.line(styled(STRONG, title));
        }
        lines.take(most).for_each(|line| console.line(plain(format_args!("  {line}"))));
        if total > most {
            console.line(format_args!("  and {} more; --all lists them", total - most));
        }
    };
    section("Header", &mut diff.header.iter().map(field));
    section("Layers", &mut diff.layers.iter().map(layer));
    section("Territory", &mut diff.territory.iter().map(transfer));
    section(&points_title(&diff.points), &mut diff.points.iter().map(point));
    section("Nations", &mut diff.nations.iter().map(nation));
}

fn field(field: &FieldChange) -> String {
    let shown = |value: &Option<Json>| json::excerpt(value.as_ref().map_or("", Json::text));
    let (key, before, after) =
        (json::excerpt(&field.key), shown(&field.before), shown(&field.after));
    match field.change {
        Change::Added => format!("{key}: added, {after}"),
        Change::Removed => format!("{key}: removed, was {before}"),
        Change::Changed => format!("{key}: {before} -> {after}"),
    }
}

fn layer(change: &LayerChange) -> String {
    let LayerChange { layer, area, largest, .. } = *change;
    let (tiles, rows, columns) = (count(change.count, "tile"), area.rows(), area.columns());
    let extent = format!("{layer}: {tiles} in rows {rows:?}, columns {columns:?}");
    let [before, after] = [largest.before, largest.after].map(|value| tile_value(layer, value));
    let (at, by) = (largest.at, tile_value(layer, largest.change));
    match layer {
        // The distance between two ids means nothing, and the territory says more of owners.
        Layer::Ownership => extent,
        Layer::BiomeIds | Layer::RiverMask | Layer::ResourceType => {
            format!("{extent}; such as {before} -> {after} at {at}")
        }
        _ => format!("{extent}; largest change {by} at {at} ({before} -> {after})"),
    }
}

fn tile_value(layer: Layer, value: f32) -> String {
    let key = match layer {
        _ if layer.is_float() => return format!("{value:?}"),
        Layer::BiomeIds => Biome::from_id(value as u8).map(Biome::key),
        Layer::ResourceType => Resource::from_id(value as u8).map(Resource::key),
        _ => None,
    };
    key.map_or(value.to_string(), str::to_owned)
}

fn transfer(transfer: &Transfer) -> String {
    let from = owner_label(transfer.from, transfer.from_name.as_deref());
    let to = owner_label(transfer.to, transfer.to_name.as_deref());
    match (transfer.from, transfer.to) {
        (None, _) => format!("{to} took {}", count(transfer.tiles, "unclaimed tile")),
        (_, None) => format!("{from} gave up {}", count(transfer.tiles, "tile")),
        _ => format!("{to} took {} from {from}", count(transfer.tiles, "tile")),
    }
}

fn points_title(points: &[PointChange]) -> String {
    let totals = Change::ALL.into_iter().filter_map(|change| {
        let total = points.iter().filter(|point| point.change == change).count();
        (total > 0).then(|| format!("{total} {change}"))
    });
    format!("Strategic points: {}", totals.collect::<Vec<_>>().join(", "))
}

fn point(point: &PointChange) -> String {
    let PointChange { at, kind, change, before, after } = point;
    let values: Vec<String> = before.iter().chain(after).map(f64::to_string).collect();
    format!("{kind} at {at}: {change}, value {}", values.join(" -> "))
}

fn nation(nation: &NationChange) -> String {
    let label = owner_label(Some(nation.number), nation.name.as_deref());
    let described = |change: &FieldChange| match nation.capitals {
        [Some(before), Some(after)] if change.key == "capital" => {
            format!("capital: {before} -> {after}")
        }
        _ => field(change),
    };
    match nation.change {
        Change::Changed => {
            format!(
                "{label}: {}",
                nation.fields.iter().map(described).collect::<Vec<_>>().join("; ")
            )
        }
        change => format!("{label}: {change}"),
    }
}
