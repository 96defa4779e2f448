//! Threads and allocation, shared by the crates of `sov`.

pub mod memory;
pub mod parallel;
#[cfg(feature = "files")]
pub(crate) mod watch;
