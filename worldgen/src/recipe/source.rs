//! The text of a recipe file, in TOML or JSON.

use serde_json::{Map, Value};
use sov_savefmt::{Code, Finding, TextPosition, json};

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
}

pub(super) struct Source<'a> {
    text: &'a str,
    is_json: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        // A program that read the file itself may have kept its byte order mark.
        let text = text.trim_start_matches('\u{feff}');
        Self { text, is_json: text.trim_start().starts_with('{') }
    }

    pub(super) fn parse(&self) -> Result<Map<String, Value>, Finding> {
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
    pub(super) fn place(&self, path: &str, finding: Finding) -> Finding {
        let (group, key) = path.split_once('.').unwrap_or((path, ""));
        let offset = if self.is_json {
            self.in_json(group, key)
        } else {
            toml_text::offset_of(self.text, group, key)
        };
        match offset {
            Some(offset) => finding.at_text(TextPosition::of(self.text, offset)),
            None => finding,
        }
    }

    fn in_json(&self, group: &str, key: &str) -> Option<usize> {
        let find = |from: usize, name| Some(from + self.text[from..].find(&format!("\"{name}\""))?);
        let group = find(0, group)?;
        find(group, key).filter(|_| !key.is_empty()).or(Some(group))
    }
}
