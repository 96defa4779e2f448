//! What a person reads.

pub mod console;
pub mod escape;
pub mod findings;
pub mod outcomes;
pub mod remedies;
pub mod state_change;
pub mod table;
