//! Where the stores are, in whichever of a browser's folders a user has.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Origin;
use super::leveldb::{children, is_store};

/// The folders that lie between a profile and its stores, in Chromium and in Firefox.
const INNER_FOLDERS: [&str; 7] =
    ["IndexedDB", "Local Storage", "WebStorage", "Partitions", "storage", "idb", "ls"];
/// How many other folders may be around those, as in `report/User Data/Default`.
const OUTER_FOLDERS: usize = 2;
/// What each browser names the file of a database called `sovereign`.
const CHROMIUM_SOVEREIGN: &str = "XRRRJZNLDQHE567LEZDIMIVEC26E2Y6WE2PACXHZODFNGGA7RXTQ";
const FIREFOX_SOVEREIGN: &str = "613899719snogvieer.sqlite";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    IndexedDb,
    LocalStorage,
    /// Chromium's IndexedDB or Local Storage in SQLite.
    Sqlite,
    Firefox,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Store {
    pub kind: Kind,
    /// Its LevelDB folder, which may be missing beside its blobs, or its SQLite file.
    pub path: PathBuf,
}

impl Store {
    /// The profile that it belongs to.
    pub fn profile(&self) -> &Path {
        let mut profile = self.path.parent().unwrap_or(&self.path);
        for folder in self.path.ancestors().skip(1).take(4) {
            if ["IndexedDB", "Local Storage", "WebStorage"]
                .iter()
                .any(|name| is_named(folder, name))
            {
                profile = folder.parent().unwrap_or(folder);
            }
        }
        profile
    }

    /// Whether it belongs to a frame on another site's page. Such a store's name has no origin.
    pub fn is_framed(&self) -> bool {
        name_of(&self.path) == "indexeddb.leveldb"
    }

    pub fn blobs(&self) -> PathBuf {
        self.path.with_extension("blob")
    }

    /// The site that its path names.
    pub fn origin(&self) -> Option<Origin> {
        let name = match self.kind {
            Kind::IndexedDb => name_of(&self.path).strip_suffix(".indexeddb.leveldb")?,
            Kind::Sqlite => name_of(self.path.parent().filter(|it| name_of(it).contains('_'))?),
            Kind::Firefox => name_of(self.path.ancestors().nth(2)?),
            Kind::LocalStorage => return None,
        };
        Some(Origin::new(name))
    }

    /// Whether it is the SQLite file of a database with the game's name.
    pub fn is_games_database(&self) -> bool {
        [CHROMIUM_SOVEREIGN, FIREFOX_SOVEREIGN].contains(&name_of(&self.path))
    }
}

/// Every store at `path` or below it.
pub fn stores(path: &Path) -> Vec<Store> {
    let mut search = Search::default();
    // A store is known by its name and those of its folders, which `.` would hide.
    let path = if path.file_name().is_none() {
        path.canonicalize().unwrap_or_default()
    } else {
        path.into()
    };
    search.visit(&path, OUTER_FOLDERS + 1);
    if search.found.is_empty() && is_store(&path) {
        return [Kind::IndexedDb, Kind::LocalStorage]
            .map(|kind| Store { kind, path: path.clone() })
            .into();
    }
    search.found.into_iter().collect()
}

#[derive(Default)]
struct Search {
    found: BTreeSet<Store>,
    entered: HashSet<PathBuf>,
}

impl Search {
    fn visit(&mut self, path: &Path, outer_folders: usize) {
        if let Some(store) = store_at(path) {
            self.found.insert(store);
            return;
        }
        let is_inner = path
            .ancestors()
            .take(2)
            .any(|folder| INNER_FOLDERS.iter().any(|it| is_named(folder, it)))
            || name_of(path).contains("+++");
        let Some(outer_folders) = outer_folders.checked_sub(usize::from(!is_inner)) else { return };
        if path.is_dir() && path.canonicalize().is_ok_and(|real| self.entered.insert(real)) {
            let is_shown = |child: &&PathBuf| !name_of(child).starts_with('.');
            children(path)
                .iter()
                .filter(is_shown)
                .for_each(|child| self.visit(child, outer_folders));
        }
    }
}

fn store_at(path: &Path) -> Option<Store> {
    let name = name_of(path);
    let is_in = |folder, depth| path.ancestors().skip(1).take(depth).any(|it| is_named(it, folder));
    let (kind, path) = match () {
        () if name.ends_with("indexeddb.leveldb") || name.ends_with("indexeddb.blob") => {
            (Kind::IndexedDb, path.with_extension("leveldb"))
        }
        () if name == "leveldb" && is_in("Local Storage", 1) => (Kind::LocalStorage, path.into()),
        () if name.ends_with(".sqlite") && (is_in("idb", 1) || is_in("ls", 1))
            || name == FIREFOX_SOVEREIGN =>
        {
            (Kind::Firefox, path.into())
        }
        () if (is_in("IndexedDB", 2) || ["LocalStorage", CHROMIUM_SOVEREIGN].contains(&name))
            && is_sqlite(path) =>
        {
            (Kind::Sqlite, path.into())
        }
        () => return None,
    };
    Some(Store { kind, path })
}

fn is_sqlite(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3\0"
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_named(path: &Path, name: &str) -> bool {
    name_of(path).eq_ignore_ascii_case(name)
}
