//! The crates as WebAssembly, for the TypeScript in `js/src`.
//!
//! Layers cross as typed arrays and all other structure as JSON text.

#[cfg(feature = "checks")]
pub mod checks;
mod failure;
#[cfg(any(feature = "saves", feature = "worlds", feature = "checks"))]
#[cfg_attr(feature = "checks", allow(dead_code, reason = "that module alone reads no layers"))]
mod parts;
#[cfg(feature = "rules")]
pub mod rules;
#[cfg(feature = "saves")]
pub mod saves;
#[cfg(feature = "worlds")]
pub mod worlds;
