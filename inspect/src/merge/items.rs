//! Merging item lists, item by item.

use std::collections::{BTreeMap, BTreeSet};

use sov_savefmt::items::{Change, Diff, Item, ItemList, ItemWorld};
use sov_savefmt::json::stringify;
use sov_savefmt::{Code, Error, Result, parallel};

use super::{Conflict, MergedText, Reason, Side, Subject, Versions};

/// Merges the texts of three moved lists, in any spellings. The result is spelt as ours is, and
/// each item keeps the text that its side gave it.
pub fn merge_items(
    base: Option<&str>,
    ours: &str,
    theirs: &str,
    winner: Side,
) -> Result<MergedText> {
    let worlds = parallel::try_map([base.unwrap_or_default(), ours, theirs], |text| {
        ItemList::parse(text).map(|list| ItemWorld::new(None, list))
    })?;
    let worlds = Versions { base: &worlds[0], ours: &worlds[1], theirs: &worlds[2] };
    let mut merge = ItemMerge::new(worlds, winner);
    let merged = loop {
        let merged = merge.world();
        let undone = merged.newly_broken([worlds.ours, worlds.theirs]).into_iter();
        if undone.filter(|(item, code)| merge.mend(&merged, item, *code)).count() == 0 {
            break merged;
        }
    };
    let conflicts = merge.conflicts.iter().map(|(&id, &reason)| {
        let json = |world: &ItemWorld| world.moved().with_id(id).next().map(|it| stringify(&it));
        let values = worlds.map(|world| json(world).and_then(Result::ok));
        Conflict::new(Subject::Item { id: id.into() }, reason, values)
    });
    Ok(MergedText { text: checked_text(merged.moved())?, conflicts: conflicts.collect() })
}

/// Each spelling can hold a type that another would read as a delimiter.
fn checked_text(list: &ItemList) -> Result<String> {
    let text = list.to_text()?.into_owned();
    if !ItemList::parse(&text).is_ok_and(|read| Diff::between(list, &read).is_empty()) {
        return Err(Error::unsuitable(format!(
            "their list has an item whose type cannot be written in the {} spelling, which ours \
             has; convert both to one spelling",
            list.spelling()
        )));
    }
    Ok(text)
}

/// Which side each item that differs between the two comes from.
struct ItemMerge<'w> {
    worlds: Versions<&'w ItemWorld<'w>>,
    winner: Side,
    sources: BTreeMap<&'w str, Side>,
    conflicts: BTreeMap<&'w str, Reason>,
}

impl<'w> ItemMerge<'w> {
    fn new(worlds: Versions<&'w ItemWorld<'w>>, winner: Side) -> Self {
        let mut merge =
            Self { worlds, winner, sources: BTreeMap::new(), conflicts: BTreeMap::new() };
        let mut changed_twice = Vec::new();
        for Change { id, .. } in Diff::between(worlds.ours.moved(), worlds.theirs.moved()).changes()
        {
            // An id may stand in several lists.
            let entries = worlds.map(|world| {
                let mut entries = Vec::from_iter(world.moved().with_id(id));
                entries.sort_by_key(|item| item.list);
                entries
            });
            let newest = entries.newest(PartialEq::eq);
            changed_twice.extend(newest.is_none().then_some(id));
            merge.sources.insert(id, newest.unwrap_or(winner.other()));
        }
        merge.undo(changed_twice, Reason::ChangedTwice);
        merge
    }

    fn world(&self) -> ItemWorld<'w> {
        let mut merged = self.worlds.ours.clone();
        for (id, _) in self.sources.iter().filter(|(_, side)| **side == Side::Theirs) {
            merged.copy_entries(self.worlds.theirs, id);
        }
        merged
    }

    /// Undoes the loser's change that broke an item's link, and says whether there was one.
    fn mend(&mut self, merged: &ItemWorld, item: &Item, code: Code) -> bool {
        if code == Code::ContainerLoop {
            let (mut ids, mut next) = (BTreeSet::new(), Some(item.id));
            while let Some(id) = next.filter(|id| ids.insert(*id)) {
                next = merged.get(id).and_then(|item| item.holder());
            }
            return self.undo(ids, Reason::ContainerLoop);
        }
        let missing = if code == Code::MissingParent { item.parent } else { item.holder() };
        self.undo([item.id].into_iter().chain(missing), Reason::HolderRemoved)
    }

    /// Gives the winner those of `ids` that were the loser's, each as a conflict, and then all that
    /// came or went with them. It says whether there were any.
    fn undo<'i>(&mut self, ids: impl IntoIterator<Item = &'i str>, reason: Reason) -> bool {
        let (winner, loser) = (self.worlds.of(self.winner), self.worlds.of(self.winner.other()));
        let mut undone = Vec::from_iter(ids.into_iter().filter_map(|id| self.give_to_winner(id)));
        self.conflicts.extend(undone.iter().map(|&id| (id, reason)));
        let mut next = 0;
        while let Some(&id) = undone.get(next) {
            let followers = match (winner.get(id), loser.get(id)) {
                // It is back, and so are its contents and its holder if they went with it.
                (Some(item), None) => {
                    let around = winner.contents(id).map(|it| it.id).chain(item.holder());
                    Vec::from_iter(around.filter(|id| loser.get(id).is_none()))
                }
                (None, Some(_)) => loser.contents(id).map(|it| it.id).collect(),
                _ => Vec::new(),
            };
            for id in
                followers.into_iter().filter_map(|id| self.give_to_winner(id)).collect::<Vec<_>>()
            {
                self.conflicts.insert(id, Reason::HolderRemoved);
                undone.push(id);
            }
            next += 1;
        }
        !undone.is_empty()
    }

    fn give_to_winner(&mut self, id: &str) -> Option<&'w str> {
        let (&id, _) = self.sources.get_key_value(id).filter(|(_, side)| **side != self.winner)?;
        self.sources.insert(id, self.winner);
        Some(id)
    }
}
