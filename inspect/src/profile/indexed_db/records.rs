//! What Chromium's keys and values for IndexedDB mean.

use std::collections::{BTreeMap, HashMap};

use memchr::memmem;
use sov_savefmt::browser::{Cursor, utf16};
use sov_savefmt::{BrowserRecord, Result};

use crate::profile::leveldb::{History, Piece};
use crate::profile::{Origin, Status};

/// The indexes that every object store has.
const RECORD: u64 = 1;
const BLOB_ENTRY: u64 = 3;
/// Stands for a value that is in a blob file. Its size and its place in the blob entry follow.
const IN_BLOB: &[u8] = b"\xff\x11\x01";
/// How the store's own keys start, after a prefix of zeros.
const DATABASE_NAME: &[u8] = b"\xc9";
const TRANSACTION: &[u8] = b"\x32\x01";
const TRANSACTION_TASK: &[u8] = b"\x32\x02";
/// Marks a transaction's task as one for undoing it.
const UNDO: &[u8] = b"\0";
/// A value is moved to a blob file well before it is this long.
const LONGEST_VALUE: usize = 256 << 10;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub database: u64,
    pub store: u64,
    /// In UTF-16, which may not be valid.
    id: Vec<u8>,
}

impl Key {
    pub fn id(&self) -> String {
        utf16(&self.id, u16::from_be_bytes)
    }
}

pub enum Value {
    Save(Box<BrowserRecord>),
    InBlob { size: u64, position: u64 },
    Other,
}

/// The numbers of each record's blob files.
#[derive(Default)]
pub struct BlobEntries(BTreeMap<Key, History<Vec<u64>>>);

impl BlobEntries {
    /// Those of the value that was written at `sequence`.
    pub fn of(&self, key: &Key, status: Status, sequence: u64) -> Option<&Vec<u64>> {
        let history = self.0.get(key)?;
        // An entry is written after its value, but is not written again when that is put back.
        if status == Status::Current { history.current() } else { history.first_after(sequence) }
    }
}

#[derive(Default)]
pub struct Records {
    pub origin: Option<Origin>,
    /// Whether a database has the game's name.
    pub has_games_database: bool,
    /// Each with its version, which is the same where an undone write has put a value back.
    pub values: BTreeMap<Key, History<(u64, Value)>>,
    pub blobs: BlobEntries,
    /// Saves from the damaged parts of the store.
    pub debris: Vec<BrowserRecord>,
    /// Whether each transaction is still open.
    transactions: HashMap<u64, History<bool>>,
    /// What would undo each of their writes, by transaction and then newest first.
    undo_tasks: BTreeMap<(u64, Vec<u8>), History<Vec<u8>>>,
}

