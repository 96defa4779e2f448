//! Finding slots by the hash of a key: an id, a list or a cell of the map.
//!
//! A sorted array is built and joined in order, so unlike a hash table it costs about the same
//! per item when it outgrows the cache. Whoever asks checks each candidate against the item.

use std::borrow::Cow;
use std::collections::BTreeSet;

/// An item's number in its list or world, which edits do not change.
pub(super) type Slot = u32;

/// A hash and a slot, ordered by hash first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Posting(u64);

impl Posting {
    #[inline]
    pub fn new(key: &[u8], slot: Slot) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(key) << 32 | u64::from(slot))
    }

    pub fn hash(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn slot(self) -> Slot {
        self.0 as Slot
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    sorted: Vec<Posting>,
    added: BTreeSet<Posting>,
}

impl Index {
    pub fn new(mut postings: Vec<Posting>) -> Self {
        postings.sort_unstable();
        Self { sorted: postings, added: BTreeSet::new() }
    }

    /// Every slot that has this key, and perhaps others, each once.
    pub fn candidates(&self, key: &[u8]) -> impl Iterator<Item = Slot> + use<'_> {
        let first = Posting::new(key, 0);
        let from = self.sorted.partition_point(|posting| *posting < first);
        let matches = move |posting: &&Posting| posting.hash() == first.hash();
        let added = self.added.range(first..).take_while(matches);
        self.sorted[from..].iter().take_while(matches).chain(added).map(|posting| posting.slot())
    }

    pub fn insert(&mut self, posting: Posting) {
        if self.sorted.binary_search(&posting).is_err() {
            self.added.insert(posting);
        }
    }

    /// Keeps the index from growing with every edit. A posting of the first build stays.
    pub fn release(&mut self, posting: Posting) {
        self.added.remove(&posting);
    }

    pub fn retain(&mut self, keep: impl Fn(Slot) -> bool) {
        self.sorted.retain(|posting| keep(posting.slot()));
    }

    /// Every posting, in order.
    pub fn postings(&self) -> Cow<'_, [Posting]> {
        let mut all = Cow::Borrowed(self.sorted.as_slice());
        if !self.added.is_empty() {
            all.to_mut().extend(&self.added);
            all.to_mut().sort();
        }
        all
    }
}
