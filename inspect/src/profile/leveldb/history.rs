//! All the values that one key has had, as far as its store still holds them.

use std::collections::BTreeMap;

use crate::profile::Status;

pub struct History<T> {
    /// By sequence number. A deletion has no value.
    writes: BTreeMap<u64, Option<T>>,
    /// The last of them in a file that the browser reads.
    newest: Option<u64>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { writes: BTreeMap::new(), newest: None }
    }
}

impl<T> History<T> {
    pub fn add(&mut self, sequence: u64, value: Option<T>, is_leftover: bool) {
        self.writes.insert(sequence, value);
        self.newest = self.newest.max((!is_leftover).then_some(sequence));
    }

    /// Takes back the last write, if that is a deletion.
    pub fn undelete(&mut self) {
        while self.writes.last_key_value().is_some_and(|(_, value)| value.is_none()) {
            self.writes.pop_last();
            self.newest = self.writes.last_key_value().map(|(sequence, _)| *sequence);
        }
    }

    /// The value that the browser would give.
    pub fn current(&self) -> Option<&T> {
        self.writes.get(&self.newest?)?.as_ref()
    }

    /// The first value that was written after the write `sequence`.
    pub fn first_after(&self, sequence: u64) -> Option<&T> {
        self.writes.range(sequence..).find_map(|(_, value)| value.as_ref())
    }

    /// Each value with its sequence number, newest first.
    pub fn into_values(self) -> impl Iterator<Item = (Status, u64, T)> {
        let mut is_replaced = false;
        self.writes.into_iter().rev().filter_map(move |(sequence, value)| {
            let status = match std::mem::replace(&mut is_replaced, value.is_some()) {
                _ if Some(sequence) == self.newest => Status::Current,
                true => Status::Replaced,
                false => Status::Deleted,
            };
            Some((status, sequence, value?))
        })
    }
}
