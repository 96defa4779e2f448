//! Strategic points.

use serde::{Deserialize, Serialize};

use crate::{Point, Rgb, keyed_enum};

keyed_enum! {
    /// What makes a point strategic, in the order that saves list them.
    pub enum PointKind {
        RiverCrossing = "river_crossing",
        MountainPass = "mountain_pass",
        Strait = "strait",
        Peninsula = "peninsula",
    }
}

impl PointKind {
    /// The game's marker colour.
    pub const fn color(self) -> Rgb {
        match self {
            Self::RiverCrossing => [60, 180, 255],
            Self::MountainPass => [220, 160, 60],
            Self::Strait => [100, 220, 200],
            Self::Peninsula => [200, 100, 255],
        }
    }
}

/// A tile worth holding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StrategicPoint {
    /// The tile's column.
    pub x: usize,
    /// The tile's row.
    pub y: usize,
    /// What is there.
    #[serde(rename = "type")]
    pub kind: PointKind,
    /// How much it matters, 0 to 10. The generators give whole numbers.
    pub value: f64,
}

impl StrategicPoint {
    /// The largest valid `value`.
    pub const MAX_VALUE: f64 = 10.0;

    /// The tile.
    pub const fn position(&self) -> Point {
        Point::new(self.x, self.y)
    }
}
