//! The small formats: flag state with its rules, and item lists.

mod edits;
pub mod items;
pub mod state;
