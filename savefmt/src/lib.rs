//! The formats that `sov` and game runtimes share: saves, item lists and flag state.
//!
//! A [`Save`] is the model, whichever [`FormatVersion`] stores it. A [`Reading`] opens a file
//! however broken it is, and says what is wrong and what survives.
//!
//! ```
//! use sov_savefmt::{FormatVersion, Header, Layer, Layers, Meta, Save, Size};
//!
//! let meta = Meta { id: "first".into(), name: "Flatland".into(), seed: 42.into(), created_at: 0 };
//! let size = Size::new(64, 48);
//! let mut save = Save::new(Header::new(&meta, size, 0.3, &[])?, Layers::zeroed(size)?);
//! save.layers.bytes_mut(Layer::Ownership)?.fill(255);
//!
//! let small = save.encode(FormatVersion::V2)?;
//! assert_eq!(Save::decode(&small)?.encode(FormatVersion::V1)?, save.encode(FormatVersion::V1)?);
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

// Layers are viewed in place as the little-endian bytes that the formats store.
#[cfg(target_endian = "big")]
compile_error!("sov-savefmt needs a little-endian target");

mod codec;
mod contents;
mod embedded;
mod error;
#[cfg(feature = "files")]
pub mod files;
mod finding;
mod geometry;
mod grid;
pub mod items;
pub mod json;
mod keyed;
pub mod limits;
mod literal;
pub mod memory;
pub mod parallel;
mod reading;
mod report;
mod save;
pub mod state;
pub mod text;
mod text_kind;
mod v1;
mod v2;
mod version;
mod world;

pub use contents::Contents;
pub use error::{Error, Result};
pub use finding::{Code, Finding, Place, Severity, TextPosition};
pub use geometry::{Point, Rect, Size, Vector};
pub use grid::Grid;
pub use reading::{Content, HEADER_START, Reading, Region, RegionState, Salvage, Survey, TileRun};
pub use save::{Float, Header, Layers, Meta, Save, Summary, Tile, keys};
pub use text_kind::TextKind;
pub use v2::BaseName;
pub use version::FormatVersion;
pub use world::*;
