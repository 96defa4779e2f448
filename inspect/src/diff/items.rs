//! How items and states differ, whether they are files of their own or parts of saves.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};
use sov_savefmt::items::{Background, Diff, ItemList, ItemWorld, Lands};
use sov_savefmt::parallel;
use sov_savefmt::state::{self, State, ValueKind};

/// One side of a comparison of items.
#[derive(Clone, Debug)]
pub enum ItemSide<'a> {
    /// The default items of some lands.
    Lands(&'a Lands),
    /// A moved list.
    Moved(Box<ItemList<'a>>),
}

/// The items of two sides, ready to be compared. It serializes as its [`changes`](Self::changes).
#[derive(Clone, Debug)]
pub struct ItemDiff<'a> {
    lists: [Cow<'a, ItemList<'a>>; 2],
    /// The lands whose colour differs, where both sides are lands.
    pub backgrounds: Vec<BackgroundChange>,
}

/// A land whose ground has another colour.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BackgroundChange {
    /// The land, as `X_Y`.
    pub land: String,
    /// Its colour on the earlier side.
    pub before: Option<Background>,
    /// Its colour on the later side.
    pub after: Option<Background>,
}

impl<'a> ItemDiff<'a> {
    /// Moved lists are first laid over `lands` or, without those, over the other side's lands.
    pub fn between([before, after]: [ItemSide<'a>; 2], lands: Option<&Lands>) -> Self {
        let (own_lands, backgrounds) = match (&before, &after) {
            (ItemSide::Lands(before), ItemSide::Lands(after)) => {
                (None, backgrounds([before, after]))
            }
            (ItemSide::Lands(own), _) | (_, ItemSide::Lands(own)) => (Some(*own), Vec::new()),
            _ => (None, Vec::new()),
        };
        let list = |side| match (side, lands.or(own_lands)) {
            (ItemSide::Lands(lands), _) => Cow::Borrowed(lands.defaults()),
            (ItemSide::Moved(moved), None) => Cow::Owned(*moved),
            (ItemSide::Moved(moved), lands) => Cow::Owned(ItemWorld::new(lands, *moved).resolved()),
        };
        Self { lists: parallel::join(|| list(before), || list(after)).into(), backgrounds }
    }

    /// Pairs the items by id, and gives those that differ.
    pub fn changes(&self) -> Diff<'_> {
        Diff::between(&self.lists[0], &self.lists[1])
    }
}

impl Serialize for ItemDiff<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.changes().serialize(serializer)
    }
}

fn backgrounds(sides: [&Lands; 2]) -> Vec<BackgroundChange> {
    let [before, after] = sides.map(|lands| {
        let lands = lands.lands().iter();
        BTreeMap::from_iter(lands.filter_map(|land| Some((land.key, land.background.clone()?))))
    });
    let keys = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let changes = keys.into_iter().map(|key| BackgroundChange {
        land: key.to_string(),
        before: before.get(key).cloned(),
        after: after.get(key).cloned(),
    });
    changes.filter(|land| land.before != land.after).collect()
}

/// How two states differ. It serializes as `{"flags": […], "tags": […]}`.
#[derive(Clone, Debug, PartialEq)]
pub struct StateDiff {
    /// Flags and then tags, by partition and name.
    pub changes: Vec<state::Change>,
}

impl StateDiff {
    /// What changed from `before` to `after`.
    pub fn between(before: &State, after: &State) -> Self {
        Self { changes: state::diff(before, after) }
    }
}

impl Serialize for StateDiff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let of_kind = |kind| Vec::from_iter(self.changes.iter().filter(|it| it.kind == kind));
        serializer.collect_map(ValueKind::ALL.map(|kind| (kind, of_kind(kind))))
    }
}
