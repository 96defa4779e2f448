//! The crates as WebAssembly, for the TypeScript in `js/src`.
//!
//! Layers cross as typed arrays and all other structure as JSON text.

mod failure;
#[cfg(any(feature = "saves", feature = "worlds"))]
mod parts;
#[cfg(feature = "rules")]
pub mod rules;
#[cfg(feature = "saves")]
pub mod saves;
#[cfg(feature = "worlds")]
pub mod worlds;
