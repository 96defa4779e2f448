//! Three-way merges of saves, item lists and states.
//!
//! Two sides, *ours* and *theirs*, have each changed a common *base*. A merge takes what either
//! changed. Where two changes cannot both hold, it keeps the `winner`'s and lists a [`Conflict`].
//! There is no base if each side made the file by itself, and then every difference is a conflict.
//!
//! ```
//! use sov_inspect::merge::{Side, merge_states};
//!
//! let base = r#"{"flags":{"i":{"gold":5}}}"#;
//! let ours = r#"{"flags":{"i":{"gold":8}}}"#;
//! let theirs = r#"{"flags":{"i":{"gold":2,"keys":1}}}"#;
//! let merged = merge_states(Some(base), ours, theirs, Side::Ours)?;
//! assert_eq!(merged.text, r#"{"flags":{"i":{"gold":8,"keys":1}}}"#);
//! assert_eq!(merged.conflicts[0].subject.to_string(), "flag i.gold");
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

mod conflict;
#[cfg(feature = "drawing")]
mod item_picture;
mod items;
mod lists;
mod objects;
mod save;
mod sides;
mod state;
#[cfg(test)]
mod tests;

pub use self::conflict::{Conflict, MergedText, Reason, Region, Subject};
#[cfg(feature = "drawing")]
pub use self::item_picture::draw_item_conflicts;
pub use self::items::merge_items;
pub use self::save::{MergedSave, Renumbering, merge_saves};
pub use self::sides::{Side, Versions};
pub use self::state::merge_states;
