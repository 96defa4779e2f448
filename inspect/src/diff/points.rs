//! Strategic points, matched by tile and kind, so that their order does not count.

use std::collections::BTreeMap;

use serde::Serialize;
use sov_savefmt::{Header, Point, PointKind, StrategicPoint, keys};

use super::fields::{self, Change};

/// A strategic point that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PointChange {
    /// Its tile.
    #[serde(flatten)]
    pub at: Point,
    /// Its kind.
    #[serde(rename = "type")]
    pub kind: PointKind,
    /// What became of it.
    pub change: Change,
    /// The value that it had.
    pub before: Option<f64>,
    /// The value that it has.
    pub after: Option<f64>,
}

/// A point's value, and its JSON, which may hold keys that we do not know.
type Listed<'h> = (f64, &'h str);

/// The points that differ, unless some are too malformed to have a tile and a kind.
pub(super) fn changes(headers: [&Header; 2]) -> Option<Vec<PointChange>> {
    if headers[0].raw(keys::POINTS) == headers[1].raw(keys::POINTS) {
        return Some(Vec::new());
    }
    let mut places = BTreeMap::<_, [Vec<Listed>; 2]>::new();
    for (side, list) in fields::lists(headers, keys::POINTS)?.into_iter().enumerate() {
        for json in list {
            let StrategicPoint { x, y, kind, value } = serde_json::from_str(json).ok()?;
            places.entry((y, x, kind)).or_default()[side].push((value, json));
        }
    }
    let mut changes = Vec::new();
    for ((y, x, kind), mut listed) in places {
        listed.iter_mut().for_each(|points| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        for index in 0..listed[0].len().max(listed[1].len()) {
            let sides = listed.each_ref().map(|points| points.get(index));
            if matches!(sides, [Some(a), Some(b)] if fields::same_value(a.1, b.1)) {
                continue;
            }
            let [before, after] = sides.map(|point| point.map(|&(value, _)| value));
            let (at, change) = (Point::new(x, y), Change::of(&sides));
            changes.push(PointChange { at, kind, change, before, after });
        }
    }
    Some(changes)
}
