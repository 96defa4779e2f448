//! A JSON object kept as its exact text.

use std::ops::Range;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{complaint, error_offset, layout, string, stringify};
use crate::limits::{MAX_HEADER_BYTES, MAX_HEADER_KEYS, MAX_JSON_DEPTH};
use crate::{Code, Finding, Result};

/// A JSON object whose members can be read and replaced without respelling the others.
///
/// Where a key stands twice the last one counts, as in JavaScript.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    text: String,
    members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
struct Member {
    key: String,
    start: usize,
    value: Range<usize>,
}

impl Document {
    /// Reads an object. A finding's bytes count from the start of `json`.
    pub fn parse(json: &[u8]) -> Result<Self, Finding> {
        let broken = |at: usize, message| Finding::new(Code::Syntax, message).at_bytes(at..at + 1);
        if json.len() > MAX_HEADER_BYTES {
            let message = format!("{} bytes of JSON are past the limit of 64 MiB", json.len());
            return Err(Finding::new(Code::OverLimit, message));
        }
        // Copied before it is checked, since `json` may lie in a map that another program changes.
        let owned = String::from_utf8(json.to_vec()).map_err(|error| {
            let at = error.utf8_error().valid_up_to();
            broken(at, format!("expected UTF-8, found the byte 0x{:02X}", json[at]))
        })?;
        let text = owned.as_str();
        // The game's text decoder skips a byte order mark.
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut parser = serde_json::Deserializer::from_str(body);
        let members = parser.deserialize_map(Members(text));
        let members =
            members.and_then(|members| parser.end().map(|()| members)).map_err(|error| {
                broken(
                    text.len() - body.len() + error_offset(body.as_bytes(), &error),
                    complaint(&error),
                )
            })?;
        if let Some(extra) = members.get(MAX_HEADER_KEYS) {
            let message = format!("an object is past the limit of {MAX_HEADER_KEYS} keys");
            return Err(
                Finding::new(Code::OverLimit, message).at_bytes(extra.start..extra.value.end)
            );
        }
        if let Some(at) = layout::too_deep(text, MAX_JSON_DEPTH) {
            let message = format!("JSON is nested past the limit of {MAX_JSON_DEPTH} levels");
            return Err(Finding::new(Code::OverLimit, message).at_bytes(at..at + 1));
        }
        Ok(Self { text: owned, members })
    }

    /// A compact object of these keys, each with its value's JSON.
    pub fn from_members<'m>(members: impl IntoIterator<Item = (&'m str, &'m str)>) -> Result<Self> {
        let members = members.into_iter().map(|(key, json)| member_text(key, json));
        let members = members.collect::<Result<Vec<_>>>()?;
        Ok(Self::parse(format!("{{{}}}", members.join(",")).as_bytes())?)
    }

    /// The exact text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each key with its value's JSON, in order.
    pub fn members(&self) -> impl Iterator<Item = (&str, &str)> {
        self.members.iter().map(|member| (&*member.key, &self.text[member.value.clone()]))
    }

    /// Each key with the JSON of the key itself and of its value, in order.
    pub fn spelt_members(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.members.iter().map(|member| {
            let key = self.text[member.start..member.value.start].trim_end();
            (&*member.key, key.trim_end_matches(':').trim_end(), &self.text[member.value.clone()])
        })
    }

    /// Where a key's value lies in the text.
    pub fn span(&self, key: &str) -> Option<Range<usize>> {
        self.members.iter().rfind(|member| member.key == key).map(|member| member.value.clone())
    }

    /// The JSON of a key's value.
    pub fn raw(&self, key: &str) -> Option<&str> {
        self.span(key).map(|span| &self.text[span])
    }

    /// A key's value, if it is a number. One too large for binary64 is infinite, as in JavaScript.
    pub fn number(&self, key: &str) -> Option<f64> {
        self.raw(key)?.parse().ok()
    }

    /// A key's value, if it is a whole number that is not negative, however it is spelt.
    pub fn whole_number(&self, key: &str) -> Option<u64> {
        self.number(key).filter(|n| n.fract() == 0.0 && *n >= 0.0).map(|n| n as u64)
    }

    /// A key's value, if it is a string.
    pub fn string(&self, key: &str) -> Option<String> {
        string(self.raw(key)?)
    }

    /// Replaces a key's value with `json`, or adds the key last.
    pub fn set_raw(&mut self, key: &str, json: &str) -> Result<()> {
        let member = member_text(key, json)?;
        let (span, replacement) = match (self.span(key), self.members.last()) {
            (Some(span), _) => (span, json.to_owned()),
            (None, Some(last)) => (last.value.end..last.value.end, format!(",{member}")),
            (None, None) => (0..self.text.len(), format!("{{{member}}}")),
        };
        let text = [&self.text[..span.start], &replacement, &self.text[span.end..]].concat();
        *self = Self::parse(text.as_bytes())?;
        Ok(())
    }

    /// Passes over the members once. `edit` gets each key and its value's JSON, and returns the
    /// JSON to keep there, or nothing to drop the member.
    pub fn edited<'e>(
        &'e self,
        mut edit: impl FnMut(&'e str, &'e str) -> Option<&'e str>,
    ) -> Result<Self> {
        let (Some(first), Some(last)) = (self.members.first(), self.members.last()) else {
            return Ok(self.clone());
        };
        let mut text = self.text[..first.start].to_owned();
        let mut previous_end = first.start;
        for member in &self.members {
            if let Some(json) = edit(&member.key, &self.text[member.value.clone()]) {
                let from = if text.len() == first.start { member.start } else { previous_end };
                text.extend([&self.text[from..member.value.start], json]);
            }
            previous_end = member.value.end;
        }
        text.push_str(&self.text[last.value.end..]);
        Ok(Self::parse(text.as_bytes())?)
    }
}

