//! Writing lists. An item that was not edited keeps its very text.

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexMap;

use super::index::Slot;
use super::list::Status;
use super::{ItemList, Spelling};
use crate::finding::report::excerpt;
use crate::text::literal::unwrapped;
use crate::{Error, Result};

/// About how many characters a browser's localStorage holds, for all its keys together.
pub const STORAGE_QUOTA: usize = 5_000_000;

impl ItemList<'_> {
    /// The list in the spelling that was read. Until it is edited, that is the text that was read.
    pub fn to_text(&self) -> Result<Cow<'_, str>> {
        match self.is_edited {
            true => self.spelt(self.spelling).map(Cow::Owned),
            false => Ok(Cow::Borrowed(&self.source)),
        }
    }

    /// The list in a spelling, without stray white space or quotes. With no lists it is `moved:`.
    pub fn spelt(&self, spelling: Spelling) -> Result<String> {
        let (source, body) = unwrapped(&self.source);
        let written = &source[body];
        let is_tidy = || !written.is_empty() && !written.contains(char::is_whitespace);
        match spelling {
            Spelling::Json => self.to_json(),
            _ if spelling == self.spelling && !self.is_edited && is_tidy() => {
                Ok(written.to_owned())
            }
            Spelling::Named => self.refuse_named_delimiters().map(|()| self.join(spelling)),
            Spelling::Plain => Ok(self.join(spelling)),
        }
    }

    /// How many characters the game would store, counted as browsers count them.
    pub fn stored_length(&self) -> usize {
        self.join(Spelling::Named).encode_utf16().count()
    }

    fn join(&self, spelling: Spelling) -> String {
        let lists = self.records_by_list();
        let is_named = spelling == Spelling::Named || lists.is_empty();
        let mut text = if is_named { format!("{}:", self.name) } else { String::new() };
        for (number, (list, records)) in lists.iter().enumerate() {
            if number > 0 {
                text.push(if is_named { '/' } else { ' ' });
            }
            text += list;
            if !is_named && records.is_empty() {
                text.push('|');
            }
            for (number, record) in records.iter().enumerate() {
                text.extend([if number == 0 { "|" } else { ";" }, record]);
            }
        }
        text
    }

    fn records_by_list(&self) -> IndexMap<&str, Vec<&str>> {
        let mut lists = IndexMap::<&str, Vec<&str>>::new();
        let places: Vec<usize> = (self.lists.iter())
            .map(|list| lists.insert_full(self.text(*list), Vec::new()).0)
            .collect();
        for slot in self.written_slots() {
            lists[places[self.entry(slot).list as usize]].push(self.record(slot));
        }
        if self.is_edited {
            lists.retain(|_, records| !records.is_empty());
        }
        lists
    }

    /// An item that a later one shadows is kept for its author to mend, until that one is edited.
    fn written_slots(&self) -> impl Iterator<Item = Slot> {
        let place = |slot| (self.id(slot), self.list_of(slot));
        let untouched: HashSet<_> = (self.duplicates.iter())
            .filter(|[_, later]| self.entry(*later).status == Status::Untouched)
            .map(|[_, later]| place(*later))
            .collect();
        (0..self.entries.len() as Slot).filter(move |slot| match self.entry(*slot).status {
            Status::Untouched | Status::Edited => true,
            Status::Shadowed => untouched.contains(&place(*slot)),
            Status::Removed => false,
        })
    }

    /// The plain spelling can hold a type that the named one would read otherwise.
    fn refuse_named_delimiters(&self) -> Result<()> {
        let mut records = self.written_slots().map(|slot| self.record(slot));
        match records.find(|record| self.spelling == Spelling::Plain && record.contains(['/', ':']))
        {
            Some(record) => Err(Error::unsuitable(format!(
                "cannot write {} in the named spelling, where / and : are delimiters; \
                 rename its type",
                excerpt(record)
            ))),
            None => Ok(()),
        }
    }
}
