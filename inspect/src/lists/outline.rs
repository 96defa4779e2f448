//! A list's containers as a tree.

use std::collections::{BTreeMap, HashSet};

use sov_savefmt::items::{Item, ItemList};

/// A list that no item holds, with everything in it.
#[derive(Debug, PartialEq)]
pub struct Branch<'a> {
    /// A reserved list, the inventory of an item that is elsewhere, or one on a loop.
    pub list: &'a str,
    /// Each item and how deep it lies, followed by its contents.
    pub items: Vec<(usize, Item<'a>)>,
}

/// Every item once: reserved lists first, and in each list by id.
pub fn outline<'a>(list: &'a ItemList) -> Vec<Branch<'a>> {
    let mut unvisited = BTreeMap::<&str, Vec<Item>>::new();
    list.items().for_each(|item| unvisited.entry(item.list).or_default().push(item));
    let holders: HashSet<&str> =
        list.items().map(|item| item.id).filter(|id| unvisited.contains_key(id)).collect();
    let mut roots: Vec<&str> = unvisited.keys().copied().collect();
    roots.sort_by_key(|list| (holders.contains(list), !list.starts_with('_')));

    let mut open = |list, depth| {
        let mut items = unvisited.remove(list).unwrap_or_default();
        items.sort_by(|a, b| b.id.cmp(a.id));
        items.into_iter().map(move |item| (depth, item))
    };
    let mut branches = Vec::new();
    for list in roots {
        // A stack of our own, since containers nest deeper than calls can.
        let (mut stack, mut items) = (Vec::from_iter(open(list, 0)), Vec::new());
        while let Some((depth, item)) = stack.pop() {
            items.push((depth, item));
            stack.extend(open(item.id, depth + 1));
        }
        if !items.is_empty() {
            branches.push(Branch { list, items });
        }
    }
    branches
}
