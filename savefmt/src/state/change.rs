//! How two states differ.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{State, Value, ValueKind};

/// A flag or tag that holds something else than it did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// Whether it is a flag or a tag.
    #[serde(skip)]
    pub kind: ValueKind,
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
        (kind, partition, name): (ValueKind, &str, &str),
    ) -> Option<Self> {
        let [before, after] = [before, state.get(kind, partition, name)]
            .map(|value| value.filter(|value| **value != Value::Null));
        (before != after).then(|| Self {
            kind,
            partition: partition.to_owned(),
            name: name.to_owned(),
            before: before.cloned(),
            after: after.cloned(),
        })
    }
}

impl State {
    /// Makes the change's name hold what it held afterwards.
    pub fn apply_change(&mut self, change: &Change) {
        let Change { kind, partition, name, after, .. } = change;
        self.set(*kind, partition, name, after.clone());
    }
}

/// The differences between two states: flags, then tags, sorted by partition and name.
///
/// A flag set to 0 differs from a missing one, since `sdef` tells them apart.
pub fn diff(before: &State, after: &State) -> Vec<Change> {
    let mut keys = BTreeSet::new();
    for kind in ValueKind::ALL {
        let entries = before.entries(kind).chain(after.entries(kind));
        keys.extend(entries.map(|(partition, name, _)| (kind, partition, name)));
    }
    let change = |key @ (kind, partition, name)| {
        Change::since(before.get(kind, partition, name), after, key)
    };
    keys.into_iter().filter_map(change).collect()
}
