//! The text of a recipe or an edit file, in TOML or JSON.

use serde_json::{Map, Value};
use sov_savefmt::{Code, Finding, TextPosition, json};

#[cfg(feature = "earthlike")]
use super::entry::Entry;
#[cfg(feature = "toml")]
use super::toml_text;

#[cfg(not(feature = "toml"))]
mod toml_text {
    use super::*;

    pub(super) fn parse(_: &str) -> Result<Map<String, Value>, Finding> {
        let message = "expected JSON, as this build lacks the `toml` feature of sov-worldgen";
        Err(Finding::new(Code::Syntax, message))
    }

    pub(super) fn offset_of(_: &str, _: &str, _: &str) -> Option<usize> {
        None
    }

    #[cfg(feature = "earthlike")]
    pub(super) fn entries_of(_: &str, _: &str) -> Option<Vec<Entry>> {
        None
    }
}

pub(crate) struct Source<'a> {
    text: &'a str,
    is_json: bool,
}

impl<'a> Source<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        // A program that read the file itself may have kept its byte order mark.
        let text = text.trim_start_matches('\u{feff}');
        Self { text, is_json: text.trim_start().starts_with('{') }
    }

    pub(crate) fn parse(&self) -> Result<Map<String, Value>, Finding> {
        if self.is_json {
            return serde_json::from_str(self.text).map_err(|error| {
                Finding::new(Code::Syntax, format!("not valid JSON: {}", json::complaint(&error)))
                    .at_text(TextPosition::of(
                        self.text,
                        json::error_offset(self.text.as_bytes(), &error),
                    ))
            });
        }
        toml_text::parse(self.text)
    }

    /// Places a finding at the key with this dotted path.
    pub(super) fn place(&self, path: &str, mut finding: Finding) -> Finding {
        finding.place.text = self.position_of(path).or(finding.place.text);
        finding
    }

    /// Where the key with this dotted path is written.
    pub(crate) fn position_of(&self, path: &str) -> Option<TextPosition> {
        let (group, key) = path.split_once('.').unwrap_or((path, ""));
        let offset = if self.is_json {
            self.in_json(group, key)
        } else {
            toml_text::offset_of(self.text, group, key)
        };
        offset.map(|offset| self.position(offset))
    }

    pub(crate) fn position(&self, offset: usize) -> TextPosition {
        TextPosition::of(self.text, offset)
    }

    /// The tables of the top-level list with this name, in any letter case.
    #[cfg(feature = "earthlike")]
    pub(crate) fn entries_of(&self, list: &str) -> Vec<Entry> {
        if !self.is_json {
            return toml_text::entries_of(self.text, list).unwrap_or_default();
        }
        type Members<'a> = std::collections::BTreeMap<String, &'a serde_json::value::RawValue>;
        let offset = |part: &str| part.as_ptr().addr() - self.text.as_ptr().addr();
        let members = |text| serde_json::from_str::<Members>(text).unwrap_or_default().into_iter();
        let list = members(self.text).find(|(key, _)| key.eq_ignore_ascii_case(list));
        let entries = list.and_then(|(_, list)| json::entries(list.get())).unwrap_or_default();
        let entry = |text| Entry {
            start: offset(text),
            keys: members(text).map(|(key, value)| (key, offset(value.get()))).collect(),
        };
        entries.into_iter().map(entry).collect()
    }

    fn in_json(&self, group: &str, key: &str) -> Option<usize> {
        let find = |from: usize, name| Some(from + self.text[from..].find(&format!("\"{name}\""))?);
        let group = find(0, group)?;
        find(group, key).filter(|_| !key.is_empty()).or(Some(group))
    }
}
