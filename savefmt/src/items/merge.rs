//! A world in a running game: its changes since the last frame, and laying its edits over a moved
//! list that others write too, item by item.

use indexmap::{IndexMap, IndexSet};

use super::world::Journal;
use super::{Change, Diff, Item, ItemList, ItemWorld, Lands, PLAYER, record};
use crate::{Code, Error, Point, Result};

/// What a runtime last did to one item's entry in the moved list.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The item's id.
    pub id: String,
    /// The entry as `list|id,parent,type,qty,x,y`, unless it was dropped.
    pub entry: Option<String>,
}

impl<'a> ItemWorld<'a> {
    /// Starts recording edits, for [`update`](Self::update) and [`take_edits`](Self::take_edits).
    ///
    /// Runtimes that share a moved list must differ in `id_salt`, or two that add the same item at
    /// once would give it the same fresh id.
    pub fn watched(self, id_salt: u64) -> Self {
        let journal = Journal { before: IndexMap::new(), edited: IndexSet::new() };
        Self { journal: Some(journal), id_salt, ..self }
    }

    /// Calls `deliver` with every item that has changed since the last call.
    pub fn update<T>(&mut self, deliver: impl FnOnce(&[Change]) -> T) -> T {
        let before = self.journal.as_mut().map(|it| std::mem::take(&mut it.before));
        let changes = before.iter().flatten().filter_map(|(id, before)| {
            let before = before.as_ref().and_then(|(list, text)| record::decode(text, list).ok());
            Change::between(before.map(|record| record.item), self.get(id))
        });
        deliver(&changes.collect::<Vec<_>>())
    }

    /// An edit for each item whose entry was written or dropped since the last call.
    pub fn take_edits(&mut self) -> Vec<Edit> {
        let edited = self.journal.as_mut().map(|it| std::mem::take(&mut it.edited));
        let edit = |id: String| Edit { entry: self.entry_of(&id), id };
        edited.into_iter().flatten().map(edit).collect()
    }

    fn entry_of(&self, id: &str) -> Option<String> {
        let slot = self.moved.find(id).next()?;
        Some([self.moved.list_of(slot), self.moved.record(slot)].join("|"))
    }

    /// Replaces the moved list with `stored`, which another runtime may have written, and applies
    /// `edits` to it. Returns the positions in `edits` of those that `stored` did not have yet.
    /// Edits that [`take_edits`](Self::take_edits) has not yet returned are dropped.
    ///
    /// Two sound edits can clash, as when one fills a chest that the other removes. An item that
    /// is left in a container that is gone, or inside itself, is put where that container stood.
    /// One whose parent is gone stays, with none. These are new edits, for the next `take_edits`.
    pub fn rebase(&mut self, stored: ItemList<'a>, edits: &[Edit]) -> Result<Vec<usize>> {
        let mut merged = Self::over(self.defaults.clone(), stored, self.has_lands);
        let (mut lacking, mut theirs) = (Vec::new(), None);
        for (position, edit) in edits.iter().enumerate() {
            if merged.entry_of(&edit.id) != edit.entry {
                theirs.get_or_insert_with(|| merged.clone());
                merged.apply(edit)?;
                lacking.push(position);
            }
        }
        let mends = theirs.map(|theirs| merged.mends_after([self, &theirs])).unwrap_or_default();
        let mut journal = self.journal.take();
        if let Some(journal) = &mut journal {
            journal.edited.clear();
            for change in Diff::between(&self.moved, &merged.moved).changes() {
                journal.note_before(self, change.id);
            }
        }
        *self = Self { journal, id_salt: self.id_salt, ..merged };
        for (list, text) in mends {
            self.store(&list, text);
        }
        Ok(lacking)
    }

    /// The list and record for each item with a broken link that neither of the `sides` has.
    fn mends_after(&self, sides: [&Self; 2]) -> Vec<(String, String)> {
        let mut mended = IndexMap::new();
        for (item, code) in self.newly_broken(sides) {
            let item = mended.entry(item.id).or_insert(item);
            if code == Code::MissingParent {
                item.parent = None;
            } else {
                let place = sides.iter().find_map(|side| side.outermost(item.list));
                (item.list, item.position) =
                    place.map_or((PLAYER, Point::default()), |it| (it.list, it.position));
            }
        }
        mended.values().map(|item| (item.list.to_owned(), record::spell(item))).collect()
    }

    /// The item with this id or around it that lies in a layer, or that the player carries.
    fn outermost(&self, id: &str) -> Option<Item<'_>> {
        let outward = std::iter::successors(self.get(id), |item| self.get(item.holder()?));
        // The bound ends the walk where the holders form a loop.
        outward.take(self.slot_count() as usize).find(|item| item.holder().is_none())
    }

    /// Takes other default items. Those that come or go with their lands are not changes.
    pub fn set_lands(&mut self, lands: &Lands) {
        let moved = std::mem::take(&mut self.moved);
        let world = Self::over(lands.defaults.clone(), moved, self.has_lands);
        *self = Self { journal: self.journal.take(), id_salt: self.id_salt, ..world };
    }

    fn apply(&mut self, Edit { id, entry }: &Edit) -> Result<()> {
        let is_valid = |(list, text): &(&str, &str)| {
            record::is_list_id(list) && record::decode(text, list).is_ok_and(|it| it.item.id == id)
        };
        let parts = entry.as_deref().map(|entry| {
            let parts = entry.split_once('|').filter(is_valid);
            parts.ok_or_else(|| Error::Misuse(format!("{entry} is not an entry for the id {id}")))
        });
        self.set_entries(id, parts.transpose()?.as_slice());
        Ok(())
    }
}
