//! One land file: `{"defaultData": "<lists>", "backgroundColor": …}`.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use serde::Serialize;

use super::item::RESERVED;
use super::{Item, ItemList};
use crate::finding::report::{Report, excerpt};
use crate::text::literal::{self, Node, Value};
use crate::{Code, Error, Finding, Point, Rect, Result, Vector, json};

/// The width and height of a land.
pub const LAND_SIDE: f64 = 1000.0;

/// Which land: its column and row. Written `X_Y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LandKey {
    /// The column, growing eastward.
    pub x: i64,
    /// The row, growing southward.
    pub y: i64,
}

impl LandKey {
    /// The land in column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The land that a world position lies in.
    pub fn of(position: Point<f64>) -> Self {
        let index = |along: f64| along.div_euclid(LAND_SIDE) as i64;
        Self::new(index(position.x), index(position.y))
    }

    /// The land of a file named `land_<X>_<Y>.json`.
    pub fn from_file_name(name: &str) -> Option<Self> {
        name.strip_prefix("land_")?.strip_suffix(".json")?.parse().ok()
    }

    /// The land of the file at `path`, going by its name.
    pub fn from_path(path: &Path) -> Option<Self> {
        Self::from_file_name(path.file_name()?.to_str()?)
    }

    /// The name of the land's file.
    pub fn file_name(self) -> String {
        format!("land_{self}.json")
    }

    /// What to add to a local position to get the world position.
    pub fn offset(self) -> Vector<f64> {
        Vector::new(self.x as f64 * LAND_SIDE, self.y as f64 * LAND_SIDE)
    }

    /// The land and its eight neighbours.
    pub fn surrounds(self) -> Rect<f64> {
        let Vector { x, y } = self.offset();
        Rect::new(x - LAND_SIDE, y - LAND_SIDE, 3.0 * LAND_SIDE, 3.0 * LAND_SIDE)
    }
}

impl fmt::Display for LandKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.x, self.y)
    }
}

impl FromStr for LandKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let key = |(x, y): (&str, &str)| Some(Self::new(x.parse().ok()?, y.parse().ok()?));
        text.split_once('_').and_then(key).ok_or_else(|| {
            Error::Misuse(format!("expected a land as X_Y, such as 1_0, found {}", excerpt(text)))
        })
    }
}

/// The colour of a land's ground.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Background {
    /// A CSS colour, such as `seagreen`.
    Named(String),
    /// Channels from 0 to 255.
    Rgb {
        /// Red.
        r: f64,
        /// Green.
        g: f64,
        /// Blue.
        b: f64,
    },
}

/// A land's default items, at local positions, and its colour.
#[derive(Clone, Debug)]
pub struct Land {
    /// Which land it is.
    pub key: LandKey,
    /// The colour of its ground.
    pub background: Option<Background>,
    pub(super) list: ItemList<'static>,
    file: String,
    /// Where `file` has the quoted list.
    data: Range<usize>,
}

impl Land {
    /// The text of a land file with these items, whose positions are local. It has every
    /// reserved list, since the game throws on a moved list that a land lacks.
    pub fn file_text<'i>(
        items: impl IntoIterator<Item = Item<'i>>,
        background: &Background,
    ) -> Result<String> {
        let mut list = ItemList::from_items(items)?;
        list.name = "default".to_owned();
        let mut data = list.to_text()?.into_owned();
        for (id, _) in RESERVED {
            if list.lists.iter().all(|&it| list.text(it) != id) {
                data.extend([if data.ends_with(':') { "" } else { "/" }, id]);
            }
        }
        let (data, background) = (json::stringify(&data)?, json::stringify(background)?);
        Ok(format!("{{\"defaultData\":{data},\"backgroundColor\":{background}}}\n"))
    }

    /// Reads a land file.
    pub fn parse(key: LandKey, text: &str) -> Result<Self, Finding> {
        Self::read(key, text, Report::listing(1)).map_err(|mut errors| errors.swap_remove(0))
    }

    /// Reads a land file, or lists everything that keeps it from being read.
    pub fn parse_or_check(key: LandKey, text: &str) -> Result<Self, Vec<Finding>> {
        Self::read(key, text, Report::default())
    }

    /// The default items, at local positions.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.list.items()
    }

    fn read(key: LandKey, text: &str, report: Report) -> Result<Self, Vec<Finding>> {
        let root = literal::parse_json(text).map_err(|finding| vec![finding])?;
        let unexpected =
            |node: &Node, expected| vec![node.unexpected(text, Code::Syntax, expected)];
        let data = root.get("defaultData");
        let data = data.ok_or_else(|| unexpected(&root, "a land, with its `defaultData`"))?;
        let Value::Text(lists) = &data.value else {
            return Err(unexpected(data, "a string of item lists for `defaultData`"));
        };
        let colour = root.get("backgroundColor").filter(|node| !node.is_null()).map(|node| {
            let expected = r#"a colour's name, or {"r", "g", "b"} from 0 to 255"#;
            background(node).ok_or_else(|| unexpected(node, expected))
        });
        let (background, file, data) = (colour.transpose()?, text.to_owned(), data.span.clone());
        let mut land = Self { key, background, list: ItemList::default(), file, data };
        match ItemList::read(lists, report) {
            Ok(list) => land.list = list.into_owned(),
            Err(errors) => return Err(errors.into_iter().map(|it| land.in_file(it)).collect()),
        }
        Ok(land)
    }

    /// The file's text, and where it has the byte at `offset` of the list's.
    pub(super) fn locate(&self, offset: usize) -> (&str, usize) {
        (
            &self.file,
            self.data.start + literal::quoted_offset(&self.file[self.data.clone()], offset),
        )
    }

    fn in_file(&self, finding: Finding) -> Finding {
        let Some(bytes) = finding.place.bytes.clone() else { return finding };
        let [start, end] = [bytes.start, bytes.end].map(|offset| self.locate(offset as usize).1);
        finding.within(&self.file, start..end)
    }
}

fn background(node: &Node) -> Option<Background> {
    let channel = |key| match node.get(key)?.value {
        Value::Number(level) if (0.0..=255.0).contains(&level) => Some(level),
        _ => None,
    };
    Some(match &node.value {
        Value::Text(name) => Background::Named(name.to_string()),
        _ => Background::Rgb { r: channel("r")?, g: channel("g")?, b: channel("b")? },
    })
}
