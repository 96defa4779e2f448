//! Reads and writes the files that a game shares with `sov`. It is the only crate that a game needs
//! at run time.
//!
//! - A *save* holds one world: a JSON [`Header`], and eight [`Layers`] with a value for every tile.
//! - An [item list](items) says where the things in a world are, and which have been moved.
//! - A [state] holds named numbers and strings, such as how many keys the player has.
//!
//! A save can carry an item list and a state in its header. A game opens a [`SaveFile`], changes
//! what it likes, and writes it back in the format that it came in:
//!
//! ```
//! use sov_savefmt::items::{Item, PLAYER};
//! use sov_savefmt::{Biome, Point, SaveFile, Tile};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("world.sov");
//! # let meta = sov_savefmt::Meta { id: "a".into(), name: "A".into(), seed: 1.into(), created_at: 0 };
//! # let size = sov_savefmt::Size::new(64, 48);
//! # let header = sov_savefmt::Header::new(&meta, size, 0.3, &[])?;
//! # let save = sov_savefmt::Save::new(header, sov_savefmt::Layers::zeroed(size)?);
//! # std::fs::write(&path, save.encode(sov_savefmt::FormatVersion::V2)?)?;
//!
//! let mut file = SaveFile::open(&path)?;
//! let at = Point::new(12, 7);
//! let tile = file.tile(at)?;
//! file.set_tile(at, Tile { elevation: 0.5, biome: Biome::Grassland, owner: Some(2), ..tile })?;
//! file.edit_state(|state| state.add_to_flag("i", "gold", 5.0))?;
//! file.edit_items(None, |items| items.add(Item::new("key1", PLAYER, "key")))?;
//! file.write()?;
//! # let again = SaveFile::open(&path)?;
//! # assert_eq!((again.tile(at)?.owner, again.header.state()?.flag("i", "gold")), (Some(2), 5.0));
//! # Ok::<(), sov_savefmt::Error>(())
//! ```
//!
//! A [`Save`] is the same data in memory, with no file behind it. It can be encoded in either
//! [`FormatVersion`]: version 1 is the game's own, and version 2 is compressed and has checksums.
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
//!
//! Both refuse a file whose structure is damaged. To look inside such a file, use a [`Reading`]. It
//! reports each fault as a [`Finding`], and gives whatever can still be read.
//!
//! Two Cargo features are on by default: `files` adds everything that touches the disk, and
//! `threads` spreads the work over all cores. Without them the crate builds for WebAssembly.

// Layers are viewed in place as the little-endian bytes that the formats store.
#[cfg(target_endian = "big")]
compile_error!("sov-savefmt needs a little-endian target");

// Each module imports only from those above it.
mod vocabulary;

mod finding;

mod support;

pub mod text;

pub mod items;
pub mod state;

mod model;

mod format;

mod reading;

#[cfg(feature = "files")]
pub mod files;

pub use finding::{
    Code, Error, FileError, Finding, Place, Remedy, Result, Severity, TextPosition, limits,
};
pub use format::{
    Base, BaseName, Content, Form, FormatVersion, Region, RegionState, Salvage, Summary, Survey,
};
pub use model::{Float, Grid, Header, Layers, Meta, Part, Save, Seed, Tile, World, keys};
pub use reading::{BrowserRecord, Contents, FindBase, Reading, SaveFile, TextKind};
pub use vocabulary::*;
// Shared with the other crates of `sov`, and no part of the API.
#[doc(hidden)]
pub use {
    format::v2::{FRAME_MAGIC, LINE_ENDING_PROBE},
    format::{HEADER_START, gzip, has_extension, is_gzip_name, is_save_name, trailing_bytes},
    model::check_field,
    reading::browser::parts as browser,
    support::{memory, parallel},
    text::json,
};
