//! The games' saves, state and moved items, out of the profile folder of Chrome, Edge or Electron.
//!
//! A profile is only read, so the browser may be running. Nothing of other sites is given out.
//!
//! ```
//! use sov_inspect::profile::{Options, Profile};
//! use sov_savefmt::{Error, Save, memory};
//! # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/profile").as_ref();
//!
//! let profile = Profile::open(folder, &Options::default())?;
//! profile.extract(|found, content| {
//!     if let Some(content) = content.filter(|_| found.is_save) {
//!         let file = memory::collect(|out| content.write(out))?;
//!         println!("{}: {}", found.key, Save::decode(&file)?.layers.size());
//!     }
//!     Ok::<(), Error>(())
//! })?;
//! # Ok::<(), Error>(())
//! ```

mod found;
mod indexed_db;
mod join;
mod layout;
mod leveldb;
mod local_storage;
mod names;
mod notes;
mod origin;
mod search;
mod site;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use sov_savefmt::{Error, Finding, Result, keyed_enum};

pub use self::found::{Content, Found};
pub use self::origin::Origin;
use self::site::Site;

keyed_enum! {
    /// Whether the game would still find something that a profile holds.
    pub enum Status {
        /// It would.
        Current = "current",
        /// No record leads to it: damage has taken that, or the browser never finished writing it.
        Stray = "stray",
        /// It was deleted, and the browser has not yet cleared it away.
        Deleted = "deleted",
        /// Something else was stored under its key since.
        Replaced = "replaced",
    }
}

impl Status {
    /// Whether it was deleted or replaced.
    pub fn is_old(self) -> bool {
        self >= Self::Deleted
    }
}

/// What to take from a profile.
#[derive(Clone, Copy, Default)]
pub struct Options<'o> {
    /// Whether to take what was deleted or replaced too.
    pub deleted: bool,
    /// The only sites to take from, if any are given. Their Local Storage is taken even where nothing
    /// else shows that they are the games'.
    pub origins: &'o [Origin],
}

/// What is wrong with one of a browser's files.
#[derive(Clone, Debug)]
pub struct StoreFinding {
    /// The file.
    pub path: PathBuf,
    /// An error if something of the games' may be lost.
    pub finding: Finding,
}

/// Something that was passed over, in words that name no other site.
#[derive(Clone, Debug)]
pub struct Note {
    /// What it is.
    pub message: String,
    /// What would take it too.
    pub remedies: &'static [sov_savefmt::Remedy],
}

/// The games' data in a profile.
#[derive(Default)]
pub struct Profile {
    sites: Vec<Site>,
    with_old: bool,
    /// What is wrong with the stores that hold it.
    pub findings: Vec<StoreFinding>,
    /// What was passed over.
    pub notes: Vec<Note>,
}

impl Profile {
    /// Whether [`open`](Self::open) would find a browser's store at `path`, readable or not.
    pub fn is_at(path: &Path) -> bool {
        !layout::stores(path).is_empty()
    }

    /// Searches a profile, a folder of profiles, an `IndexedDB` or `Local Storage` folder, or one store.
    ///
    /// Damage is no failure. It fails if there is no store, or if the games' data can only be in one
    /// of a kind that is not read.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        let is_folder = std::fs::metadata(path)?.is_dir();
        let stores = layout::stores(path);
        if stores.is_empty() {
            return Err(Error::unsuitable(match is_folder {
                true => {
                    "expected a browser's profile, its IndexedDB folder or one store, and found none of their files"
                }
                false => {
                    "expected a profile's folder, found a file; unpack an archive first, and use a blob file as you would a save"
                }
            }));
        }
        search::search(path, &stores, options)
    }

    /// Reads each file in turn, and hands it to `visit` with its bytes, unless nothing is left of it.
    pub fn extract<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Found, Option<Content>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.sites.iter().try_for_each(|site| site.files(self.with_old, &mut visit))
    }
}
