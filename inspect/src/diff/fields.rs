//! JSON values that differ in meaning. Spacing, key order and the spelling of a value do not count.

use std::collections::HashMap;

use serde::Serialize;
use sov_savefmt::json::{self, Document};
use sov_savefmt::{Header, Point, Size, UNCLAIMED, keyed_enum, keys};

use crate::Json;

/// A longer value is compared whole, as every value is once this many changes are listed. Both
/// keep the memory in proportion to the header.
const LONGEST_OPENED: usize = 2 << 20;
const MOST_CHANGES: usize = 1 << 16;

keyed_enum! {
    /// What became of a value, a point or a nation.
    pub enum Change {
        Added = "added",
        Removed = "removed",
        Changed = "changed",
    }
}

impl Change {
    pub(super) fn of<T>(sides: &[Option<T>; 2]) -> Self {
        match sides {
            [None, _] => Self::Added,
            [_, None] => Self::Removed,
            _ => Self::Changed,
        }
    }
}

/// A value that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FieldChange {
    /// Its path, such as `name` or `generator.recipe.map.seaLevel`.
    pub key: String,
    /// What became of it.
    pub change: Change,
    /// What it was.
    pub before: Option<Json>,
    /// What it is.
    pub after: Option<Json>,
}

/// A nation whose record differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NationChange {
    /// Its number in the `ownership` layer.
    pub number: usize,
    /// Its latest name.
    pub name: Option<String>,
    /// What became of it.
    pub change: Change,
    /// For a changed nation, the values that differ.
    pub fields: Vec<FieldChange>,
    /// Where its capital was and is, if that is on the map. In `fields` it is a tile's index.
    #[serde(skip)]
    pub capitals: [Option<Point>; 2],
}

/// The differences among the members of two objects, of those whose key is `wanted`.
pub(super) fn members(objects: [&Document; 2], wanted: impl Fn(&str) -> bool) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    for (key, sides) in paired(objects).into_iter().filter(|(key, _)| wanted(key)) {
        compare(key, sides, &mut changes);
    }
    changes
}

/// The differences between two values.
pub(super) fn values(sides: [&str; 2]) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    compare("", sides.map(Some), &mut changes);
    changes
}

/// Whether two values mean the same.
pub(crate) fn same_value(a: &str, b: &str) -> bool {
    values([a, b]).is_empty()
}

/// What tells a key from all others: its text, or its `spelling` where the text lost something.
pub(crate) fn key_identity<'k>(key: &'k str, spelling: &'k str) -> &'k str {
    if is_lossy(key) { spelling } else { key }
}

/// The nations that differ, unless a header's `nations` is not a list or has too many.
pub(super) fn nations(headers: [&Header; 2]) -> Option<Vec<NationChange>> {
    let [before, after] = lists(headers, keys::NATIONS)?;
    (before.len().max(after.len()) <= UNCLAIMED.into()).then_some(())?;
    let change = |number: usize| {
        let sides = [before.get(number).copied(), after.get(number).copied()];
        let fields = match sides {
            [Some(before), Some(after)] => {
                Some(values([before, after])).filter(|it| !it.is_empty())?
            }
            _ => Vec::new(),
        };
        let name = sides[1].or(sides[0]).and_then(|json| json::object(json)?.string("name"));
        let capitals = [0, 1].map(|side| {
            let size = headers[side].size();
            capital_tile(sides[side]?, size).map(|tile| size.point_at(tile))
        });
        Some(NationChange { number, name, change: Change::of(&sides), fields, capitals })
    };
    Some((0..before.len().max(after.len())).filter_map(change).collect())
}

/// The index of the capital in a nation's record, if it is on the map.
pub(crate) fn capital_tile(nation: &str, size: Size) -> Option<usize> {
    let tile = json::object(nation)?.whole_number("capital")?;
    usize::try_from(tile).ok().filter(|&tile| tile < size.tiles())
}

/// The entries of a list in both headers. A list that is absent or null is empty.
pub(super) fn lists<'h>(headers: [&'h Header; 2], key: &str) -> Option<[Vec<&'h str>; 2]> {
    let [before, after] = headers.map(|header| match header.raw(key) {
        None | Some("null") => Some(Vec::new()),
        Some(json) => json::entries(json),
    });
    Some([before?, after?])
}

/// Each key of either object with its value in both. Of a repeated key, the last value counts.
fn paired(objects: [&Document; 2]) -> Vec<(&str, [Option<&str>; 2])> {
    let (mut pairs, mut positions) = (Vec::new(), HashMap::new());
    for (side, object) in objects.into_iter().enumerate() {
        for (key, spelling, json) in object.spelt_members() {
            let key = key_identity(key, spelling);
            let position = *positions.entry(key).or_insert_with(|| {
                pairs.push((key, [None; 2]));
                pairs.len() - 1
            });
            pairs[position].1[side] = Some(json);
        }
    }
    pairs
}

fn compare(path: &str, sides: [Option<&str>; 2], changes: &mut Vec<FieldChange>) {
    if let [Some(before), Some(after)] = sides {
        if before == after || is_respelling(before, after) {
            return;
        }
        let listed = changes.len();
        if compare_parts(path, [before, after], changes).is_some() {
            return;
        }
        changes.truncate(listed);
        if json::compact(before) == json::compact(after) {
            return;
        }
    }
    let [before, after] = sides.map(|json| json.map(Json::of));
    changes.push(FieldChange { key: path.to_owned(), change: Change::of(&sides), before, after });
}

/// Compares two objects or two lists part by part, unless they are neither or too large.
fn compare_parts(
    path: &str,
    [before, after]: [&str; 2],
    changes: &mut Vec<FieldChange>,
) -> Option<()> {
    (before.len().max(after.len()) <= LONGEST_OPENED).then_some(())?;
    let mut part = |path: String, sides: [Option<&str>; 2]| {
        compare(&path, sides, changes);
        (changes.len() <= MOST_CHANGES).then_some(())
    };
    if let (Some(before), Some(after)) = (json::object(before), json::object(after)) {
        let dot = if path.is_empty() { "" } else { "." };
        let mut members = paired([&before, &after]).into_iter();
        return members.try_for_each(|(key, sides)| part(format!("{path}{dot}{key}"), sides));
    }
    let (before, after) = (json::entries(before)?, json::entries(after)?);
    (0..before.len().max(after.len())).try_for_each(|index| {
        part(format!("{path}[{index}]"), [before.get(index).copied(), after.get(index).copied()])
    })
}

/// Whether two spellings are of one string or one number.
fn is_respelling(before: &str, after: &str) -> bool {
    if before.starts_with('"') && after.starts_with('"') {
        let [before, after] = [before, after].map(|json| json::string(json).unwrap_or_default());
        return before == after && !is_lossy(&before);
    }
    // Whole numbers are compared digit for digit, since past 2⁵³ several share one binary64.
    let is_whole = |json: &str| !json.contains(['.', 'e', 'E']);
    match (before.parse::<f64>(), after.parse::<f64>()) {
        (Ok(a), Ok(b)) => a == b && (a == 0.0 || !(is_whole(before) && is_whole(after))),
        _ => false,
    }
}

/// Whether text may stand for half a surrogate pair, which only its spelling tells from another.
fn is_lossy(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}
