//! How much a list holds.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use sov_savefmt::items::{GONE, ItemList, STORAGE_QUOTA};

/// The counts and the size of a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Totals {
    /// How many items it has, those that are gone included.
    pub items: usize,
    /// How many lists have an item.
    pub lists: usize,
    /// What is not gone, by type.
    pub types: BTreeMap<String, TypeTotal>,
    /// The room that the moved list takes.
    pub storage: Option<Storage>,
}

/// The size of a moved list against a browser's quota.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Storage {
    /// How many characters the game would store.
    pub characters: usize,
    /// About how many a browser allows.
    pub quota: usize,
}

/// How much there is of one type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TypeTotal {
    /// The number of items.
    pub items: usize,
    /// The sum of their quantities.
    pub qty: f64,
}

impl Totals {
    /// Counts the items of `list`, and measures the moved list that is `stored` for it, if any.
    pub fn of(list: &ItemList, stored: Option<&ItemList>) -> Self {
        let (mut items, mut lists) = (0, HashSet::new());
        let mut types = BTreeMap::<&str, TypeTotal>::new();
        for item in list.items() {
            items += 1;
            lists.insert(item.list);
            if item.list != GONE {
                let total = types.entry(item.kind).or_default();
                *total = TypeTotal { items: total.items + 1, qty: total.qty + item.qty };
            }
        }
        let types = types.into_iter().map(|(kind, total)| (kind.to_owned(), total)).collect();
        let storage =
            stored.map(|moved| Storage { characters: moved.stored_length(), quota: STORAGE_QUOTA });
        Self { items, lists: lists.len(), types, storage }
    }
}

impl Storage {
    /// The part of the quota that the list takes, in percent.
    pub fn percent(self) -> f64 {
        100.0 * self.characters as f64 / self.quota as f64
    }
}
