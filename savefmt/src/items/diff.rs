//! How two lists differ, by id and never by position in the text.

use std::cmp::Ordering;

use serde::Serialize;

use super::index::{Posting, Slot};
use super::{Item, ItemList};
use crate::{keyed_enum, parallel};

/// Stands for the side of a pair that has no item.
const NO_SLOT: Slot = Slot::MAX;
const PAIRS_PER_JOB: usize = 1 << 14;
const PAIRS_PER_PREFETCH: usize = 256;

keyed_enum! {
    /// What happened to an item: the first of these that applies.
    pub enum ChangeKind {
        /// Only the second list has it.
        Added = "added",
        /// Only the first list has it.
        Removed = "removed",
        /// It is in another list: picked up, dropped or stored.
        Transferred = "transferred",
        /// It is at another position.
        Moved = "moved",
        /// Its type, quantity or parent differs.
        Changed = "changed",
    }
}

/// One item that differs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Change<'a> {
    /// The item's id.
    pub id: &'a str,
    /// What happened to it.
    pub change: ChangeKind,
    /// The item in the first list.
    pub before: Option<Item<'a>>,
    /// The item in the second list.
    pub after: Option<Item<'a>>,
}

impl<'a> Change<'a> {
    /// The change from one state of an item to another, if they differ.
    pub fn between(before: Option<Item<'a>>, after: Option<Item<'a>>) -> Option<Self> {
        let (id, change) = match (before, after) {
            _ if before == after => return None,
            (Some(old), Some(new)) if old.list != new.list => (old.id, ChangeKind::Transferred),
            (Some(old), Some(new)) if old.position != new.position => (old.id, ChangeKind::Moved),
            (Some(old), Some(_)) => (old.id, ChangeKind::Changed),
            (Some(old), None) => (old.id, ChangeKind::Removed),
            (None, new) => (new?.id, ChangeKind::Added),
        };
        Some(Self { id, change, before, after })
    }
}

/// The items that differ between two lists, sorted by id. Serializes as an array of [`Change`].
pub struct Diff<'a> {
    sides: Sides<'a>,
    found: Vec<Found>,
}

struct Found {
    /// The start of the id, which settles nearly every comparison without touching the text.
    prefix: [u64; 2],
    pair: [Slot; 2],
    kind: ChangeKind,
}

impl<'a> Diff<'a> {
    /// Compares two lists. Items that share an id are paired within their list first.
    pub fn between(before: &'a ItemList<'a>, after: &'a ItemList<'a>) -> Self {
        let sides = Sides([before, after]);
        let pairs = sides.pairs();
        let jobs = parallel::map(pairs.chunks(PAIRS_PER_JOB), |pairs| {
            let mut found = Vec::new();
            for batch in pairs.chunks(PAIRS_PER_PREFETCH) {
                after.prefetch(batch.iter().map(|pair| pair[1]));
                batch.iter().for_each(|pair| sides.compare(*pair, &mut found));
            }
            found
        });
        drop(pairs);
        let mut found = Vec::with_capacity(jobs.iter().map(Vec::len).sum());
        jobs.into_iter().for_each(|job| found.extend(job));
        let order = |a: &Found, b: &Found| {
            a.prefix.cmp(&b.prefix).then_with(|| sides.place(a.pair).cmp(&sides.place(b.pair)))
        };
        if !found.is_empty() {
            let middle = found.len() / 2;
            let (low, _, high) = found.select_nth_unstable_by(middle, order);
            parallel::join(|| low.sort_unstable_by(order), || high.sort_unstable_by(order));
        }
        Self { sides, found }
    }

    /// How many items differ.
    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// Whether the lists hold the same items.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// The change at `index`, which must be below [`len`](Self::len).
    pub fn change(&self, index: usize) -> Change<'a> {
        let Found { pair, kind, .. } = self.found[index];
        let [before, after] = self.sides.items(pair);
        let id = before.or(after).expect("a change has an item on one side").id;
        Change { id, change: kind, before, after }
    }

    /// Every change.
    pub fn changes(&self) -> impl Iterator<Item = Change<'a>> {
        (0..self.len()).map(|index| self.change(index))
    }

    /// The changes at these indexes. For many, this is quicker than asking for each.
    pub fn changes_at(&self, indexes: &[usize]) -> impl Iterator<Item = Change<'a>> {
        indexes.chunks(PAIRS_PER_PREFETCH).flat_map(|batch| {
            for (side, list) in self.sides.0.iter().enumerate() {
                list.prefetch(batch.iter().map(|index| self.found[*index].pair[side]));
            }
            batch.iter().map(|index| self.change(*index))
        })
    }

    /// The index of each change of one kind.
    pub fn indexes_of(&self, kind: ChangeKind) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |index| self.found[*index].kind == kind)
    }
}

