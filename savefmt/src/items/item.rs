//! One item, and the lists that it can be in.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::Point;

/// The list of items that lie on the ground.
pub const SURFACE: &str = "_s";
/// The player's inventory.
pub const PLAYER: &str = "_me";
/// The list of items that are gone. The game itself does not know it.
pub const GONE: &str = "_x";

/// The reserved lists, with what each is called in prose.
pub(super) const RESERVED: [(&str, &str); 8] = [
    (SURFACE, "the surface"),
    ("_u", "underground"),
    ("_o", "overhead"),
    ("_r", "the raised layer"),
    ("_g", "the ghosts"),
    ("_d", "the shadows"),
    (PLAYER, "the player's inventory"),
    (GONE, "gone"),
];

/// What a reserved list is called in prose.
pub fn list_title(list: &str) -> Option<&'static str> {
    RESERVED.into_iter().find(|it| it.0 == list).map(|it| it.1)
}

/// Whether the items of a list have a place in the world, unlike those carried or gone.
pub fn is_placed(list: &str) -> bool {
    list.starts_with('_') && list != PLAYER && list != GONE
}

/// An item, with its empty fields filled in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item<'a> {
    /// Unique in the world.
    pub id: &'a str,
    /// A reserved list, or the id of the item that holds this one.
    pub list: &'a str,
    /// The item that this one belongs to.
    pub parent: Option<&'a str>,
    /// The item's type, such as `rock_02`.
    pub kind: &'a str,
    /// How many there are.
    pub qty: f64,
    /// Where it is.
    pub position: Point<f64>,
}

impl<'a> Item<'a> {
    /// One item of a type at the origin, with no parent.
    pub fn new(id: &'a str, list: &'a str, kind: &'a str) -> Self {
        Self { id, list, parent: None, kind, qty: 1.0, position: Point::default() }
    }

    /// The same item at another position.
    pub fn at(self, position: Point<f64>) -> Self {
        Self { position, ..self }
    }

    /// Whether the item has a place in the world, unlike one that is carried or gone.
    pub fn is_placed(&self) -> bool {
        is_placed(self.list)
    }

    /// The id of the item whose inventory this one is in.
    pub fn holder(&self) -> Option<&'a str> {
        (!self.list.starts_with('_')).then_some(self.list)
    }
}

/// `{"id", "list", "type", "qty", "x", "y"}`, and `"parent"` if there is one.
impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut item =
            serializer.serialize_struct("Item", 6 + usize::from(self.parent.is_some()))?;
        item.serialize_field("id", self.id)?;
        item.serialize_field("list", self.list)?;
        item.serialize_field("type", self.kind)?;
        item.serialize_field("qty", &self.qty)?;
        item.serialize_field("x", &self.position.x)?;
        item.serialize_field("y", &self.position.y)?;
        if let Some(parent) = self.parent {
            item.serialize_field("parent", parent)?;
        }
        item.end()
    }
}
