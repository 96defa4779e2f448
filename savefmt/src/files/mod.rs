//! Saves on disk: mapped reading, writing that is all or nothing, and a folder as a store.

mod new_file;
mod open;
mod store;
mod temporary;
mod writeback;

pub use new_file::{Existing, NewFile, StagedFile};
pub use store::{FolderStore, Listed, is_save_name};
pub use temporary::abandon_writes;
