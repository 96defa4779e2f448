//! Questions about item lists, lands, states and rules: checks, summaries and pictures of moves.

#[cfg(feature = "drawing")]
mod arrows;
mod check;
mod in_words;
mod outline;
mod totals;

#[cfg(feature = "drawing")]
pub use arrows::draw_moves;
pub use check::{TextFile, blank_list, check_files};
pub use in_words::{ChangeInWords, ItemInWords, ListName};
pub use outline::{Branch, outline};
pub use totals::{Storage, Totals, TypeTotal};
