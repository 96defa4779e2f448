//! The games' saves in one site's IndexedDB.

mod blobs;
mod records;

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use sov_savefmt::{BrowserRecord, Code, Error, Finding, Result};
use xxhash_rust::xxh3::xxh3_128;

use self::records::{Records, Value};
use super::layout::Store;
use super::{Origin, Status, StoreFinding, leveldb};

/// A save that a store holds, or once held.
pub struct Stored {
    pub id: String,
    pub status: Status,
    pub source: Source,
    /// Whether a save's header is there to show that it is the games'.
    pub has_header: bool,
    pub findings: Vec<Finding>,
}

pub enum Source {
    Value(Box<BrowserRecord>),
    Blob(PathBuf),
    /// Only its id is left.
    Lost,
}

impl Stored {
    fn of_value(record: BrowserRecord, status: Status) -> Self {
        let (id, source) = (record.id().to_owned(), Source::Value(record.into()));
        Self { id, status, source, has_header: true, findings: Vec::new() }
    }

    /// The save in a blob, if there is one. `expected` is as for [`blobs::glance`].
    fn of_blob(path: &Path, status: Status, expected: bool) -> Result<Option<Self>> {
        Ok(blobs::glance(path, expected)?.map(|(record, has_header)| {
            let (id, source) = (record.id().to_owned(), Source::Blob(path.into()));
            Self { id, status, source, has_header, findings: Vec::new() }
        }))
    }

    fn with(mut self, finding: Option<Finding>) -> Self {
        self.findings.extend(finding);
        self
    }

    /// All that survives of the save, or why nothing does. It fails only for lack of memory.
    pub fn read(&self) -> Result<Result<BrowserRecord, Option<Finding>>> {
        let unreadable = |path: &Path, why: &dyn Display| {
            let message = format!("its blob, {}, cannot be read: {why}", path.display());
            Some(Finding::new(Code::MissingBlob, message))
        };
        Ok(match &self.source {
            Source::Value(record) => Ok((**record).clone()),
            Source::Blob(path) => match unless_memory(blobs::read(path))? {
                Ok(record) => record.ok_or_else(|| unreadable(path, &Error::Changed)),
                Err(error) => Err(unreadable(path, &error)),
            },
            Source::Lost => Err(None),
        })
    }

    pub fn is_lost(&self) -> bool {
        matches!(self.source, Source::Lost)
    }
}

pub struct IndexedDb {
    pub origin: Option<Origin>,
    pub saves: Vec<Stored>,
    pub damage: Vec<StoreFinding>,
    /// Whether a database has the game's name.
    pub has_games_database: bool,
}

/// Why a record gives no save.
enum Unread {
    /// Its value is whole, and is something else.
    NotASave,
    Damaged(Finding),
}

pub fn read(store: &Store) -> Result<IndexedDb> {
    let (mut records, mut outcome) = (Records::default(), Ok(()));
    let damage = leveldb::scan(&store.path, |piece, is_leftover| {
        if outcome.is_ok() {
            outcome = records.add(piece, is_leftover);
        }
    });
    outcome?;
    records.undo_unfinished()?;

    let mut files = blobs::list(&store.blobs());
    let (mut saves, mut unread, mut object_stores) = (Vec::new(), Vec::new(), HashSet::new());
    for (key, history) in records.values {
        let (id, mut versions) = (key.id(), HashSet::new());
        let values = history.into_values().filter(|(.., (version, _))| versions.insert(*version));
        for (status, sequence, (_, value)) in values {
            let found = match value {
                Value::Save(record) => Ok(Stored::of_value(*record, status)),
                Value::Other => Err(Unread::NotASave),
                Value::InBlob { size, position } => {
                    let numbers = records.blobs.of(&key, status, sequence);
                    let number = numbers.and_then(|it| it.get(usize::try_from(position).ok()?));
                    take_blob(&mut files, number.map(|it| (key.database, *it)), size, &id, status)?
                }
            };
            match found {
                Ok(save) => {
                    object_stores.insert((key.database, key.store));
                    let message = "the browser did not finish storing it, and would not keep it";
                    let unfinished = || Finding::new(Code::MissingRecord, message);
                    saves.push(save.with((status == Status::Stray).then(unfinished)));
                }
                Err(why) if status == Status::Current => unread.push((key.clone(), why)),
                Err(_) => {}
            }
        }
    }
    let mut strays = from_debris(records.debris, &saves);
    for path in files.into_values() {
        let found = unless_memory(Stored::of_blob(&path, Status::Stray, false))?;
        let Ok(Some(stray)) = found else { continue };
        let message = format!("no record leads to its blob, {}", path.display());
        let finding = Finding::new(Code::MissingRecord, message);
        strays.push(stray.with(Some(finding)));
    }

    // An id is told only on good evidence that it is a save's, since it may be another site's secret.
    let stray_ids: HashSet<String> = strays.iter().map(|stray| stray.id.clone()).collect();
    saves.append(&mut strays);
    for (key, why) in unread {
        let id = key.id();
        let is_among_saves = object_stores.contains(&(key.database, key.store));
        let finding = match why {
            Unread::NotASave if is_games_id(&id) && is_among_saves => {
                Finding::new(Code::NotASave, "its record holds no save")
            }
            Unread::Damaged(finding) if is_games_id(&id) || is_among_saves => finding,
            _ => continue,
        };
        if !stray_ids.contains(&id) {
            let (status, source) = (Status::Current, Source::Lost);
            saves.push(Stored { id, status, source, has_header: false, findings: vec![finding] });
        }
    }
    let (origin, has_games_database) =
        (store.origin().or(records.origin), records.has_games_database);
    Ok(IndexedDb { origin, saves, damage, has_games_database })
}