/// `"key":json`, once `json` is known to be a single value.
fn member_text(key: &str, json: &str) -> Result<String> {
    serde_json::from_str::<&RawValue>(json).map_err(|error| {
        Finding::new(Code::Syntax, format!("`{key}` is not JSON: {}", complaint(&error)))
    })?;
    Ok(format!("{}:{json}", stringify(key)?))
}

/// Collects where the members lie in the text that it holds, as far as the first one too many.
struct Members<'t>(&'t str);

impl<'t> Visitor<'t> for Members<'t> {
    type Value = Vec<Member>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Vec<Member>, A::Error> {
        let offset = |part: &RawValue| part.get().as_ptr().addr() - self.0.as_ptr().addr();
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            if members.len() > MAX_HEADER_KEYS {
                continue;
            }
            members.push(Member {
                key: string(key.get()).unwrap_or_default(),
                start: offset(key),
                value: offset(value)..offset(value) + value.get().len(),
            });
        }
        Ok(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(text: &str) -> Document {
        Document::parse(text.as_bytes()).unwrap()
    }

    #[test]
    fn an_edit_leaves_the_rest_as_it_was() {
        let mut odd =
            document(r#"{ "a" : 1E2, "\ud800":"\udc00", "a" : 2 ,"b":9007199254740993 } "#);
        assert_eq!(odd.whole_number("a"), Some(2));
        odd.set_raw("a", "[]").unwrap();
        odd.set_raw("c", "null").unwrap();
        let expected =
            r#"{ "a" : 1E2, "\ud800":"\udc00", "a" : [] ,"b":9007199254740993,"c":null } "#;
        assert_eq!(odd.text(), expected);
        let without_a = odd.edited(|key, json| (key != "a").then_some(json)).unwrap();
        assert_eq!(without_a.text(), r#"{ "\ud800":"\udc00" ,"b":9007199254740993,"c":null } "#);
    }

    #[test]
    fn rejects_a_value_that_smuggles_in_a_member() {
        assert!(document("{}").set_raw("a", r#"1,"width":2"#).is_err());
    }

    #[test]
    fn rejects_nesting_past_the_limit() {
        let nested = |depth| format!("{{\"a\":{}{}}}", "[".repeat(depth), "]".repeat(depth));
        assert!(Document::parse(nested(127).as_bytes()).is_ok());
        assert_eq!(Document::parse(nested(128).as_bytes()).unwrap_err().code, Code::OverLimit);
    }
}
