//! The process itself: its memory, its clock and its signals.

mod allocator;
pub mod clock;
pub mod signals;
