//! What a person reads.

pub mod console;
pub mod escape;
pub mod findings;
pub mod help;
pub mod listing;
pub mod outcomes;
pub mod profile;
pub mod remedies;
pub mod table;
