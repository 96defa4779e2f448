//! Edits to a world. Each goes into the moved list, and one that is refused changes nothing.

use std::collections::HashSet;

use super::digits::decimal_sum;
use super::index::Slot;
use super::list::Status;
use super::world::Lookup;
use super::{GONE, Item, ItemWorld, PLAYER, SURFACE, is_placed, list_title, record};
use crate::finding::report::excerpt;
use crate::{Error, Point, Result, Vector};

const ID_DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// Long enough to miss the ids of lands that are not at hand, or not yet written.
const FRESH_ID_LENGTH: usize = 8;

impl ItemWorld<'_> {
    /// Puts an item down at a world position, in `layer` if one is given. Otherwise it stays in
    /// its layer, or comes out of an inventory onto the surface.
    pub fn move_to(&mut self, id: &str, position: Point<f64>, layer: Option<&str>) -> Result<()> {
        let item = self.only(id)?;
        let list = layer.unwrap_or(if item.is_placed() { item.list } else { SURFACE });
        if !is_placed(list) {
            return misuse(format!("expected a layer such as _s or _u, found {}", excerpt(list)));
        }
        if layer.is_some() {
            self.check_destination(id, list)?;
        }
        let (list, text) = (list.to_owned(), record::encode(&Item { list, position, ..item })?);
        self.store(&list, text);
        Ok(())
    }

    /// Moves an item that lies in a layer, into another `layer` if one is given.
    pub fn move_by(&mut self, id: &str, by: Vector<f64>, layer: Option<&str>) -> Result<()> {
        let item = self.only(id)?;
        if !item.is_placed() {
            return misuse(format!("{} is in an inventory, so it needs a position", excerpt(id)));
        }
        let Point { x, y } = item.position;
        self.move_to(id, Point::new(decimal_sum(x, by.x), decimal_sum(y, by.y)), layer)
    }

    /// Puts an item in the inventory of the item `holder`, or of the player if that is `_me`.
    pub fn put_in(&mut self, id: &str, holder: &str) -> Result<()> {
        let item = Item { list: holder, position: Point::default(), ..self.only(id)? };
        if item.is_placed() {
            return misuse(format!(
                "{} is a layer, where an item needs a position",
                excerpt(holder)
            ));
        }
        self.check_destination(id, holder)?;
        self.store(holder, record::encode(&item)?);
        Ok(())
    }

    /// Adds an item, and returns its id. If `item.id` is empty, it gets a fresh one.
    pub fn add(&mut self, item: Item) -> Result<String> {
        let id = if item.id.is_empty() { self.fresh_id(&item) } else { item.id.to_owned() };
        let text = record::encode(&Item { id: &id, ..item })?;
        if item.kind.contains(char::is_whitespace) {
            let kind = excerpt(item.kind);
            return misuse(format!("cannot write the type {kind}: white space separates lists"));
        }
        if self.is_taken(&id) {
            return misuse(format!("the id {} is taken", excerpt(&id)));
        }
        if item.qty < 0.0 {
            return misuse(format!("a quantity is 0 or more, not {}", item.qty));
        }
        self.check_destination(&id, item.list)?;
        item.parent.map_or(Ok(()), |parent| self.check_exists(parent))?;
        self.store(item.list, text);
        Ok(id)
    }

    /// Removes an item with all that it holds, and returns their ids. Whatever had one of them
    /// as its parent stays, with none.
    ///
    /// An item that has a default, or may have one in lands not at hand, goes to the list `_x`.
    pub fn remove(&mut self, id: &str) -> Result<Vec<String>> {
        let mut items = vec![self.only(id)?];
        self.add_contents(&mut items);
        let mut ids = HashSet::new();
        items.retain(|item| ids.insert(item.id));
        let mut edits = Vec::new();
        for item in &items {
            self.only(item.id)?;
            edits.push((GONE.to_owned(), record::spell(&Item { list: GONE, ..*item })));
            for slot in self.candidates(Lookup::Parent, item.id.as_bytes()) {
                let child = self.item(slot);
                if child.parent == Some(item.id) && !ids.contains(child.id) {
                    let orphan = Item { parent: None, ..self.only(child.id)? };
                    edits.push((child.list.to_owned(), record::spell(&orphan)));
                }
            }
        }
        let removed = items.iter().map(|item| item.id.to_owned()).collect();
        for (list, text) in edits {
            let id = record::id_of(&text);
            match list == GONE && self.has_lands && self.defaults.find(id).next().is_none() {
                true => self.forget(id)?,
                false => self.store(&list, text),
            }
        }
        Ok(removed)
    }

    /// Drops an item's entry from the moved list, which brings back its default if it has one.
    pub fn forget(&mut self, id: &str) -> Result<()> {
        let slots: Vec<Slot> = self.moved.find(id).collect();
        match slots[..] {
            [] => misuse(format!("the moved list has no item {}", excerpt(id))),
            [slot] => {
                self.drop_entry(slot);
                Ok(())
            }
            _ => Err(ambiguous(id, slots.iter().map(|slot| self.moved.list_of(*slot)))),
        }
    }

    /// Drops the entries that change nothing, and returns how many: those that equal their
    /// default, and those that a later one in their list overrides.
    pub fn compact(&mut self) -> usize {
        let is_idle = |slot: &Slot| {
            self.moved.entry(*slot).status == Status::Shadowed || self.is_redundant(*slot)
        };
        let idle: Vec<Slot> = (0..self.moved.entries.len() as Slot).filter(is_idle).collect();
        for slot in &idle {
            match self.moved.is_live(*slot) {
                true => self.drop_entry(*slot),
                false => self.moved.remove(*slot),
            }
        }
        idle.len()
    }

    /// Whether the world would be the same without this entry of the moved list.
    pub(super) fn is_redundant(&self, slot: Slot) -> bool {
        let id = self.moved.id(slot);
        self.moved.is_live(slot)
            && self.defaults.with_id(id).take(2).eq([self.moved.item(slot)])
            && self.moved.find(id).nth(1).is_none()
    }

    /// The one item that an edit by this id can mean.
    fn only(&self, id: &str) -> Result<Item<'_>> {
        let mut items: Vec<Item> = self.moved.with_id(id).collect();
        if items.is_empty() {
            items.extend(self.defaults.with_id(id));
        }
        let quoted = || excerpt(id);
        match items[..] {
            [item] if item.list == GONE => misuse(format!("the item {} is gone", quoted())),
            [item] => Ok(item),
            [] if self.has_lands => misuse(format!("no item has the id {}", quoted())),
            [] => misuse(format!(
                "the moved list has no item {}; a default item needs its lands",
                quoted()
            )),
            _ => Err(ambiguous(id, items.iter().map(|item| item.list))),
        }
    }

    fn check_exists(&self, id: &str) -> Result<()> {
        if self.has_lands || self.is_taken(id) { self.only(id).map(drop) } else { Ok(()) }
    }

    fn check_destination(&self, id: &str, list: &str) -> Result<()> {
        if list.starts_with('_') {
            return match list != GONE && list_title(list).is_some() {
                true => Ok(()),
                false => misuse(format!(
                    "expected one of the lists _s, _u, _o, _r, _g, _d and {PLAYER}, found {}",
                    excerpt(list)
                )),
            };
        }
        self.check_exists(list)?;
        let holds_nothing = || self.contents(id).next().is_none();
        if list != id && holds_nothing() {
            return Ok(());
        }
        let holders = std::iter::successors(Some(list), |holder| self.get(holder)?.holder());
        // The bound ends the walk where the holders already form a loop.
        match holders.take(self.slot_count() as usize + 1).any(|holder| holder == id) {
            true => misuse(format!("that would put {} inside itself", excerpt(id))),
            false => Ok(()),
        }
    }

    fn is_taken(&self, id: &str) -> bool {
        self.moved.find(id).chain(self.defaults.find(id)).next().is_some()
    }

    /// The same edit of the same list gives the same id, so scripted edits can be repeated.
    fn fresh_id(&self, item: &Item) -> String {
        let text = record::spell(item);
        let candidate = |attempt| {
            let mut hash =
                xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), attempt ^ self.id_salt);
            let digit = |place| {
                // The game uses an id as a CSS selector, which cannot start with a number.
                let digits = &ID_DIGITS[if place == 0 { 10 } else { 0 }..];
                let base = digits.len() as u64;
                let digit = digits[(hash % base) as usize];
                hash /= base;
                char::from(digit)
            };
            (0..FRESH_ID_LENGTH).map(digit).collect::<String>()
        };
        let is_free = |id: &String| !self.is_taken(id) && self.contents(id).next().is_none();
        (self.moved.entries.len() as u64..).map(candidate).find(is_free).expect("ids never run out")
    }

    /// Makes a valid record the moved list's one entry for its id.
    pub(super) fn store(&mut self, list: &str, text: String) {
        self.note_edit(|_| record::id_of(&text).to_owned());
        let old = self.moved.find(record::id_of(&text)).next();
        if let Some(slot) = old {
            self.track(slot, false);
        }
        let slot = self.moved.put(old, list, text);
        self.track(slot, true);
    }

    pub(super) fn drop_entry(&mut self, slot: Slot) {
        self.note_edit(|world| world.moved.id(slot).to_owned());
        self.track(slot, false);
        self.moved.remove(slot);
    }

    fn note_edit(&mut self, id: impl FnOnce(&Self) -> String) {
        if let Some(mut journal) = self.journal.take() {
            let id = id(self);
            journal.note_before(self, &id);
            journal.edited.insert(id);
            self.journal = Some(journal);
        }
    }

    /// Tells the indexes, and the default that it replaces, that an entry has come or is going.
    pub(super) fn track(&mut self, slot: Slot, is_there: bool) {
        let (item, world_slot) = (self.moved.item(slot), self.first_moved_slot() + slot);
        for default in self.defaults.find(item.id) {
            self.is_replaced[default as usize] = is_there;
        }
        for (lookup, index) in Lookup::ALL.into_iter().zip(&mut self.indexes) {
            match index.get_mut().zip(lookup.posting(&item, world_slot)) {
                Some((index, posting)) if is_there => index.insert(posting),
                Some((index, posting)) => index.release(posting),
                None => {}
            }
        }
    }
}

fn misuse<T>(message: String) -> Result<T> {
    Err(Error::Misuse(message))
}

fn ambiguous<'l>(id: &str, lists: impl Iterator<Item = &'l str>) -> Error {
    let lists: Vec<_> = lists.take(2).map(excerpt).collect();
    Error::unsuitable(format!(
        "the id {} is ambiguous: one item in {} has it; give one of them another id first",
        excerpt(id),
        lists.join(" and one in ")
    ))
}
