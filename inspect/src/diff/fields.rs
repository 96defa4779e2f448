//! JSON values that differ in meaning. Spacing, key order and the spelling of a value are none.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;
use sov_savefmt::json::{self, Document};
use sov_savefmt::{Header, keyed_enum, keys};

use crate::loose;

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
    pub before: Option<Value>,
    /// What it is.
    pub after: Option<Value>,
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

/// The nations that differ, unless a header's `nations` is not a list.
pub(super) fn nations(headers: [&Header; 2]) -> Option<Vec<NationChange>> {
    let [before, after] = lists(headers, keys::NATIONS)?;
    let change = |number: usize| {
        let sides = [before.get(number).copied(), after.get(number).copied()];
        let fields = match sides {
            [Some(before), Some(after)] => {
                Some(values([before, after])).filter(|it| !it.is_empty())?
            }
            _ => Vec::new(),
        };
        let name = sides[1].or(sides[0]).and_then(|json| loose::object(json)?.string("name"));
        Some(NationChange { number, name, change: Change::of(&sides), fields })
    };
    Some((0..before.len().max(after.len())).filter_map(change).collect())
}

/// The entries of a list in both headers. A list that is absent or null is empty.
pub(super) fn lists<'h>(headers: [&'h Header; 2], key: &str) -> Option<[Vec<&'h str>; 2]> {
    let [before, after] = headers.map(|header| match header.raw(key) {
        None | Some("null") => Some(Vec::new()),
        Some(json) => loose::entries(json),
    });
    Some([before?, after?])
}

/// Each key of either object with its value in both. Of a repeated key, the last value counts.
fn paired(objects: [&Document; 2]) -> Vec<(&str, [Option<&str>; 2])> {
    let (mut pairs, mut positions) = (Vec::new(), HashMap::new());
    for (side, object) in objects.into_iter().enumerate() {
        for (key, spelling, json) in object.spelt_members() {
            let key = if is_lossy(key) { spelling } else { key };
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
        if let (Some(before), Some(after)) = (loose::object(before), loose::object(after)) {
            let dot = if path.is_empty() { "" } else { "." };
            for (key, sides) in paired([&before, &after]) {
                compare(&format!("{path}{dot}{key}"), sides, changes);
            }
            return;
        }
        if let (Some(before), Some(after)) = (loose::entries(before), loose::entries(after)) {
            for index in 0..before.len().max(after.len()) {
                let sides = [before.get(index).copied(), after.get(index).copied()];
                compare(&format!("{path}[{index}]"), sides, changes);
            }
            return;
        }
    }
    let [before, after] = sides.map(|json| json.map(loose::value));
    changes.push(FieldChange { key: path.to_owned(), change: Change::of(&sides), before, after });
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
