//! What Chromium's keys and values for IndexedDB mean. Nothing is kept of another site's values.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use memchr::memmem;
use sov_savefmt::browser::{Cursor, utf16};
use sov_savefmt::{BrowserRecord, Result};

use crate::profile::Origin;
use crate::profile::leveldb::{History, Piece};

/// The indexes that every object store has.
const RECORD: u64 = 1;
const BLOB_ENTRY: u64 = 3;
/// Stands for a value that is in a blob file. Its size and its place in the blob entry follow.
const IN_BLOB: &[u8] = b"\xff\x11\x01";
/// How the store's own keys start, after a prefix of zeros.
const DATABASE_NAME: &[u8] = b"\xc9";
const TRANSACTION: &[u8] = b"\x32\x01";
const TRANSACTION_TASK: &[u8] = b"\x32\x02";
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

#[derive(Default)]
pub struct Records {
    pub origin: Option<Origin>,
    /// Whether a database has the game's name.
    pub has_games_database: bool,
    pub values: BTreeMap<Key, History<Value>>,
    /// The numbers of each record's blob files.
    pub blobs: BTreeMap<Key, History<Vec<u64>>>,
    /// Saves from the damaged parts of the store.
    pub debris: Vec<BrowserRecord>,
    /// Whether each transaction is still open, and the keys that undoing it would put back.
    transactions: HashMap<u64, (History<bool>, BTreeSet<Key>)>,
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
                self.blobs.entry(key).or_default().add(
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
            self.transactions.entry(key.varint()?).or_default().0.add(
                sequence,
                is_open,
                is_leftover,
            );
        } else {
            key.skip(TRANSACTION_TASK)?;
            let transaction = key.varint()?;
            // A task for undoing, in which the first field is a value to put back, with its key first.
            key.skip(b"\0")?;
            let first_field = |message| Cursor(<[u8]>::strip_prefix(message, b"\x0a")?).counted();
            let (_, key) = parse_key(first_field(first_field(value?)?)?)?;
            self.transactions.entry(transaction).or_default().1.insert(key);
        }
        Some(())
    }

    /// Puts back what an unfinished transaction deleted, as the browser would at its next start.
    pub fn undo_unfinished_deletions(&mut self) {
        let open =
            self.transactions.values().filter(|(is_open, _)| is_open.current() == Some(&true));
        for key in open.flat_map(|(_, keys)| keys) {
            self.values.get_mut(key).into_iter().for_each(History::undelete);
        }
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

fn parse_value(value: &[u8]) -> Result<Value> {
    let mut rest = Cursor(value);
    let _version = rest.varint();
    if rest.skip(IN_BLOB).is_some() {
        let pointer = rest.varint().zip(rest.varint());
        return Ok(
            pointer.map_or(Value::Other, |(size, position)| Value::InBlob { size, position })
        );
    }
    Ok(BrowserRecord::read(rest.0)?.map_or(Value::Other, |record| Value::Save(record.into())))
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
