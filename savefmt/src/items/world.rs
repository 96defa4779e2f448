//! The default items with a moved list laid over them, and the questions a runtime asks of it.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};

use super::index::{Index, Posting, Slot};
use super::{GONE, Item, ItemList, LandKey, Lands, PLAYER};
use crate::{Point, Rect};

/// The side of a cell of the spatial index: a screen covers a handful.
const CELL_SIDE: f64 = 250.0;

/// What items can be looked up by, besides their ids. Each index is built when first needed.
#[derive(Clone, Copy)]
pub(super) enum Lookup {
    List,
    Parent,
    Cell,
}

impl Lookup {
    pub const ALL: [Self; 3] = [Self::List, Self::Parent, Self::Cell];

    pub fn posting(self, item: &Item, slot: Slot) -> Option<Posting> {
        match self {
            Self::List => Some(Posting::new(item.list.as_bytes(), slot)),
            Self::Parent => item.parent.map(|parent| Posting::new(parent.as_bytes(), slot)),
            Self::Cell => {
                let cell = cell_of(item.position);
                item.is_placed().then(|| Posting::new(bytemuck::bytes_of(&cell), slot))
            }
        }
    }
}

fn cell_of(position: Point<f64>) -> [i64; 2] {
    [position.x, position.y].map(|along| (along / CELL_SIDE).floor() as i64)
}

/// What a watched world notes of its edits.
#[derive(Clone, Debug)]
pub(super) struct Journal {
    /// Each item's list and record before the first change to it since the last update.
    pub before: IndexMap<String, Option<(String, String)>>,
    /// The ids whose entries are to be stored.
    pub edited: IndexSet<String>,
}

impl Journal {
    pub fn note_before(&mut self, world: &ItemWorld, id: &str) {
        if !self.before.contains_key(id) {
            let place = world.find(id).next().map(|slot| world.place(slot));
            let item = place.map(|(list, at)| (list.list_of(at).into(), list.record(at).into()));
            self.before.insert(id.to_owned(), item);
        }
    }
}

/// Every item where it is now. A moved item replaces the default of its id, whatever their lists.
#[derive(Clone, Debug)]
pub struct ItemWorld<'a> {
    /// Slots count through the defaults first, and then the moved list.
    pub(super) defaults: Arc<ItemList<'static>>,
    pub(super) moved: ItemList<'a>,
    /// Without lands, an id that the moved list lacks may still exist.
    pub(super) has_lands: bool,
    pub(super) is_replaced: Vec<bool>,
    pub(super) indexes: [OnceLock<Index>; 3],
    pub(super) journal: Option<Journal>,
    pub(super) id_salt: u64,
}

impl<'a> ItemWorld<'a> {
    /// Lays `moved` over the default items of `lands`, if they are at hand.
    pub fn new(lands: Option<&Lands>, moved: ItemList<'a>) -> Self {
        let defaults = lands.map(|lands| lands.defaults.clone()).unwrap_or_default();
        Self::over(defaults, moved, lands.is_some())
    }

    pub(super) fn over(
        defaults: Arc<ItemList<'static>>,
        moved: ItemList<'a>,
        has_lands: bool,
    ) -> Self {
        let mut is_replaced = vec![false; defaults.entries.len()];
        for id in moved.slots().map(|slot| moved.id(slot)) {
            // Defaults that share an id are all marked the first time it comes up.
            for slot in defaults.find(id) {
                if std::mem::replace(&mut is_replaced[slot as usize], true) {
                    break;
                }
            }
        }
        let indexes = Default::default();
        Self { defaults, moved, has_lands, is_replaced, indexes, journal: None, id_salt: 0 }
    }

    /// Says that the world has more lands than those given, as it has for a game that loads them
    /// on the way. An item that is removed then stays gone when its own land turns up.
    pub fn among_other_lands(self) -> Self {
        Self { has_lands: false, ..self }
    }

