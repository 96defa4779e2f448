//! The process itself: its memory, its clock and its signals.

mod allocator;
pub mod clock;
pub mod jobs;
pub mod signals;
