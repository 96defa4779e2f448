//! The terms that all else is stated in: positions, layers, biomes, resources, points and nations.

mod biome;
mod geometry;
mod keyed;
mod layer;
mod nation;
mod place;
mod resource;
mod strategic;
mod tile_set;

pub use biome::Biome;
pub use geometry::{Point, Rect, Size, Vector};
pub use layer::{Layer, UNCLAIMED};
pub use nation::{FlagPattern, Government, Hsl, Nation, NationFlag, NationStats, Personality};
pub use place::{PlaceKind, PlaceName};
pub use resource::Resource;
pub use strategic::{PointKind, StrategicPoint};
pub use tile_set::{TileRun, TileSet, TilesByLayer};

/// Red, green and blue.
pub type Rgb = [u8; 3];
