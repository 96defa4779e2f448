//! Questions about saves: validation, repair, differences, statistics, pictures and exports.

pub mod classify;
pub mod damage;
pub mod describe;
pub mod diff;
pub mod export;
pub mod lists;
mod loose;
#[cfg(feature = "files")]
pub mod migrate;
pub mod render;
pub mod repair;
mod spread;
pub mod unpacked;
pub mod validate;
mod words;
mod zlib;

pub use loose::Json;

/// The examples of the manual's page for Rust, which use more than one crate.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct RustManual;
