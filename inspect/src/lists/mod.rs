//! Questions about item lists, lands, states and rules: checks, summaries and pictures of moves.

mod arrows;
mod check;
mod outline;
mod searched;
mod story;
mod totals;

pub use arrows::draw_moves;
pub use check::{TextFile, check_files, is_text_file_name};
pub use outline::{Branch, outline};
pub use searched::kind_in_folder;
pub use story::{ListName, Portrait, Story};
pub use totals::{Storage, Totals, TypeTotal};