pub fn blob_files(store: &Store) -> impl Iterator<Item = PathBuf> {
    blobs::list(&store.blobs()).into_values()
}

/// The save in a record's blob, which is taken out of `files` unless it holds another save.
fn take_blob(
    files: &mut BTreeMap<(u64, u64), PathBuf>,
    number: Option<(u64, u64)>,
    size: u64,
    id: &str,
    status: Status,
) -> Result<Result<Stored, Unread>> {
    let missing = |what: String| Ok(Err(Unread::Damaged(Finding::new(Code::MissingBlob, what))));
    let Some((number, path)) = number.and_then(|number| files.remove_entry(&number)) else {
        return missing(format!("its blob file of {size} bytes is missing, and the save with it"));
    };
    let (name, length) = (path.display(), fs::metadata(&path).map_or(0, |found| found.len()));
    let wrong_length = match length.cmp(&size) {
        Ordering::Equal => None,
        Ordering::Less => Some((Code::Truncated, format!("has {length} of its {size} bytes"))),
        Ordering::Greater => Some((
            Code::MissingRecord,
            format!("has {length} bytes, and the record is for one of {size}"),
        )),
    }
    .map(|(code, what)| Finding::new(code, format!("its blob, {name}, {what}")));
    match (unless_memory(Stored::of_blob(&path, status, is_games_id(id)))?, wrong_length) {
        (Ok(Some(save)), finding) if save.id == id => Ok(Ok(save.with(finding))),
        (Ok(Some(_)), _) => {
            let message = format!("its blob, {name}, holds another save");
            files.insert(number, path);
            missing(message)
        }
        (Ok(None), Some(cut)) if length < size => Ok(Err(Unread::Damaged(cut))),
        (Ok(None), None) if blobs::starts_as_value(&path) => Ok(Err(Unread::NotASave)),
        (Ok(None), _) => missing(format!("its blob, {name}, is overwritten, and the save with it")),
        (Err(error), _) => missing(format!("its blob, {name}, cannot be read: {error}")),
    }
}

/// The saves from damaged parts of a store, without those that a sound part has too.
fn from_debris(mut debris: Vec<BrowserRecord>, sound: &[Stored]) -> Vec<Stored> {
    let digest = |record: &BrowserRecord| (record.id().to_owned(), xxh3_128(record));
    let values = sound.iter().filter_map(|save| match &save.source {
        Source::Value(record) => Some(digest(record)),
        _ => None,
    });
    let mut seen: HashSet<_> = values.collect();
    debris.retain(|record| seen.insert(digest(record)));
    // Of two readings of one save, the fuller gets the plain name.
    debris.sort_by_key(|record| std::cmp::Reverse(record.len()));
    let message = "it lay in a damaged part of the store, so some of its bytes may be wrong";
    let finding = Some(Finding::new(Code::MissingRecord, message));
    debris.into_iter().map(|it| Stored::of_value(it, Status::Stray).with(finding.clone())).collect()
}

/// Sets a lack of memory, which ends the job, apart from the failures of one file.
pub fn unless_memory<T>(outcome: Result<T>) -> Result<Result<T>> {
    match outcome {
        Err(error @ Error::OutOfMemory { .. }) => Err(error),
        other => Ok(other),
    }
}

/// Whether it is the id of a base of the npm package's autosaves.
pub fn is_base_id(id: &str) -> bool {
    id.starts_with("autosave-base-")
}

/// Whether an id has the form that the game gives: `save-<milliseconds>-<letters>`.
fn is_games_id(id: &str) -> bool {
    let parts = id.strip_prefix("save-").and_then(|rest| rest.split_once('-'));
    let is_save = |(time, letters): (&str, &str)| {
        time.len() == 13 && time.parse::<u64>().is_ok() && letters.len() <= 6
    };
    parts.is_some_and(is_save) || is_base_id(id)
}
