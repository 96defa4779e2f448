//! The names that an author gives to places.

use serde::{Deserialize, Serialize};

use crate::{Point, keyed_enum};

keyed_enum! {
    /// What can be named on a map, besides a nation.
    #[non_exhaustive]
    pub enum PlaceKind {
        Sea = "sea",
        Island = "island",
        Lake = "lake",
        River = "river",
        Range = "range",
        Capital = "capital",
        Point = "point",
    }
}

/// An author's name for whatever lies at a tile, or within a few tiles of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlaceName {
    /// The tile, stored as `[x, y]`.
    #[serde(with = "pair")]
    pub at: Point,
    /// The whole name, such as "Lake Ory".
    pub name: String,
    /// Settles what is meant where several things share the tile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<PlaceKind>,
}

impl PlaceName {
    /// How many tiles from its place a name may be.
    pub const REACH: usize = 3;

    /// Which of these capitals it names, if any. A capital comes before all else that is near.
    pub fn capital_among<T>(&self, capitals: impl IntoIterator<Item = (T, Point)>) -> Option<T> {
        let reach = match self.kind {
            Some(PlaceKind::Capital) => Self::REACH,
            None => 2,
            Some(_) => return None,
        };
        let near = capitals.into_iter().filter(|(_, at)| {
            at.x.abs_diff(self.at.x).max(at.y.abs_diff(self.at.y)) <= reach
                && at.squared_distance(self.at) <= reach * reach
        });
        near.min_by_key(|(_, at)| at.squared_distance(self.at)).map(|(capital, _)| capital)
    }
}

mod pair {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Point;

    pub fn serialize<S: Serializer>(at: &Point, serializer: S) -> Result<S::Ok, S::Error> {
        [at.x, at.y].serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Point, D::Error> {
        Deserialize::deserialize(deserializer).map(|[x, y]: [usize; 2]| Point::new(x, y))
    }
}
