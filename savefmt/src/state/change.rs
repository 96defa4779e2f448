//! Stored values, and how two states differ.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::{Half, State};
use crate::text::js_number;

/// What a name holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A flag's number.
    Flag(f64),
    /// A tag's text.
    Tag(String),
    /// A null tag, which reads as a missing one.
    Null,
}

/// Prints as JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(value) => f.write_str(&js_number(*value)),
            Self::Tag(text) => serde_json::Value::from(text.as_str()).fmt(f),
            Self::Null => f.write_str("null"),
        }
    }
}

/// A flag or tag that holds something else than it did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// Whether it is a flag or a tag.
    #[serde(skip)]
    pub half: Half,
    /// Its partition.
    pub partition: String,
    /// Its name.
    pub name: String,
    /// What it held, if it was set.
    pub before: Option<Value>,
    /// What it holds now, if it is set.
    pub after: Option<Value>,
}

impl Change {
    /// The change from `before` to what `state` holds now, if there is one.
    pub(super) fn since(
        before: Option<&Value>,
        state: &State,
        (half, partition, name): (Half, &str, &str),
    ) -> Option<Self> {
        let [before, after] = [before, state.get(half, partition, name)]
            .map(|value| value.filter(|value| **value != Value::Null));
        (before != after).then(|| Self {
            half,
            partition: partition.to_owned(),
            name: name.to_owned(),
            before: before.cloned(),
            after: after.cloned(),
        })
    }
}

/// The differences between two states: flags, then tags, sorted by partition and name.
///
/// A flag set to 0 differs from a missing one, since `sdef` tells them apart.
pub fn diff(before: &State, after: &State) -> Vec<Change> {
    let mut keys = BTreeSet::new();
    for half in Half::ALL {
        let entries = before.entries(half).chain(after.entries(half));
        keys.extend(entries.map(|(partition, name, _)| (half, partition, name)));
    }
    let change = |key @ (half, partition, name)| {
        Change::since(before.get(half, partition, name), after, key)
    };
    keys.into_iter().filter_map(change).collect()
}
