//! Questions about item lists, lands, states and rules: checks, summaries and pictures of moves.

mod arrows;
mod check;
mod outline;
mod story;
mod totals;

pub use arrows::draw_moves;
pub use check::{TextFile, blank_list, check_files};
pub use outline::{Branch, outline};
pub use story::{ListName, Portrait, Story};
pub use totals::{Storage, Totals, TypeTotal};
