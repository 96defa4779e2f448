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

// Each module imports only from those above it.
mod vocabulary;

mod finding;

mod support;

#[doc(hidden)]
pub mod text;

pub mod items;
pub mod state;

mod model;

mod format;

mod reading;

#[cfg(feature = "files")]
pub mod files;

pub use finding::{Code, Error, Finding, Place, Remedy, Result, Severity, TextPosition, limits};
pub use format::{
    Base, BaseName, Content, Form, FormatVersion, Region, RegionState, Salvage, Summary, Survey,
};
pub use model::{Float, Grid, Header, Layers, Meta, Save, Seed, Tile, World, keys};
pub use reading::{Contents, FindBase, Reading, SaveFile, TextKind};
pub use vocabulary::*;
// Shared with the other crates of `sov`, and no part of the API.
#[doc(hidden)]
pub use {
    format::v2::{FRAME_MAGIC, LINE_ENDING_PROBE},
    format::{HEADER_START, gzip, is_gzip_name},
    model::check_field,
    support::{memory, parallel},
    text::json,
};
