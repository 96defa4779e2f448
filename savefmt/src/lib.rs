//! The formats that `sov` and game runtimes share: saves, item lists and flag state.

// Layers are viewed in place as the little-endian bytes that the formats store.
#[cfg(target_endian = "big")]
compile_error!("sov-savefmt needs a little-endian target");

mod codec;
mod error;
mod finding;
mod geometry;
mod grid;
mod keyed;
pub mod limits;
pub mod memory;
pub mod parallel;
pub mod text;
mod world;

pub use error::{Error, Result};
pub use finding::{Code, Finding, Place, Severity, TextPosition};
pub use geometry::{Point, Rect, Size, Vector};
pub use grid::Grid;
pub use world::*;