impl Records {
    pub fn add(&mut self, piece: Piece, is_leftover: bool) -> Result<()> {
        let (key, value, sequence) = match piece {
            Piece::Entry { key, value, sequence } => (key, value, sequence),
            Piece::Debris(_) if is_leftover => return Ok(()),
            Piece::Debris(bytes) => return self.search(bytes),
        };
        if let Some(key) = key.strip_prefix(&[0; 4]) {
            self.add_own(Cursor(key), value, sequence, is_leftover);
        }
        match parse_key(key) {
            Some((RECORD, key)) => {
                let value = value.map(parse_value).transpose()?;
                self.values.entry(key).or_default().add(sequence, value, is_leftover);
            }
            Some((BLOB_ENTRY, key)) => {
                self.blobs.0.entry(key).or_default().add(
                    sequence,
                    value.map(blob_numbers),
                    is_leftover,
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn add_own(
        &mut self,
        mut key: Cursor,
        value: Option<&[u8]>,
        sequence: u64,
        is_leftover: bool,
    ) -> Option<()> {
        if key.skip(DATABASE_NAME).is_some() {
            let mut text = || Some(utf16(wide(&mut key)?, u16::from_be_bytes));
            self.origin = Some(Origin::new(&text()?));
            self.has_games_database |= text()? == "sovereign";
        } else if key.skip(TRANSACTION).is_some() {
            // It lists its locks until it is committed.
            let is_open = value.map(|locks| locks.starts_with(b"\x0a"));
            self.transactions.entry(key.varint()?).or_default().add(sequence, is_open, is_leftover);
        } else {
            key.skip(TRANSACTION_TASK)?;
            let transaction = key.varint()?;
            key.skip(UNDO)?;
            let task = self.undo_tasks.entry((transaction, key.0.to_vec())).or_default();
            task.add(sequence, value.map(<[u8]>::to_vec), is_leftover);
        }
        Some(())
    }

    /// Undoes each transaction that was not committed, as the browser would at its next start.
    pub fn undo_unfinished(&mut self) -> Result<()> {
        for ((transaction, _), task) in std::mem::take(&mut self.undo_tasks) {
            let is_open = self.transactions.get(&transaction).and_then(History::current);
            let task = task.current().filter(|_| is_open == Some(&true));
            let Some((key, value)) = task.and_then(|task| parse_undo_task(task)) else { continue };
            match parse_key(key) {
                Some((RECORD, key)) => {
                    self.values.entry(key).or_default().undo(value.map(parse_value).transpose()?);
                }
                Some((BLOB_ENTRY, key)) => {
                    self.blobs.0.entry(key).or_default().undo(value.map(blob_numbers));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Looks for saves by how their values start, since nothing around them can be trusted.
    fn search(&mut self, debris: &[u8]) -> Result<()> {
        let starts_as_record = |&at: &usize| {
            let start = &debris[at..debris.len().min(at + 40)];
            BrowserRecord::starts_as_value(start) && memmem::find(start, b"o\"\x02id").is_some()
        };
        // Crafted bytes could start a long value everywhere.
        let most = 16 + debris.len() / 1024;
        for at in memchr::memchr_iter(0xFF, debris).filter(starts_as_record).take(most) {
            self.debris
                .extend(BrowserRecord::read(&debris[at..debris.len().min(at + LONGEST_VALUE)])?);
        }
        Ok(())
    }
}

/// The index and the record that a key is for, if that has text for an id.
fn parse_key(key: &[u8]) -> Option<(u64, Key)> {
    let mut rest = Cursor(key);
    let lengths = rest.byte()?;
    let database = rest.fixed((lengths >> 5) + 1)?;
    let store = rest.fixed((lengths >> 2 & 7) + 1)?;
    let index =
        rest.fixed((lengths & 3) + 1).filter(|index| [RECORD, BLOB_ENTRY].contains(index))?;
    rest.skip(b"\x01")?;
    Some((index, Key { database, store, id: wide(&mut rest)?.to_vec() }))
}

/// The key that a task would restore, and its value if it had one. A task is a Protocol Buffers
/// message, whose first field is a put and whose second is a deletion.
fn parse_undo_task(task: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    const FIRST: u8 = 0x0a;
    const SECOND: u8 = 0x12;
    let mut task = Cursor(task);
    let (kind, mut write) = (task.byte()?, Cursor(task.counted()?));
    let mut field = |tag| write.skip(&[tag]).and_then(|()| write.counted());
    match kind {
        FIRST => Some((field(FIRST)?, Some(field(SECOND)?))),
        SECOND => Some((field(FIRST)?, None)),
        _ => None,
    }
}

fn parse_value(value: &[u8]) -> Result<(u64, Value)> {
    let mut rest = Cursor(value);
    let version = rest.varint().unwrap_or_default();
    let value = match rest.skip(IN_BLOB) {
        Some(()) => rest
            .varint()
            .zip(rest.varint())
            .map(|(size, position)| Value::InBlob { size, position }),
        None => BrowserRecord::read(rest.0)?.map(|record| Value::Save(record.into())),
    };
    Ok((version, value.unwrap_or(Value::Other)))
}

fn blob_numbers(entry: &[u8]) -> Vec<u64> {
    const FILE: u8 = 1;
    let mut rest = Cursor(entry);
    let next = || {
        let kind = rest.byte().filter(|&kind| kind <= FILE)?;
        let (number, _mime_type, _size) = (rest.varint()?, wide(&mut rest)?, rest.varint()?);
        if kind == FILE {
            let _name_and_time = (wide(&mut rest)?, rest.varint()?);
        }
        Some(number)
    };
    std::iter::from_fn(next).collect()
}

/// A count of characters, and those in UTF-16.
fn wide<'a>(rest: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let length = rest.varint()?.checked_mul(2)?;
    rest.take(length)
}
