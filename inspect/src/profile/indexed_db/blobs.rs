//! The files that hold large values: `<database>/<number / 256>/<number>`, all in hexadecimal.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use sov_savefmt::files::Access;
use sov_savefmt::{BrowserRecord, Contents, Result};

use crate::profile::leveldb::children;

/// Enough to tell whose a blob is, so that another site's is read no further.
const START_BYTES: u64 = 128 << 10;

/// Each blob file, by its database and its number.
pub fn list(folder: &Path) -> BTreeMap<(u64, u64), PathBuf> {
    let number = |path: &Path| u64::from_str_radix(path.file_name()?.to_str()?, 16).ok();
    let key = |path: &Path| Some((number(path.parent()?.parent()?)?, number(path)?));
    let files =
        children(folder).into_iter().flat_map(|it| children(&it)).flat_map(|it| children(&it));
    files.filter(|path| path.is_file()).filter_map(|path| Some((key(&path)?, path))).collect()
}

/// Looks at a blob's start, and says whether that is what gave the save. It looks at the end too if
/// the start is zeroed, or if it is unreadable and a save is `expected`.
pub fn glance(path: &Path, expected: bool) -> Result<Option<(BrowserRecord, bool)>> {
    let mut start = Vec::new();
    File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
    Ok(match BrowserRecord::read(&start)? {
        Some(record) => Some((record, true)),
        None if expected || start.starts_with(&[0; 512]) => read(path)?.map(|it| (it, false)),
        None => None,
    })
}

/// All that survives of the save in a blob.
pub fn read(path: &Path) -> Result<Option<BrowserRecord>> {
    let stored = Contents::open_verbatim(path, Access::Map)?;
    let record = match BrowserRecord::read(&stored)? {
        None if !BrowserRecord::starts_as_value(&stored) => BrowserRecord::read_from_end(&stored)?,
        found => found,
    };
    stored.check_unwritten().map(|()| record)
}

/// Whether a file starts as a value does, whoever stored that.
pub fn starts_as_value(path: &Path) -> bool {
    let mut start = [0; 8];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && BrowserRecord::starts_as_value(&start)
}
