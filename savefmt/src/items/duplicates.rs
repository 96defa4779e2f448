//! Indexing a list's ids, and settling those that stand twice.

use super::ItemList;
use super::index::{Index, Posting, Slot};
use super::list::Status;

impl ItemList<'_> {
    pub(super) fn index_ids(&mut self) {
        let postings = self.slots().map(|slot| Posting::new(self.id(slot).as_bytes(), slot));
        self.index_postings(postings.collect());
    }

    /// Builds the index from a posting for each item, and notes the ids that stand twice.
    pub(super) fn index_postings(&mut self, postings: Vec<Posting>) {
        self.by_id = Index::new(postings);
        let mut duplicates = Vec::new();
        let postings = self.by_id.postings();
        for run in postings.chunk_by(|a, b| a.hash() == b.hash()).filter(|run| run.len() > 1) {
            let mut ids: Vec<_> = run.iter().map(|it| (self.id(it.slot()), it.slot())).collect();
            ids.sort_unstable();
            let repeats = ids.array_windows().filter(|[a, b]| a.0 == b.0);
            duplicates.extend(repeats.map(|[a, b]| [a.1, b.1]));
        }
        duplicates.sort_unstable_by_key(|[_, later]| *later);
        self.duplicates = duplicates;
    }

    /// Where one list has an id twice, leaves only the last, as the game does.
    pub(super) fn shadow_repeats(&mut self) {
        let mut repeats: Vec<_> = (self.duplicates.iter().flatten())
            .map(|slot| ((self.id(*slot), self.list_of(*slot)), *slot))
            .collect();
        repeats.sort_unstable();
        repeats.dedup();
        let shadowed: Vec<Slot> =
            repeats.array_windows().filter(|[a, b]| a.0 == b.0).map(|[a, _]| a.1).collect();
        for slot in &shadowed {
            self.entries[*slot as usize].status = Status::Shadowed;
        }
        if !shadowed.is_empty() {
            self.by_id.retain(|slot| self.entries[slot as usize].status != Status::Shadowed);
        }
    }
}
