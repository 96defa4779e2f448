//! The small formats: flag state with its rules, and item lists.

pub mod items;
pub mod state;
