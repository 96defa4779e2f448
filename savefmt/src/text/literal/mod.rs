//! JSON and JavaScript literals as trees that remember where each value was written.
//!
//! `json5` decodes the strings and numbers. The structure is read here because findings need the
//! place of values that parse well, edits must leave the rest of a file alone, and rules pasted
//! from a script are not one value.

mod copied;
mod lexer;
mod parser;

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

pub(crate) use copied::{QUOTES, trimmed, unwrapped};
pub(crate) use lexer::{Lexer, Token};
pub(crate) use parser::{parse_json, parse_script};

use crate::finding::report::{Report, excerpt};
use crate::{Code, Finding};

/// A value and the bytes that spell it.
pub(crate) struct Node<'a> {
    pub span: Range<usize>,
    pub value: Value<'a>,
}

pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

/// One `key: value` of an object.
pub(crate) struct Member<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Range<usize>,
    pub node: Node<'a>,
}

impl<'a> Node<'a> {
    /// The members of an object, and none for any other value.
    pub fn members(&self) -> &[Member<'a>] {
        match &self.value {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    /// The value of a key. As in JavaScript, the last one written counts.
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.members().iter().rfind(|member| member.key == key).map(|member| &member.node)
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// The error for this value where `expected` should be.
    pub fn unexpected(&self, text: &str, code: Code, expected: &str) -> Finding {
        let message = format!("expected {expected}, found {}", excerpt(&text[self.span.clone()]));
        Finding::new(code, message).within(text, self.span.clone())
    }

    /// The members that count, in order, with a warning for each that a later one overrides.
    pub fn distinct_members(&self, text: &str, report: &mut Report) -> Vec<&Member<'a>> {
        let mut seen = HashSet::new();
        let (mut kept, overridden): (Vec<_>, Vec<_>) =
            self.members().iter().rev().partition(|member| seen.insert(&member.key));
        for member in overridden.into_iter().rev() {
            report.add(Code::DuplicateKey, || {
                let key = excerpt(&member.key);
                let message = format!("{key} is given again later, so this one is ignored");
                Finding::warning(Code::DuplicateKey, message).within(text, member.key_span.clone())
            });
        }
        kept.reverse();
        kept
    }
}

/// A number as JavaScript source spells it.
pub(crate) fn number(word: &str) -> Option<f64> {
    word.chars().all(lexer::is_word_character).then(|| json5::from_str(word).ok())?
}

/// The text of a quoted string. Half a surrogate pair, which JavaScript writes, reads as U+FFFD.
pub(crate) fn unquote(quoted: &str) -> Option<Cow<'_, str>> {
    if !quoted.contains('\\') {
        return Some(quoted[1..quoted.len() - 1].into());
    }
    json5::from_str(quoted).ok().or_else(|| crate::json::string(quoted)).map(Cow::Owned)
}

/// Where the byte at `offset` of a JSON string's text is written in its `quoted` form.
pub(crate) fn quoted_offset(quoted: &str, offset: usize) -> usize {
    let (mut written, mut left) = (1, offset);
    loop {
        let rest = quoted.get(written..).unwrap_or_default();
        let plain = rest.find('\\').unwrap_or(rest.len());
        if left <= plain || plain == rest.len() {
            return (written + left).min(quoted.len());
        }
        let unit = rest[plain + 1..].strip_prefix('u').and_then(|digits| digits.get(..4));
        let (escape, meaning) = match unit.and_then(|hex| u32::from_str_radix(hex, 16).ok()) {
            // Each half of a surrogate pair stands for half of a four-byte character.
            Some(unit) => (6, char::from_u32(unit).map_or(2, char::len_utf8)),
            None => (2, 1),
        };
        written += plain + escape;
        left = (left - plain).saturating_sub(meaning);
    }
}
