//! A text of item lists, held as it was read and decoded item by item on demand.

use std::borrow::Cow;
use std::collections::HashMap;
use std::num::NonZeroU32;
use std::ops::Range;

use super::index::{Index, Posting, Slot};
use super::{Item, record};
use crate::{Result, keyed_enum};

/// The key under which the game stores the moved list, and the name that it gives it.
pub(super) const MOVED: &str = "moved";

keyed_enum! {
    /// How lists are joined into one text.
    pub enum Spelling {
        /// `moved:_s|…/_u|…`, the only one that the running game reads.
        Named = "named",
        /// `_s|… _u|…`, from the game's design notes.
        Plain = "plain",
        /// `{"items": […]}`, for other tools.
        Json = "json",
    }
}

/// The lists of one text: the moved list, or a land's default items.
///
/// The default is an empty moved list in the named spelling.
#[derive(Clone, Debug)]
pub struct ItemList<'a> {
    pub(super) source: Cow<'a, str>,
    /// The texts that are not in the source as they stand.
    pub(super) own: Vec<Box<str>>,
    pub(super) name: String,
    pub(super) spelling: Spelling,
    /// The id of each list, as often as it was written.
    pub(super) lists: Vec<Piece>,
    pub(super) own_lists: HashMap<Box<str>, u32>,
    pub(super) entries: Vec<Entry>,
    pub(super) by_id: Index,
    /// Each item that repeats an id, after the one before it.
    pub(super) duplicates: Vec<[Slot; 2]>,
    pub(super) with_nan: Vec<Slot>,
    pub(super) is_edited: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Piece {
    Source { start: u32, length: NonZeroU32 },
    Own(u32),
}

impl Piece {
    #[inline]
    pub fn at(span: &Range<usize>) -> Self {
        let length = NonZeroU32::new(span.len() as u32).expect("ids and records are never empty");
        Self::Source { start: span.start as u32, length }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub record: Piece,
    pub list: u32,
    /// Where the item was written, for findings.
    pub offset: u32,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Untouched,
    Edited,
    /// A later item of the same list has its id.
    Shadowed,
    Removed,
}

impl Default for ItemList<'_> {
    fn default() -> Self {
        Self {
            source: Cow::Borrowed(""),
            own: Vec::new(),
            name: MOVED.to_owned(),
            spelling: Spelling::Named,
            lists: Vec::new(),
            own_lists: HashMap::new(),
            entries: Vec::new(),
            by_id: Index::default(),
            duplicates: Vec::new(),
            with_nan: Vec::new(),
            is_edited: true,
        }
    }
}

