//! Work on saves: edits, validation, repair, differences, merges, statistics, pictures and exports.
//!
//! ```
//! use sov_inspect::diff::SaveDiff;
//! use sov_inspect::render::{Scene, View, render};
//! use sov_inspect::validate::validate;
//! use sov_savefmt::{Contents, FormatVersion, Layer, Meta, Point, Size, Tile};
//! use sov_worldgen::{Recipe, generate_save};
//!
//! let meta = Meta { id: "a".into(), name: "Isle".into(), seed: 7.into(), created_at: 0 };
//! let recipe = Recipe::classic(Size::new(120, 80));
//! let before = generate_save(&meta, &recipe, FormatVersion::V2, &|_| ())?;
//! let (mut after, at) = (before.clone(), Point::new(10, 20));
//! after.set_tile(at, Tile { humidity: 0.125, ..before.tile(at)? })?;
//!
//! let diff = SaveDiff::between(&before, &after, &Default::default());
//! assert_eq!((diff.layers[0].layer, diff.layers[0].count), (Layer::Humidity, 1));
//!
//! let file = Contents::new(after.encode(FormatVersion::V2)?)?;
//! assert!(validate(&file, &Default::default())?.is_empty());
//!
//! let picture = render(&Scene::of_save(&after), View::Relief, &Default::default())?;
//! assert!(picture.to_png()?.starts_with(b"\x89PNG"));
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

pub mod classify;
pub mod damage;
pub mod describe;
pub mod diff;
pub mod edit;
pub mod export;
pub mod features;
pub mod lists;
pub mod merge;
#[cfg(feature = "files")]
pub mod migrate;
mod png;
#[cfg(feature = "files")]
pub mod profile;
pub mod render;
pub mod repair;
mod support;
pub mod unpacked;
pub mod validate;
mod values;
pub mod viewer;

pub use support::header_json::Json;
pub use support::wording::{ShowName, owner_label};

/// The examples of the manual's page for Rust, which use more than one crate.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct RustManual;
