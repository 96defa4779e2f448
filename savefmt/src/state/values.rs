//! Flags and tags, by partition and name.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::text::{is_slip_for, js_number};
use crate::{Error, Result, keyed_enum};

/// The partition that is wiped when a level loads, and never persisted.
pub const TEMPORARY: &str = "t";

keyed_enum! {
    /// Which of the two kinds of value a state holds under a name.
    pub enum ValueKind {
        /// The numbers.
        Flags = "flags",
        /// The strings.
        Tags = "tags",
    }
}

impl ValueKind {
    /// The kind whose key this is, or is a slip for.
    pub fn meant_by(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| is_slip_for(key, kind.key()))
    }
}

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
    /// The JSON of a value of the wrong type, such as `true`. It reads as missing, and is kept.
    #[serde(serialize_with = "as_json")]
    Mistyped(String),
}

fn as_json<S: serde::Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::from_str::<serde_json::Value>(json).unwrap_or_default().serialize(serializer)
}

/// Prints as JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(value) => f.write_str(&js_number(*value)),
            Self::Tag(text) => serde_json::Value::from(text.as_str()).fmt(f),
            Self::Null => f.write_str("null"),
            Self::Mistyped(json) => f.write_str(json),
        }
    }
}

/// Values by partition, then by name, in the order they were first set.
pub(super) type Partitions = IndexMap<String, IndexMap<String, Value>>;

/// What each name held before the first change to it since the last update.
pub(super) type Journal = IndexMap<(ValueKind, String, String), Option<Value>>;

/// A game's flags and tags.
#[derive(Clone, Debug, Default)]
pub struct State {
    by_kind: [Partitions; 2],
    /// Kept only inside a [`LiveState`](super::LiveState).
    pub(super) journal: Option<Journal>,
    /// The names that were set or unset while it had a journal, and that are to be stored.
    pub(super) edited: IndexSet<(ValueKind, String, String)>,
}

impl State {
    /// A flag's value, which is 0 if it was never set.
    pub fn flag(&self, partition: &str, name: &str) -> f64 {
        match self.get(ValueKind::Flags, partition, name) {
            Some(&Value::Flag(value)) => value,
            _ => 0.0,
        }
    }

    /// A tag's text, unless it is missing or null.
    pub fn tag(&self, partition: &str, name: &str) -> Option<&str> {
        match self.get(ValueKind::Tags, partition, name) {
            Some(Value::Tag(text)) => Some(text),
            _ => None,
        }
    }

    /// What is stored under a name, if anything.
    pub fn get(&self, kind: ValueKind, partition: &str, name: &str) -> Option<&Value> {
        self.partitions(kind).get(partition)?.get(name)
    }

    /// Every partition, name and value of one kind.
    pub fn entries(&self, kind: ValueKind) -> impl Iterator<Item = (&str, &str, &Value)> {
        self.partitions(kind).iter().flat_map(|(partition, values)| {
            values.iter().map(move |(name, value)| (partition.as_str(), name.as_str(), value))
        })
    }

    /// Sets a flag. Below 0 gives 0.
    pub fn set_flag(&mut self, partition: &str, name: &str, value: f64) -> Result<()> {
        self.store_flag(partition, name, finite(value)?);
        Ok(())
    }

    /// Adds to a flag, or subtracts if `amount` is negative. Below 0 gives 0.
    pub fn add_to_flag(&mut self, partition: &str, name: &str, amount: f64) -> Result<()> {
        self.store_flag(partition, name, self.flag(partition, name) + finite(amount)?);
        Ok(())
    }

    /// Sets a tag, or makes it null.
    pub fn set_tag(&mut self, partition: &str, name: &str, text: Option<&str>) {
        let value = text.map_or(Value::Null, |text| Value::Tag(text.to_owned()));
        self.store(ValueKind::Tags, partition, name, value);
    }

    /// Forgets a flag or tag, and returns what it held.
    pub fn unset(&mut self, kind: ValueKind, partition: &str, name: &str) -> Option<Value> {
        self.note_change(kind, partition, name);
        self.partitions_mut(kind).get_mut(partition)?.shift_remove(name)
    }

    /// The names in the temporary partition: flags, then tags.
    pub fn temporary_names(&self) -> impl Iterator<Item = &str> {
        let partitions = self.by_kind.iter().filter_map(|partitions| partitions.get(TEMPORARY));
        partitions.flat_map(IndexMap::keys).map(String::as_str)
    }

    pub(super) fn wipe_temporary(&mut self) {
        for partitions in &mut self.by_kind {
            partitions.shift_remove(TEMPORARY);
        }
    }

    pub(super) fn store_flag(&mut self, partition: &str, name: &str, value: f64) {
        // A sum can overflow, and JSON has no spelling for infinity.
        let value = if value > 0.0 { value.min(f64::MAX) } else { 0.0 };
        self.store(ValueKind::Flags, partition, name, Value::Flag(value));
    }

    pub(super) fn set(
        &mut self,
        kind: ValueKind,
        partition: &str,
        name: &str,
        value: Option<Value>,
    ) {
        match value {
            Some(value) => self.store(kind, partition, name, value),
            None => drop(self.unset(kind, partition, name)),
        }
    }

    fn store(&mut self, kind: ValueKind, partition: &str, name: &str, value: Value) {
        self.note_change(kind, partition, name);
        self.partitions_mut(kind)
            .entry(partition.to_owned())
            .or_default()
            .insert(name.to_owned(), value);
    }

    fn note_change(&mut self, kind: ValueKind, partition: &str, name: &str) {
        if let Some(mut journal) = self.journal.take() {
            let key = (kind, partition.to_owned(), name.to_owned());
            if partition != TEMPORARY && !self.edited.contains(&key) {
                self.edited.insert(key.clone());
            }
            journal.entry(key).or_insert_with(|| self.get(kind, partition, name).cloned());
            self.journal = Some(journal);
        }
    }

    pub(super) fn partitions(&self, kind: ValueKind) -> &Partitions {
        &self.by_kind[kind as usize]
    }

    pub(super) fn partitions_mut(&mut self, kind: ValueKind) -> &mut Partitions {
        &mut self.by_kind[kind as usize]
    }
}

fn finite(value: f64) -> Result<f64> {
    match value.is_finite() {
        true => Ok(value),
        false => Err(Error::Misuse(format!("a flag must be a finite number, not {value}"))),
    }
}

/// `{"flags", "tags"}`, the temporary partition included. To persist, use [`State::to_json`].
impl Serialize for State {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(ValueKind::ALL.map(|kind| (kind, self.partitions(kind))))
    }
}
