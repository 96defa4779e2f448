//! Flags and values that several commands take.

pub mod profile;
pub mod recipe;
pub mod values;
