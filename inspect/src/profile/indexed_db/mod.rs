//! The games' saves in one site's IndexedDB.

mod blobs;
mod records;

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use sov_savefmt::{BrowserRecord, Code, Error, Finding, Result};
use xxhash_rust::xxh3::xxh3_128;

use self::records::{Key, Records, Value};
use super::layout::Store;
use super::{Origin, Status, StoreFinding, leveldb};

/// A save that a store holds, or once held.
pub struct Stored {
    pub id: String,
    pub status: Status,
    pub source: Source,
    pub findings: Vec<Finding>,
}

pub enum Source {
    Value(Box<BrowserRecord>),
    Blob(PathBuf),
    /// Only its id is left.
    Lost,
}

impl Stored {
    /// `record` may be only the start of the save, and `source` says where the whole is.
    fn new(record: BrowserRecord, status: Status, blob: Option<PathBuf>) -> Self {
        let id = record.id().to_owned();
        let source = blob.map_or_else(|| Source::Value(record.into()), Source::Blob);
        Self { id, status, source, findings: Vec::new() }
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
    /// Whether it is the games', so that what is wrong with it may be told.
    pub is_games: bool,
}

/// A current record that gives no save.
struct Unread {
    key: Key,
    finding: Finding,
    /// Whether its value is whole, and so may simply be something else.
    is_whole: bool,
}

pub fn read(store: &Store) -> Result<IndexedDb> {
    let (mut records, mut outcome) = (Records::default(), Ok(()));
    let damage = leveldb::scan(&store.path, |piece, is_leftover| {
        if outcome.is_ok() {
            outcome = records.add(piece, is_leftover);
        }
    });
    outcome?;
    records.undo_unfinished_deletions();

    let mut files = blobs::list(&store.blobs());
    let (mut saves, mut unread, mut object_stores) = (Vec::new(), Vec::new(), HashSet::new());
    for (key, history) in records.values {
        let id = key.id();
        for (status, sequence, value) in history.into_values() {
            let found = match value {
                Value::Save(record) => Ok(Stored::new(*record, status, None)),
                Value::Other => Err((no_save(), true)),
                Value::InBlob { size, position } => {
                    let numbers = records.blobs.get(&key).and_then(|it| it.first_after(sequence));
                    let number = numbers.and_then(|it| it.get(usize::try_from(position).ok()?));
                    let path = number.and_then(|number| files.remove(&(key.database, *number)));
                    in_blob(path, size, &id, status)?
                }
            };
            match found {
                Ok(save) => {
                    object_stores.insert((key.database, key.store));
                    saves.push(save);
                }
                Err((finding, is_whole)) if status == Status::Current => {
                    unread.push(Unread { key: key.clone(), finding, is_whole });
                }
                Err(_) => {}
            }
        }
    }
    let mut strays = from_debris(records.debris, &saves);
    for path in files.into_values() {
        let Ok(Some(record)) = unless_memory(blobs::glance(&path, false))? else { continue };
        let message = format!("no record leads to its blob, {}", path.display());
        let finding = Finding::new(Code::MissingRecord, message);
        strays.push(Stored::new(record, Status::Stray, Some(path)).with(Some(finding)));
    }

    // An id is told only on good evidence that it is a save's, since it may be another site's secret.
    let stray_ids: HashSet<String> = strays.iter().map(|stray| stray.id.clone()).collect();
    saves.append(&mut strays);
    for Unread { key, finding, is_whole } in unread {
        let id = key.id();
        let is_among_saves = object_stores.contains(&(key.database, key.store));
        let is_save = match is_whole {
            true => is_games_id(&id) && is_among_saves,
            false => is_games_id(&id) || is_among_saves,
        };
        if is_save && !stray_ids.contains(&id) {
            let (status, source) = (Status::Current, Source::Lost);
            saves.push(Stored { id, status, source, findings: vec![finding] });
        }
    }
    let is_games = records.has_games_database || !saves.is_empty();
    Ok(IndexedDb { origin: store.origin().or(records.origin), saves, damage, is_games })
}

pub fn blob_files(store: &Store) -> impl Iterator<Item = PathBuf> {
    blobs::list(&store.blobs()).into_values()
}

/// The save in a record's blob. Otherwise, why there is none and whether the value is whole.
fn in_blob(
    path: Option<PathBuf>,
    size: u64,
    id: &str,
    status: Status,
) -> Result<Result<Stored, (Finding, bool)>> {
    let missing = |what: String| Ok(Err((Finding::new(Code::MissingBlob, what), false)));
    let Some(path) = path else {
        return missing(format!("its blob file of {size} bytes is missing, and the save with it"));
    };
    let (name, length) = (path.display(), fs::metadata(&path).map_or(0, |found| found.len()));
    let message = format!("its blob, {name}, has {length} of its {size} bytes");
    let cut = (length < size).then(|| Finding::new(Code::Truncated, message));
    match (unless_memory(blobs::glance(&path, is_games_id(id)))?, cut) {
        (Ok(Some(record)), cut) => Ok(Ok(Stored::new(record, status, Some(path)).with(cut))),
        (Ok(None), Some(cut)) => Ok(Err((cut, false))),
        (Ok(None), None) if blobs::starts_as_value(&path) => Ok(Err((no_save(), true))),
        (Ok(None), None) => {
            missing(format!("its blob, {name}, is overwritten, and the save with it"))
        }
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
    debris
        .into_iter()
        .map(|it| Stored::new(it, Status::Stray, None).with(finding.clone()))
        .collect()
}

fn no_save() -> Finding {
    Finding::new(Code::NotASave, "its record holds no save")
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
