//! What a save is, whichever version stores it.

mod embedded;
mod grid;
mod header;
mod header_rules;
mod layers;
mod meta;
mod save;
mod seed;
mod tile;
mod world;

pub use embedded::Part;
pub use grid::Grid;
pub use header::{Header, keys};
pub(crate) use header::{map_size, mistyped, seed_of};
pub use header_rules::check_field;
pub use layers::{Float, Layers};
pub use meta::Meta;
pub use save::Save;
pub use seed::Seed;
pub use tile::Tile;
pub use world::World;
