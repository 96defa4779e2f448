//! Questions about saves: validation, repair, differences, statistics, pictures and exports.

pub mod export;
pub mod render;
mod spread;
pub mod validate;
mod words;
pub mod unpacked;
mod zlib;
