//! Which files make up a store. `CURRENT` names a manifest, which is a log of changes to that set.

use std::collections::BTreeSet;
use std::path::Path;

use sov_savefmt::browser::Cursor;

use super::{FileName, damaged, log, read};
use crate::profile::StoreFinding;

#[derive(Default)]
pub struct Manifest {
    /// The oldest log whose writes are in no table yet.
    log: Option<u64>,
    /// Each with its level, since a table moves to the next by being added there and removed here.
    tables: BTreeSet<(u64, u64)>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, StoreFinding> {
        let loss = |name: &str, what: &str| StoreFinding {
            path: folder.join(name),
            finding: damaged(format!(
                "{what}; the store was read without it, so a file that is gone would not show"
            )),
        };
        let open = |name: &str| match folder.join(name) {
            path if !path.exists() => Err(loss(name, "the file is missing")),
            path => read(&path).map_err(|error| loss(name, &format!("cannot be read: {error}"))),
        };
        let current = open("CURRENT")?;
        let is_name = |name: &&str| {
            name.strip_prefix("MANIFEST-").is_some_and(|number| number.parse::<u64>().is_ok())
        };
        let name = str::from_utf8(current.trim_ascii()).ok().filter(is_name);
        let name = name.ok_or_else(|| loss("CURRENT", "the file does not name a manifest"))?;
        let mut manifest = Self::default();
        let lost =
            log::records(&open(name)?, |edit, is_sound| is_sound && manifest.apply(edit).is_some());
        match lost.is_empty() && manifest.log.is_some() {
            true => Ok(manifest),
            false => Err(loss(name, "the file is cut short or damaged")),
        }
    }

    fn apply(&mut self, edit: &[u8]) -> Option<()> {
        let mut rest = Cursor(edit);
        while !rest.0.is_empty() {
            match rest.varint()? {
                // The comparator's name.
                1 => _ = rest.counted()?,
                2 => self.log = Some(rest.varint()?),
                // Counters.
                3 | 4 | 9 => _ = rest.varint()?,
                // Where the next compaction starts.
                5 => _ = (rest.varint()?, rest.counted()?),
                6 => {
                    let level = rest.varint()?;
                    self.tables.remove(&(rest.varint()?, level));
                }
                7 => {
                    let level = rest.varint()?;
                    self.tables.insert((rest.varint()?, level));
                    let _size_and_keys = (rest.varint()?, rest.counted()?, rest.counted()?);
                }
                _ => return None,
            }
        }
        Some(())
    }

    pub(super) fn uses(&self, file: FileName) -> bool {
        match file {
            FileName::Log(number) => Some(number) >= self.log,
            FileName::Table(number) => {
                self.tables.range((number, 0)..=(number, u64::MAX)).next().is_some()
            }
        }
    }

    /// A finding for each file that it needs, and that is not among those `present`.
    pub(super) fn missing(&self, folder: &Path, present: &BTreeSet<FileName>) -> Vec<StoreFinding> {
        // A new store has the number 0 until its first log is made.
        let log = self.log.filter(|&number| number > 0).map(FileName::Log);
        let needed = self.tables.iter().map(|&(number, _)| FileName::Table(number)).chain(log);
        let loss = |file| StoreFinding {
            path: folder.join(match file {
                FileName::Log(number) => format!("{number:06}.log"),
                FileName::Table(number) => format!("{number:06}.ldb"),
            }),
            finding: damaged("the file is missing, so whatever was saved or deleted in it is lost"),
        };
        needed.filter(|file| !present.contains(file)).map(loss).collect()
    }
}
