//! Questions about saves: validation, repair, differences, statistics, pictures and exports.

pub mod damage;
pub mod describe;
pub mod diff;
pub mod export;
pub mod lists;
pub mod render;
pub mod repair;
mod support;
pub mod unpacked;
pub mod validate;
mod zlib;

pub use support::header_json::Json;
