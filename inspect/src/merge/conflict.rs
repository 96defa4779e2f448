//! What a merge could not take from both sides, and why.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use sov_savefmt::json::excerpt;
use sov_savefmt::{Layer, Point, PointKind, Rect, Size, TileSet, keyed_enum};

use super::Versions;
use crate::Json;
use crate::support::wording::counted;

/// The field of a nation that holds its capital, as a tile's index.
pub(super) const CAPITAL: &str = "capital";

/// A place where the result holds the winner's version, and lacks a change of the other side's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// What it is about.
    #[serde(flatten)]
    pub subject: Subject,
    /// Why the changes cannot both hold. Only a region has several reasons.
    pub reasons: Vec<Reason>,
    /// The subject in each file that has it. A region has no values.
    #[serde(flatten)]
    pub values: Option<Versions<Option<Json>>>,
}

impl Conflict {
    /// `values` are JSON.
    pub(super) fn new(
        subject: Subject,
        reason: Reason,
        values: Versions<Option<impl AsRef<str>>>,
    ) -> Self {
        let values = values.map(|json| json.map(|json| Json::of(json.as_ref())));
        Self { subject, reasons: vec![reason], values: Some(values) }
    }

    /// Where one of the `values` lies on a map of `size`, if they are the tiles of a capital.
    pub fn position(&self, value: &Json, size: Size) -> Option<Point> {
        let Subject::Nation { field: Some(field), .. } = &self.subject else { return None };
        let tile = value.text().parse().ok().filter(|&tile| tile < size.tiles());
        tile.filter(|_| field == CAPITAL).map(|tile| size.point_at(tile))
    }
}

/// A merged item list or state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MergedText {
    /// The result, spelt as ours is.
    pub text: String,
    /// Where it holds only the winner's change.
    pub conflicts: Vec<Conflict>,
}

/// What a conflict is about. Its `Display` form names it for a person.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub enum Subject {
    /// Tiles, with the points and capitals on them.
    Region(Region),
    /// A key of a save's header, or one that a state has beside its flags and tags.
    Key { key: String },
    /// A nation's field, or with no `field` the nation itself. One that is left out has no number.
    Nation { number: Option<usize>, name: Option<String>, field: Option<String> },
    /// A strategic point.
    Point {
        #[serde(flatten)]
        at: Point,
        #[serde(rename = "type")]
        kind: PointKind,
    },
    /// The name that an author gave to the place at a tile.
    Place {
        #[serde(flatten)]
        at: Point,
    },
    /// An item.
    Item { id: String },
    /// A flag.
    Flag { partition: String, name: String },
    /// A tag.
    Tag { partition: String, name: String },
}

/// Tiles that the result takes from the winner in every layer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Region {
    /// Its bounding box.
    pub area: Rect,
    /// The contested tiles, and all of the losing side's terrain edits that reach them.
    #[serde(serialize_with = "as_count")]
    pub tiles: TileSet,
    /// The tiles on which the two sides' changes cannot both hold.
    #[serde(serialize_with = "as_count")]
    pub contested: TileSet,
    /// The layers in which the losing side had changed it.
    pub layers: Vec<Layer>,
}

fn as_count<S: serde::Serializer>(tiles: &TileSet, serializer: S) -> Result<S::Ok, S::Error> {
    tiles.count().serialize(serializer)
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Region(Region { area, tiles, .. }) => {
                let (tiles, x, y) = (counted(tiles.count(), "tile"), area.columns(), area.rows());
                write!(f, "region of {tiles} in x {x:?}, y {y:?}")
            }
            Self::Key { key } => write!(f, "key {}", excerpt(key)),
            Self::Nation { number, name, field } => {
                f.write_str("nation")?;
                number.map_or(Ok(()), |number| write!(f, " {number}"))?;
                name.as_ref().map_or(Ok(()), |name| write!(f, " ({})", excerpt(name)))?;
                field.as_ref().map_or(Ok(()), |field| write!(f, ", {}", excerpt(field)))
            }
            Self::Point { at, kind } => write!(f, "{kind} at {at}"),
            Self::Place { at } => write!(f, "name of the place at {at}"),
            Self::Item { id } => write!(f, "item {}", excerpt(id)),
            Self::Flag { partition, name } => write!(f, "flag {partition}.{name}"),
            Self::Tag { partition, name } => write!(f, "tag {partition}.{name}"),
        }
    }
}

keyed_enum! {
    /// Why two changes cannot both hold.
    pub enum Reason {
        ChangedTwice = "changed-twice",
        LayersDisagree = "layers-disagree",
        RiverBroken = "river-broken",
        PointLost = "point-lost",
        CapitalLost = "capital-lost",
        WholeMap = "whole-map",
        NationsDiffer = "nations-differ",
        HolderRemoved = "holder-removed",
        ContainerLoop = "container-loop",
    }
}

impl Reason {
    /// The reason as a clause for a person.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::ChangedTwice => "changed in two ways",
            Self::LayersDisagree => "the layers would disagree, as with an owner on water",
            Self::RiverBroken => "one side's river would lose its bed or its outlet",
            Self::PointLost => "a strategic point would lose the ground that it names",
            Self::CapitalLost => "the land under a capital is contested",
            Self::WholeMap => "a change to the whole map cannot be taken in part",
            Self::NationsDiffer => "the sides do not number the same nations",
            Self::HolderRemoved => "one side removed a holder or parent that the other uses",
            Self::ContainerLoop => "a container would be inside itself",
        }
    }
}
