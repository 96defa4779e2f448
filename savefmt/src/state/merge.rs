//! Laying one runtime's edits over a state that others write too, name by name.

use super::{LiveState, State, TEMPORARY, Value, ValueKind, diff};

/// What a runtime last did to one flag or tag.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// Whether it is a flag or a tag.
    pub kind: ValueKind,
    /// Its partition.
    pub partition: String,
    /// Its name.
    pub name: String,
    /// What it was set to, unless it was unset.
    pub value: Option<Value>,
}

impl Edit {
    /// Reads an edit as the npm package notes it: the JSON of `[kind, partition, name]`, and that of
    /// the value.
    pub fn parse(key: String, value: Option<String>) -> Option<Self> {
        let [kind, partition, name]: [String; 3] = serde_json::from_str(&key).ok()?;
        let value = value.map(|json| match (crate::json::string(&json), json.parse()) {
            (Some(text), _) => Value::Tag(text),
            (_, Ok(number)) => Value::Flag(number),
            _ => Value::Null,
        });
        Some(Self { kind: ValueKind::from_key(&kind)?, partition, name, value })
    }
}

impl LiveState {
    /// An edit for each name that was set or unset since the last call, even to what it already
    /// held. The temporary partition is left out.
    pub fn take_edits(&mut self) -> Vec<Edit> {
        let state = self.state_mut();
        let edit = |(kind, partition, name): (ValueKind, String, String), state: &State| {
            let value = state.get(kind, &partition, &name).cloned();
            Edit { kind, partition, name, value }
        };
        std::mem::take(&mut state.edited).into_iter().map(|key| edit(key, state)).collect()
    }

    /// Replaces the state with `stored`, which another runtime may have written, and applies `edits`
    /// to it. Returns the positions in `edits` of those that `stored` did not have yet.
    ///
    /// The temporary partition stays. Edits that [`take_edits`](Self::take_edits) has not yet
    /// returned are dropped.
    pub fn rebase(&mut self, mut stored: State, edits: &[Edit]) -> Vec<usize> {
        stored.wipe_temporary();
        for kind in ValueKind::ALL {
            if let Some(values) = self.state().partitions(kind).get(TEMPORARY) {
                stored.partitions_mut(kind).insert(TEMPORARY.to_owned(), values.clone());
            }
        }
        let mut lacking = Vec::new();
        for (position, Edit { kind, partition, name, value }) in edits.iter().enumerate() {
            if stored.get(*kind, partition, name) != value.as_ref() {
                stored.set(*kind, partition, name, value.clone());
                lacking.push(position);
            }
        }
        self.replace(stored);
        lacking
    }

    /// Becomes another state. The next update delivers the differences.
    pub fn replace(&mut self, mut other: State) {
        let mut journal = self.state_mut().journal.take().unwrap_or_default();
        for change in diff(self.state(), &other) {
            journal.entry((change.kind, change.partition, change.name)).or_insert(change.before);
        }
        other.journal = Some(journal);
        other.edited.clear();
        *self.state_mut() = other;
    }
}
