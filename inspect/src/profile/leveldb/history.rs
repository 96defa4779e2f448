//! All the values that one key has had, as far as its store still holds them.

use std::collections::BTreeMap;

use crate::profile::Status;

pub struct History<T> {
    /// By sequence number. A deletion has no value.
    writes: BTreeMap<u64, Option<T>>,
    /// The last of them in a file that the browser reads.
    newest: Option<u64>,
    /// The write that was newest until it was undone.
    undone: Option<u64>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { writes: BTreeMap::new(), newest: None, undone: None }
    }
}

impl<T> History<T> {
    pub fn add(&mut self, sequence: u64, value: Option<T>, is_leftover: bool) {
        self.writes.insert(sequence, value);
        self.newest = self.newest.max((!is_leftover).then_some(sequence));
    }

    /// Takes back a write that was not committed, by putting an `earlier` value over it.
    pub fn undo(&mut self, earlier: Option<T>) {
        self.undone = self.undone.or(self.newest);
        self.add(u64::MAX, earlier, false);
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
                _ if Some(sequence) == self.undone => Status::Stray,
                true => Status::Replaced,
                false => Status::Deleted,
            };
            Some((status, sequence, value?))
        })
    }
}