impl<'a> ItemList<'a> {
    /// A moved list of these items, in the named spelling. A value with a delimiter is refused.
    pub fn from_items<'i>(items: impl IntoIterator<Item = Item<'i>>) -> Result<Self> {
        let mut list = Self::default();
        for item in items {
            list.pack(item.list, &record::encode(&item)?, 0);
        }
        list.index_ids();
        list.shadow_repeats();
        Ok(list)
    }

    /// The spelling that was read, and that [`to_text`](Self::to_text) writes.
    pub fn spelling(&self) -> Spelling {
        self.spelling
    }

    /// Every item, as written. Where one list has an id twice, only the last counts.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.slots().map(|slot| self.item(slot))
    }

    /// The items with this id: one, unless several lists have it.
    pub fn with_id<'s>(&'s self, id: &str) -> impl Iterator<Item = Item<'s>> {
        self.find(id).map(|slot| self.item(slot))
    }

    /// The same list, no longer borrowing its text.
    pub fn into_owned(self) -> ItemList<'static> {
        ItemList {
            source: Cow::Owned(self.source.into_owned()),
            own: self.own,
            name: self.name,
            spelling: self.spelling,
            lists: self.lists,
            own_lists: self.own_lists,
            entries: self.entries,
            by_id: self.by_id,
            duplicates: self.duplicates,
            with_nan: self.with_nan,
            is_edited: self.is_edited,
        }
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.entries.len() as Slot).filter(|slot| self.is_live(*slot))
    }

    pub(super) fn find(&self, id: &str) -> impl Iterator<Item = Slot> {
        let candidates = self.by_id.candidates(id.as_bytes());
        candidates.filter(move |slot| self.is_live(*slot) && self.id(*slot) == id)
    }

    #[inline]
    pub(super) fn entry(&self, slot: Slot) -> &Entry {
        &self.entries[slot as usize]
    }

    #[inline]
    pub(super) fn is_live(&self, slot: Slot) -> bool {
        matches!(self.entry(slot).status, Status::Untouched | Status::Edited)
    }

    #[inline]
    pub(super) fn text(&self, piece: Piece) -> &str {
        match piece {
            Piece::Source { start, length } => {
                &self.source[start as usize..(start + length.get()) as usize]
            }
            Piece::Own(number) => &self.own[number as usize],
        }
    }

    #[inline]
    pub(super) fn record(&self, slot: Slot) -> &str {
        self.text(self.entry(slot).record)
    }

    #[inline]
    pub(super) fn list_of(&self, slot: Slot) -> &str {
        self.text(self.lists[self.entry(slot).list as usize])
    }

    pub(super) fn id(&self, slot: Slot) -> &str {
        record::id_of(self.record(slot))
    }

    pub(super) fn item(&self, slot: Slot) -> Item<'_> {
        record::decode_checked(self.record(slot), self.list_of(slot))
    }

    /// Brings scattered records into the cache all at once, rather than waiting for each in turn.
    pub(super) fn prefetch(&self, slots: impl Iterator<Item = Slot>) {
        let entries = slots.filter_map(|slot| self.entries.get(slot as usize));
        let pieces: Vec<Piece> = entries.map(|entry| entry.record).collect();
        std::hint::black_box(pieces.into_iter().map(|it| self.text(it).len()).sum::<usize>());
    }

    pub(super) fn keep(&mut self, text: String) -> Piece {
        self.own.push(text.into());
        Piece::Own(self.own.len() as u32 - 1)
    }

    fn list_number(&mut self, list: &str) -> u32 {
        let last = self.entries.last().map(|entry| entry.list);
        let last = last.filter(|number| self.text(self.lists[*number as usize]) == list);
        if let Some(number) = last.or_else(|| self.own_lists.get(list).copied()) {
            return number;
        }
        let (number, piece) = (self.lists.len() as u32, self.keep(list.to_owned()));
        self.lists.push(piece);
        self.own_lists.insert(list.into(), number);
        number
    }

    /// Appends a valid record, and leaves indexing it to the caller.
    pub(super) fn push(&mut self, list: &str, record: String, offset: u32) -> Slot {
        let (list, record) = (self.list_number(list), self.keep(record));
        self.entries.push(Entry { record, list, offset, status: Status::Untouched });
        self.entries.len() as Slot - 1
    }

    /// As [`push`](Self::push), for a list that has no source: its records are packed there.
    pub(super) fn pack(&mut self, list: &str, record: &str, offset: u32) {
        let span = self.source.len()..self.source.len() + record.len();
        if u32::try_from(span.end).is_err() {
            self.push(list, record.to_owned(), offset);
            return;
        }
        self.source.to_mut().push_str(record);
        let (list, record) = (self.list_number(list), Piece::at(&span));
        self.entries.push(Entry { record, list, offset, status: Status::Untouched });
    }

    /// Puts a valid record in the slot that has its id, or in a new one.
    pub(super) fn put(&mut self, slot: Option<Slot>, list: &str, text: String) -> Slot {
        self.is_edited = true;
        let Some(slot) = slot else {
            let slot = self.push(list, text, 0);
            self.entries[slot as usize].status = Status::Edited;
            self.by_id.insert(Posting::new(self.id(slot).as_bytes(), slot));
            return slot;
        };
        let mut entry = *self.entry(slot);
        match entry.record {
            Piece::Own(number) => self.own[number as usize] = text.into(),
            Piece::Source { .. } => entry.record = self.keep(text),
        }
        (entry.list, entry.status) = (self.list_number(list), Status::Edited);
        self.entries[slot as usize] = entry;
        slot
    }

    pub(super) fn remove(&mut self, slot: Slot) {
        self.is_edited = true;
        self.by_id.release(Posting::new(self.id(slot).as_bytes(), slot));
        self.entries[slot as usize].status = Status::Removed;
    }
}
