//! The crates as WebAssembly, for the TypeScript in `js/src`.
//!
//! Layers cross as typed arrays and all other structure as JSON text.

#[cfg(feature = "checks")]
pub mod checks;
#[cfg(feature = "edits")]
pub mod edits;
mod failure;
#[cfg(any(feature = "saves", feature = "edits"))]
mod header;
#[cfg(any(
    feature = "saves",
    feature = "worlds",
    feature = "checks",
    feature = "edits",
    feature = "viewer"
))]
#[cfg_attr(not(feature = "saves"), allow(dead_code, reason = "the others use only some of it"))]
mod parts;
#[cfg(feature = "rules")]
pub mod rules;
#[cfg(feature = "saves")]
pub mod saves;
#[cfg(feature = "viewer")]
pub mod viewer;
#[cfg(feature = "worlds")]
pub mod worlds;
