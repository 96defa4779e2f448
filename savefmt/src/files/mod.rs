//! Files on disk, in a folder that other programs use too.
//!
//! Most programs need only [`SaveFile::open`](crate::SaveFile::open) or a [`FolderStore`]. Those
//! are built on the rest, which keeps these promises for any kind of file:
//!
//! - A [`NewFile`] appears whole or not at all, and [`commit_set`] does the same for a folder.
//! - A [`Watch`] tells whether a file has changed since it was opened.
//! - Edits of one file wait for each other on a [`Lock`].

mod cleanup;
mod lands;
mod listing;
mod lock;
mod map;
mod new_file;
mod open;
mod save_file;
mod set;
mod store;
mod system;
mod temporary;
mod writeback;

pub use lands::LandFolder;
pub use listing::Listed;
pub use lock::Lock;
pub use new_file::{Existing, NewFile, StagedFile};
pub use open::Access;
pub use set::{check_finished, commit_set};
pub use store::FolderStore;
#[doc(hidden)]
pub use {
    cleanup::{abandon_writes, hold_commits},
    set::read_set,
};

pub use crate::support::watch::Watch;