    /// The moved list, with every edit made so far.
    pub fn moved(&self) -> &ItemList<'a> {
        &self.moved
    }

    /// The item with this id, unless it is gone. Of several, the first.
    pub fn get(&self, id: &str) -> Option<Item<'_>> {
        self.find(id).next().map(|slot| self.item(slot))
    }

    /// Every item that is not gone.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.slots().map(|slot| self.item(slot))
    }

    /// The items of a list: a layer, the player's inventory, or that of the item with this id.
    pub fn contents<'s>(&'s self, list: &str) -> impl Iterator<Item = Item<'s>> {
        self.slots_in(list).map(|slot| self.item(slot))
    }

    /// The items that lie in a rectangle, in any layer. Inventories are left out.
    pub fn within(&self, area: Rect<f64>) -> Vec<Item<'_>> {
        let inside = |item: &Item| item.is_placed() && area.contains(item.position);
        let [left, top] = cell_of(area.origin);
        let [right, bottom] = cell_of(Point::new(area.columns().end, area.rows().end));
        let cells = (right.abs_diff(left) as f64 + 1.0) * (bottom.abs_diff(top) as f64 + 1.0);
        if cells > f64::from(self.slot_count()) {
            return self.items().filter(inside).collect();
        }
        let mut found = Vec::new();
        for cell in (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])) {
            let slots = self.candidates(Lookup::Cell, bytemuck::bytes_of(&cell));
            let items = slots.map(|slot| self.item(slot));
            found.extend(items.filter(|item| inside(item) && cell_of(item.position) == cell));
        }
        found
    }

    /// What a player in `land` needs: the items in it and its eight neighbours, the player's
    /// inventory, and all that those hold, however deep.
    pub fn around(&self, land: LandKey) -> Vec<Item<'_>> {
        let mut items = self.within(land.surrounds());
        items.extend(self.contents(PLAYER));
        self.add_contents(&mut items);
        items
    }

    /// Every item that is not gone, as one list to compare with another.
    pub fn resolved(&self) -> ItemList<'static> {
        let mut resolved = ItemList::default();
        for (list, slot) in self.slots().map(|slot| self.place(slot)) {
            resolved.pack(list.list_of(slot), list.record(slot), 0);
        }
        resolved.index_ids();
        resolved
    }

    /// Appends all that `items` hold. A loop of containers is walked once.
    pub(super) fn add_contents<'s>(&'s self, items: &mut Vec<Item<'s>>) {
        let mut opened = HashSet::new();
        let mut next = 0;
        while let Some(&Item { id, .. }) = items.get(next) {
            if !opened.contains(id) && self.slots_in(id).next().is_some() {
                opened.insert(id);
                items.extend(self.contents(id));
            }
            next += 1;
        }
    }

    pub(super) fn first_moved_slot(&self) -> Slot {
        self.defaults.entries.len() as Slot
    }

    pub(super) fn slot_count(&self) -> Slot {
        self.first_moved_slot() + self.moved.entries.len() as Slot
    }

    /// The list that holds a slot, and its slot there.
    pub(super) fn place(&self, slot: Slot) -> (&ItemList<'a>, Slot) {
        match slot.checked_sub(self.first_moved_slot()) {
            Some(slot) => (&self.moved, slot),
            None => (&self.defaults, slot),
        }
    }

    pub(super) fn item(&self, slot: Slot) -> Item<'_> {
        let (list, slot) = self.place(slot);
        list.item(slot)
    }

    pub(super) fn list_of(&self, slot: Slot) -> &str {
        let (list, slot) = self.place(slot);
        list.list_of(slot)
    }

    fn is_present(&self, slot: Slot) -> bool {
        let (list, own_slot) = self.place(slot);
        let is_replaced = self.is_replaced.get(slot as usize) == Some(&true);
        !is_replaced && list.is_live(own_slot) && list.list_of(own_slot) != GONE
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.slot_count()).filter(|slot| self.is_present(*slot))
    }

    pub(super) fn find(&self, id: &str) -> impl Iterator<Item = Slot> {
        let moved = self.moved.find(id).map(|slot| slot + self.first_moved_slot());
        let defaults = self.defaults.find(id).take_while(|slot| !self.is_replaced[*slot as usize]);
        moved.chain(defaults).filter(|slot| self.is_present(*slot))
    }

    fn slots_in(&self, list: &str) -> impl Iterator<Item = Slot> {
        let candidates = self.candidates(Lookup::List, list.as_bytes());
        candidates.filter(move |slot| self.list_of(*slot) == list)
    }

    pub(super) fn candidates(&self, by: Lookup, key: &[u8]) -> impl Iterator<Item = Slot> {
        let index = self.indexes[by as usize].get_or_init(|| {
            let postings = (0..self.slot_count()).filter_map(|at| by.posting(&self.item(at), at));
            Index::new(postings.collect())
        });
        index.candidates(key).filter(|slot| self.is_present(*slot))
    }
}
