//! The part of a difference between two saves that lies in their moved lists and states.

use anyhow::Result;
use serde::Serialize;
use serde::ser::SerializeMap;
use sov_savefmt::items::{Diff, ItemList, Lands};
use sov_savefmt::{Header, keys, state};

use super::{StateChanges, over, print_items};
use crate::carrier::{Carrier, Part};
use crate::console::Console;
use crate::input::Input;

/// How the moved lists and the states of two saves differ.
///
/// Serializes as a map with `items` and `state`, to be flattened into a larger one.
pub struct Embedded {
    lists: Option<[ItemList<'static>; 2]>,
    state: Option<StateChanges>,
}

impl Embedded {
    /// A part that cannot be read gets a warning, and is left out; see [`covers`](Self::covers).
    pub fn between(
        saves: [(&Input, &Header); 2],
        lands: Option<&Lands>,
        console: &Console,
    ) -> Self {
        fn both<T>(read: [Result<T>; 2], console: &Console) -> Option<[T; 2]> {
            let [before, after] = read.map(|it| it.map_err(|error| console.warn(error)).ok());
            Some([before?, after?])
        }
        let lists = saves.map(|(input, header)| {
            let carrier = Carrier::in_header(input, header, Part::Items)?;
            Ok(over(lands, carrier.list(console)?).into_owned())
        });
        let states = saves
            .map(|(input, header)| Carrier::in_header(input, header, Part::State)?.state(console));
        let state = both(states, console).map(|[a, b]| StateChanges(state::diff(&a, &b)));
        Self { lists: both(lists, console), state }
    }

    /// Whether this header key was compared here. If not, compare it as any other key.
    pub fn covers(&self, key: &str) -> bool {
        (key == keys::ITEMS && self.lists.is_some()) || (key == keys::STATE && self.state.is_some())
    }

    fn items(&self) -> Option<Diff<'_>> {
        self.lists.as_ref().map(|[before, after]| Diff::between(before, after))
    }

    pub fn is_empty(&self) -> bool {
        self.items().is_none_or(|diff| diff.is_empty())
            && self.state.as_ref().is_none_or(|changes| changes.0.is_empty())
    }

    pub fn print(&self, console: &Console) {
        self.items().iter().for_each(|diff| print_items(diff, console));
        self.state.iter().for_each(|changes| changes.print(console));
    }
}

impl Serialize for Embedded {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry(keys::ITEMS, &self.items())?;
        map.serialize_entry(keys::STATE, &self.state)?;
        map.end()
    }
}
