//! The stages that both generators share.

mod biomes;
pub(crate) mod lakes;
pub(crate) mod nations;
mod resources;
mod river_humidity;
mod strategic;
mod terrain;

pub(crate) use biomes::{BiomeTable, Weather, biomes};
pub(crate) use nations::settle;
pub(crate) use resources::resources;
pub(crate) use river_humidity::moisten;
pub(crate) use strategic::{lowest_pass, strategic_points};
pub(crate) use terrain::Terrain;
