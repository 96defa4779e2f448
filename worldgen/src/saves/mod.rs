//! Generated worlds as saves: writing them, making them again, and deltas on a seed.

mod origin;
mod seed_delta;
mod writing;

pub use origin::{Origin, Provenance};
pub use seed_delta::{load, seed_base, seed_base_for};
pub use writing::{generate_file, generate_save, header_of};
