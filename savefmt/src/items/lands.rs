//! The lands of a world, and their default items as one list.

use std::sync::Arc;

use super::index::Slot;
use super::{ItemList, Land, record};

/// A world's lands.
#[derive(Clone, Debug, Default)]
pub struct Lands {
    lands: Vec<Land>,
    /// Each land's first slot among the defaults.
    starts: Vec<Slot>,
    pub(super) defaults: Arc<ItemList<'static>>,
}

impl Lands {
    /// Gathers lands, keeping their order. Where two have the same id, both items are kept.
    pub fn new(lands: Vec<Land>) -> Self {
        let mut defaults = ItemList::default();
        let mut starts = Vec::new();
        for Land { key, list, .. } in &lands {
            starts.push(defaults.entries.len() as Slot);
            for slot in list.slots() {
                let item = list.item(slot);
                let text = match item.is_placed() {
                    true => &record::spell(&item.at(item.position + key.offset())),
                    false => list.record(slot),
                };
                defaults.pack(item.list, text, list.entry(slot).offset);
            }
        }
        defaults.index_ids();
        Self { lands, starts, defaults: Arc::new(defaults) }
    }

    /// The lands, in the order given.
    pub fn lands(&self) -> &[Land] {
        &self.lands
    }

    /// The default items of every land, at world positions.
    pub fn defaults(&self) -> &ItemList<'static> {
        &self.defaults
    }

    /// The number of the land that a default item comes from.
    pub(super) fn land_of(&self, slot: Slot) -> usize {
        self.starts.partition_point(|start| *start <= slot) - 1
    }
}
