//! Questions about saves: validation, repair, differences, statistics, pictures and exports.

pub mod damage;
pub mod describe;
pub mod diff;
pub mod export;
pub mod lists;
mod loose;
pub mod render;
pub mod repair;
mod spread;
pub mod unpacked;
pub mod validate;
mod words;
mod zlib;

pub use loose::Json;
