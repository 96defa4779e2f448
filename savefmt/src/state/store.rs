//! Flags and tags, by partition and name.

use indexmap::IndexMap;

use super::{Change, Value};
use crate::{Error, Result, keyed_enum};

/// The partition that is wiped when a level loads, and never persisted.
pub const TEMPORARY: &str = "t";

keyed_enum! {
    /// One of the two halves of a state.
    pub enum Half {
        /// The numbers.
        Flags = "flags",
        /// The strings.
        Tags = "tags",
    }
}

/// Values by partition, then by name, in the order they were first set.
pub(super) type Partitions = IndexMap<String, IndexMap<String, Value>>;

/// What each name held before the first change to it since the last update.
pub(super) type Journal = IndexMap<(Half, String, String), Option<Value>>;

/// A game's flags and tags.
#[derive(Clone, Debug, Default)]
pub struct State {
    halves: [Partitions; 2],
    /// Kept only inside a [`LiveState`](super::LiveState).
    pub(super) journal: Option<Journal>,
}

impl State {
    /// A flag's value, which is 0 if it was never set.
    pub fn flag(&self, partition: &str, name: &str) -> f64 {
        match self.get(Half::Flags, partition, name) {
            Some(&Value::Flag(value)) => value,
            _ => 0.0,
        }
    }

    /// A tag's text, unless it is missing or null.
    pub fn tag(&self, partition: &str, name: &str) -> Option<&str> {
        match self.get(Half::Tags, partition, name) {
            Some(Value::Tag(text)) => Some(text),
            _ => None,
        }
    }

    /// What is stored under a name, if anything.
    pub fn get(&self, half: Half, partition: &str, name: &str) -> Option<&Value> {
        self.half(half).get(partition)?.get(name)
    }

    /// Every partition, name and value of one half.
    pub fn entries(&self, half: Half) -> impl Iterator<Item = (&str, &str, &Value)> {
        self.half(half).iter().flat_map(|(partition, values)| {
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
        self.store(Half::Tags, partition, name, value);
    }

    /// Forgets a flag or tag, and returns what it held.
    pub fn unset(&mut self, half: Half, partition: &str, name: &str) -> Option<Value> {
        self.note_change(half, partition, name);
        self.half_mut(half).get_mut(partition)?.shift_remove(name)
    }

    /// Makes the change's name hold what it held afterwards.
    pub fn apply_change(&mut self, change: &Change) {
        let Change { half, partition, name, after, .. } = change;
        match after {
            Some(value) => self.store(*half, partition, name, value.clone()),
            None => drop(self.unset(*half, partition, name)),
        }
    }

    /// The names in the temporary partition: flags, then tags.
    pub fn temporary_names(&self) -> impl Iterator<Item = &str> {
        let partitions = self.halves.iter().filter_map(|half| half.get(TEMPORARY));
        partitions.flat_map(IndexMap::keys).map(String::as_str)
    }

    pub(super) fn wipe_temporary(&mut self) {
        for half in &mut self.halves {
            half.shift_remove(TEMPORARY);
        }
    }

    pub(super) fn store_flag(&mut self, partition: &str, name: &str, value: f64) {
        // A sum can overflow, and JSON has no spelling for infinity.
        let value = if value > 0.0 { value.min(f64::MAX) } else { 0.0 };
        self.store(Half::Flags, partition, name, Value::Flag(value));
    }

    fn store(&mut self, half: Half, partition: &str, name: &str, value: Value) {
        self.note_change(half, partition, name);
        self.half_mut(half).entry(partition.to_owned()).or_default().insert(name.to_owned(), value);
    }

    fn note_change(&mut self, half: Half, partition: &str, name: &str) {
        if let Some(mut journal) = self.journal.take() {
            let key = (half, partition.to_owned(), name.to_owned());
            journal.entry(key).or_insert_with(|| self.get(half, partition, name).cloned());
            self.journal = Some(journal);
        }
    }

    pub(super) fn half(&self, half: Half) -> &Partitions {
        &self.halves[half as usize]
    }

    pub(super) fn half_mut(&mut self, half: Half) -> &mut Partitions {
        &mut self.halves[half as usize]
    }
}

fn finite(value: f64) -> Result<f64> {
    match value.is_finite() {
        true => Ok(value),
        false => Err(Error::Misuse(format!("a flag must be a finite number, not {value}"))),
    }
}

/// `{"flags", "tags"}`, the temporary partition included. To persist, use [`State::to_json`].
impl serde::Serialize for State {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Half::ALL.map(|half| (half, self.half(half))))
    }
}