impl Serialize for Diff<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.changes())
    }
}

struct Sides<'a>([&'a ItemList<'a>; 2]);

impl<'a> Sides<'a> {
    /// Each slot with its likely partner, in the first list's order so that it is read in one pass.
    fn pairs(&self) -> Vec<[Slot; 2]> {
        let mut pairs: Vec<_> =
            (0..self.0[0].entries.len() as Slot).map(|at| [at, NO_SLOT]).collect();
        let mut pair = |[before, after]: [Slot; 2]| match before {
            NO_SLOT => pairs.push([before, after]),
            _ => pairs[before as usize][1] = after,
        };
        let postings = self.0.map(|list| list.by_id.postings());
        let [mut old, mut new] = [&*postings[0], &*postings[1]];
        loop {
            let hash = match (old.first(), new.first()) {
                (Some(before), Some(after)) => before.hash().min(after.hash()),
                (None, Some(after)) => after.hash(),
                (_, None) => return pairs,
            };
            match [take_run(&mut old, hash), take_run(&mut new, hash)] {
                [_, []] => {}
                [[], [after]] => pair([NO_SLOT, after.slot()]),
                [[before], [after]] => pair([before.slot(), after.slot()]),
                runs => self.pair_runs(runs, &mut pair),
            }
        }
    }

    /// Pairs items that share a hash: equal ones, then by id and list, then by id alone.
    fn pair_runs(&self, runs: [&[Posting]; 2], pair: &mut impl FnMut([Slot; 2])) {
        let mut left = [0, 1].map(|side| {
            let list = self.0[side];
            let slots = runs[side].iter().map(|it| it.slot()).filter(|slot| list.is_live(*slot));
            let mut keyed: Vec<_> = slots
                .map(|slot| ([list.id(slot), list.list_of(slot), list.record(slot)], slot))
                .collect();
            keyed.sort_unstable();
            keyed
        });
        for parts in [3, 2, 1] {
            let [mut old, mut new] = std::mem::take(&mut left).map(|it| it.into_iter().peekable());
            while let (Some((a, before)), Some((b, after))) = (old.peek(), new.peek()) {
                match a[..parts].cmp(&b[..parts]) {
                    Ordering::Less => left[0].extend(old.next()),
                    Ordering::Greater => left[1].extend(new.next()),
                    Ordering::Equal => {
                        pair([*before, *after]);
                        _ = (old.next(), new.next());
                    }
                }
            }
            left[0].extend(old);
            left[1].extend(new);
        }
        left[1].iter().for_each(|(_, after)| pair([NO_SLOT, *after]));
    }

    #[inline]
    fn live(&self, pair: [Slot; 2]) -> [Option<Slot>; 2] {
        let live = |side: usize| pair[side] != NO_SLOT && self.0[side].is_live(pair[side]);
        [live(0).then_some(pair[0]), live(1).then_some(pair[1])]
    }

    fn items(&self, pair: [Slot; 2]) -> [Option<Item<'a>>; 2] {
        let [before, after] = self.live(pair);
        [before.map(|slot| self.0[0].item(slot)), after.map(|slot| self.0[1].item(slot))]
    }

    fn place(&self, pair: [Slot; 2]) -> (&str, &str, [Slot; 2]) {
        let side = usize::from(self.live(pair)[0].is_none());
        (self.0[side].id(pair[side]), self.0[side].list_of(pair[side]), pair)
    }

    #[inline]
    fn compare(&self, pair: [Slot; 2], found: &mut Vec<Found>) {
        let [old, new] = self.0;
        if let [Some(a), Some(b)] = self.live(pair) {
            if old.record(a) == new.record(b) && old.list_of(a) == new.list_of(b) {
                return;
            }
            if old.id(a) != new.id(b) {
                self.note([a, NO_SLOT], found);
                return self.note([NO_SLOT, b], found);
            }
        }
        self.note(pair, found);
    }

    fn note(&self, pair: [Slot; 2], found: &mut Vec<Found>) {
        let [before, after] = self.items(pair);
        if let Some(Change { id, change: kind, .. }) = Change::between(before, after) {
            let mut start = [[0; 8]; 2];
            start.as_flattened_mut().iter_mut().zip(id.bytes()).for_each(|(to, byte)| *to = byte);
            found.push(Found { prefix: start.map(u64::from_be_bytes), pair, kind });
        }
    }
}

#[inline]
fn take_run<'p>(postings: &mut &'p [Posting], hash: u32) -> &'p [Posting] {
    let length = postings.iter().take_while(|posting| posting.hash() == hash).count();
    postings.split_off(..length).unwrap_or_default()
}
