//! Making one moved list of two that were edited apart.

use std::collections::HashSet;

use super::check::broken_links;
use super::index::Slot;
use super::{Item, ItemWorld};
use crate::Code;

impl ItemWorld<'_> {
    /// Makes the moved list's entries for an id those that `other` has, in their very text.
    pub fn copy_entries(&mut self, other: &ItemWorld, id: &str) {
        let entries =
            other.moved.find(id).map(|at| (other.moved.list_of(at), other.moved.record(at)));
        self.set_entries(id, &Vec::from_iter(entries));
    }

    /// Gives an id these entries, each a list and a valid record. The first takes an old one's place.
    pub(super) fn set_entries(&mut self, id: &str, entries: &[(&str, &str)]) {
        let slots: Vec<Slot> = self.moved.find(id).collect();
        for slot in slots.into_iter().skip(usize::from(!entries.is_empty())) {
            self.drop_entry(slot);
        }
        let Some(((list, text), repeats)) = entries.split_first() else { return };
        self.store(list, (*text).to_owned());
        for (list, text) in repeats {
            let slot = self.moved.put(None, list, (*text).to_owned());
            self.track(slot, true);
        }
    }

    /// Each item whose holder or parent is missing, and one of each loop of containers, where
    /// neither of the `sides` that this world was made from has that fault.
    pub fn newly_broken(&self, sides: [&Self; 2]) -> Vec<(Item<'_>, Code)> {
        let mut broken = self.items_with_broken_links(&sides);
        if !broken.is_empty() {
            let old = sides.iter().flat_map(|side| side.items_with_broken_links(&sides));
            let old: HashSet<_> = old.map(|(item, code)| (item.id, code)).collect();
            broken.retain(|(item, code)| !old.contains(&(item.id, *code)));
        }
        broken
    }

    /// A check names a missing holder by its first item. Here it stands for all that it holds.
    fn items_with_broken_links(&self, earlier: &[&Self]) -> Vec<(Item<'_>, Code)> {
        let (mut items, mut holders) = (Vec::new(), HashSet::new());
        for (slot, code, _) in broken_links(self, earlier) {
            let item = self.item(slot);
            if code != Code::MissingHolder {
                items.push((item, code));
            } else if holders.insert(item.list) {
                items.extend(self.contents(item.list).map(|it| (it, code)));
            }
        }
        items
    }
}
