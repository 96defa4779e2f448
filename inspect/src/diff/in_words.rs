//! The differences between two saves as text.

use sov_savefmt::{Layer, Point, Rect, json, state};

use super::{Change, FieldChange, LayerChange, NationChange, PointChange, SaveDiff, Transfer};
use crate::Json;
use crate::support::wording::{ShowName, counted, layer_value, owner_label};

/// The differences of one kind.
pub struct Section<'d> {
    /// What they are differences in.
    pub title: String,
    /// Each as a line, with its tiles if it has any.
    pub lines: Box<dyn ExactSizeIterator<Item = (String, Option<Rect>)> + 'd>,
}

impl<'d> Section<'d> {
    fn of<T>(title: &str, all: &'d [T], line: impl Fn(&T) -> (String, Option<Rect>) + 'd) -> Self {
        Self { title: title.into(), lines: Box::new(all.iter().map(line)) }
    }
}

impl SaveDiff {
    /// The differences in words, but for those of the items and the state.
    pub fn sections<'d>(&'d self, show_name: ShowName<'d>) -> impl Iterator<Item = Section<'d>> {
        let tile = |at: Point| Rect::new(at.x, at.y, 1, 1);
        let sections = [
            Section::of("Header", &self.header, |it| (field(it), None)),
            Section::of("Layers", &self.layers, |it| (layer(it), Some(it.area))),
            Section::of("Territory", &self.territory, move |it| (transfer(it, show_name), None)),
            Section::of(&points_title(&self.points), &self.points, move |it| {
                (point(it), Some(tile(it.at)))
            }),
            Section::of("Nations", &self.nations, move |it| {
                (nation(it, show_name), it.capitals[1].or(it.capitals[0]).map(tile))
            }),
        ];
        sections.into_iter().filter(|section| section.lines.len() > 0)
    }
}

/// `flag i.gold: 3 -> 8`.
pub fn state_change_in_words(change: &state::Change) -> String {
    let state::Change { kind, partition, name, before, after } = change;
    let [before, after] = [before, after]
        .map(|value| value.as_ref().map_or("unset".to_owned(), state::Value::to_string));
    let noun = kind.key().trim_end_matches('s');
    format!("{noun} {partition}.{name}: {before} -> {after}")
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
    let (tiles, rows, columns) = (counted(change.count, "tile"), area.rows(), area.columns());
    let extent = format!("{layer}: {tiles} in rows {rows:?}, columns {columns:?}");
    let [before, after] = [largest.before, largest.after].map(|value| layer_value(layer, value));
    let (at, by) = (largest.at, layer_value(layer, largest.change));
    match layer {
        // The distance between two ids means nothing, and the territory says more of owners.
        Layer::Ownership => extent,
        Layer::BiomeIds | Layer::RiverMask | Layer::ResourceType => {
            format!("{extent}; such as {before} -> {after} at {at}")
        }
        _ => format!("{extent}; largest change {by} at {at} ({before} -> {after})"),
    }
}

fn transfer(transfer: &Transfer, show_name: ShowName) -> String {
    let from = owner_label(transfer.from, transfer.from_name.as_deref().map(show_name));
    let to = owner_label(transfer.to, transfer.to_name.as_deref().map(show_name));
    match (transfer.from, transfer.to) {
        (None, _) => format!("{to} took {}", counted(transfer.tiles, "unclaimed tile")),
        (_, None) => format!("{from} gave up {}", counted(transfer.tiles, "tile")),
        _ => format!("{to} took {} from {from}", counted(transfer.tiles, "tile")),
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

fn nation(nation: &NationChange, show_name: ShowName) -> String {
    let label = owner_label(Some(nation.number), nation.name.as_deref().map(show_name));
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
