//! The process itself: its memory, its clock and its signals.

mod allocator;
pub mod clock;
#[cfg(target_os = "linux")]
mod huge_pages;
pub mod jobs;
pub mod signals;
