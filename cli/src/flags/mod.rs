//! Flags and values that several commands take.

pub mod recipe;
pub mod values;
