//! The one reader of item lists.

use std::ops::Range;

use super::index::{Posting, Slot};
use super::list::{Entry, MOVED, Piece, Status};
use super::record::{self, Record, is_list_id, without_line_breaks};
use super::split::{self, Section, parts};
use super::{ItemList, Spelling};
use crate::finding::report::{Report, check_length, excerpt};
use crate::limits::MAX_LIST_BYTES;
use crate::text::literal::{trimmed, unwrapped};
use crate::{Code, Finding};

impl<'a> ItemList<'a> {
    /// Reads any spelling. What is odd but has a meaning is left to [`warnings`](Self::warnings).
    pub fn parse(text: &'a str) -> Result<Self, Finding> {
        Self::read(text, Report::listing(1)).map_err(|mut errors| errors.swap_remove(0))
    }

    /// The list, or as many of its errors as `report` lists.
    pub(super) fn read(text: &'a str, report: Report) -> Result<Self, Vec<Finding>> {
        check_length(text, MAX_LIST_BYTES).map_err(|finding| vec![finding])?;
        let (source, body) = unwrapped(text);
        let list = ItemList { is_edited: false, ..ItemList::default() };
        let mut reader = Reader { text: &source, list, postings: Vec::new(), report };
        reader.body(body);
        let Reader { mut list, postings, report, .. } = reader;
        let errors = report.finish();
        if !errors.is_empty() {
            return Err(errors);
        }
        list.source = source;
        list.index_postings(postings);
        list.shadow_repeats();
        Ok(list)
    }
}

pub(super) struct Reader<'t, 'a> {
    pub text: &'t str,
    pub list: ItemList<'a>,
    pub postings: Vec<Posting>,
    pub report: Report,
}

impl Reader<'_, '_> {
    fn body(&mut self, body: Range<usize>) {
        let text = self.text;
        let content = &text[body.clone()];
        let delimiter = content.find([':', '|', ',']).map(|at| (at, content.as_bytes()[at]));
        match delimiter {
            _ if content.starts_with('{') => self.json(body),
            Some((colon, b':')) => {
                self.name(body.start..body.start + colon);
                split::named(text, body.start + colon + 1..body.end)
                    .for_each(|it| self.section(it));
            }
            Some((_, b'|')) => {
                self.list.spelling = Spelling::Plain;
                split::plain(text, body).for_each(|section| self.section(section));
            }
            None if matches!(&*without_line_breaks(content), "" | MOVED) => {}
            _ => self.unexpected(body, "an item list, such as `moved:_s|a,,rock,,10,20`"),
        }
    }

    fn name(&mut self, span: Range<usize>) {
        self.list.name = without_line_breaks(&self.text[span.clone()]).trim().to_owned();
        let in_name = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '-');
        if self.list.name.is_empty() || !self.list.name.chars().all(in_name) {
            self.unexpected(span, "a name such as `moved` before the `:`");
        }
    }

    fn section(&mut self, Section { id, items }: Section) {
        let id = trimmed(self.text, id);
        let written = &self.text[id.clone()];
        let piece = if is_list_id(written) {
            Piece::at(&id)
        } else if is_list_id(&without_line_breaks(written)) {
            self.list.keep(without_line_breaks(written))
        } else if id.is_empty() && self.text[items.clone()].trim().is_empty() {
            return;
        } else {
            return self.bad_list_id(id);
        };
        self.list.lists.push(piece);
        let mut items = parts(self.text, items.clone(), b';').peekable();
        while let Some(span) = items.next() {
            // Whatever runs into the next list's `|` is reported there.
            let runs_on = items.peek().is_none() && self.text[span.end..].starts_with('|');
            if !span.is_empty() && !runs_on {
                self.item(span);
            }
        }
    }

    fn bad_list_id(&mut self, span: Range<usize>) {
        if !span.is_empty() || self.list.spelling == Spelling::Named {
            return self.unexpected(span, "a list's id, such as `_s` or `k7`, and then `|`");
        }
        let start = self.text[..span.start].rfind([';', '|']).map_or(0, |at| at + 1);
        let expected = "white space and a list's id before `|` (or `moved:` at the very start, \
                        if `/` joins the lists)";
        self.unexpected(start..span.start + 1, expected);
    }

    #[inline]
    fn item(&mut self, span: Range<usize>) {
        match record::decode(&self.text[span.clone()], "") {
            Ok(record) => self.accept(&record, Piece::at(&span), span.start),
            Err(_) => self.untidy_item(trimmed(self.text, span)),
        }
    }

    #[cold]
    fn untidy_item(&mut self, span: Range<usize>) {
        if span.is_empty() {
            return;
        }
        let written = &self.text[span.clone()];
        if let Ok(record) = record::decode(written, "") {
            return self.accept(&record, Piece::at(&span), span.start);
        }
        let tidy = record::tidy(written);
        match record::decode(&tidy, "") {
            Ok(record) => {
                let piece = self.list.keep(tidy.clone());
                self.accept(&record, piece, span.start);
            }
            Err(fault) => self.report.add(fault.code(), || {
                let hint = match tidy.contains('|') {
                    true => "; after a name, lists are joined by `/`",
                    false => "",
                };
                Finding::new(fault.code(), fault.message(&tidy) + hint).within(self.text, span)
            }),
        }
    }

    #[inline]
    fn accept(&mut self, record: &Record, piece: Piece, offset: usize) {
        let (slot, list) = (self.list.entries.len() as Slot, self.list.lists.len() as u32 - 1);
        let entry = Entry { record: piece, list, offset: offset as u32, status: Status::Untouched };
        self.list.entries.push(entry);
        self.postings.push(Posting::new(record.item.id.as_bytes(), slot));
        if record.has_nan {
            self.list.with_nan.push(slot);
        }
    }

    fn unexpected(&mut self, span: Range<usize>, expected: &str) {
        self.report.add(Code::Syntax, || {
            let found = match &self.text[span.clone()] {
                "" => "nothing".to_owned(),
                found => excerpt(found),
            };
            let message = format!("expected {expected}, found {found}");
            Finding::new(Code::Syntax, message).within(self.text, span)
        });
    }
}
