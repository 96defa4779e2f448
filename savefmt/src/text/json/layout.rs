//! Valid JSON handled token by token, so that no tree is built of it.

use std::borrow::Cow;

use super::{string, stringify};
use crate::text::js_number;

/// Each string, punctuation mark and other value of `json`, with its offset.
fn tokens(json: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = json.as_bytes();
    let is_mark = |byte: &u8| matches!(byte, b'{' | b'}' | b'[' | b']' | b',' | b':');
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &bytes[start..];
        let length = match &rest[0] {
            b'"' => string_length(rest),
            byte if is_mark(byte) => Some(1),
            _ => rest.iter().position(|byte| is_mark(byte) || byte.is_ascii_whitespace()),
        };
        at = start + length.unwrap_or(rest.len());
        Some((start, &json[start..at]))
    })
}

fn string_length(from_quote: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', from_quote.get(at..)?)?;
        if from_quote[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// `json` with no white space between its tokens.
pub fn compact(json: &str) -> String {
    tokens(json).map(|(_, token)| token).collect()
}

/// The nearest compact JSON that every reader takes. Half a surrogate pair becomes U+FFFD, and a
/// number past binary64 a string.
pub fn portable(json: &str) -> String {
    tokens(json).map(|(_, token)| portable_token(token)).collect()
}

fn portable_token(token: &str) -> Cow<'_, str> {
    if token.starts_with('"') && token.contains('\\') {
        let text = string(token).and_then(|text| stringify(&text).ok());
        return text.map_or(token.into(), Cow::Owned);
    }
    match token.parse::<f64>() {
        Ok(number) if number.is_infinite() => format!("\"{token}\"").into(),
        Ok(number) if token.contains(['.', 'e', 'E']) => js_number(number).into(),
        _ => token.into(),
    }
}

/// `json` laid out for reading: a line for each entry down to `levels` deep, and the rest inline.
pub fn indent(json: &str, levels: usize) -> String {
    let mut text = String::new();
    let mut depth = 0usize;
    let mut previous = "";
    for (_, token) in tokens(json) {
        let (after_opening, closing) = (matches!(previous, "{" | "["), matches!(token, "}" | "]"));
        let on_new_line = depth <= levels && (after_opening != closing || previous == ",");
        depth = depth.saturating_sub(usize::from(closing));
        if on_new_line {
            text.push('\n');
            text.extend(std::iter::repeat_n("  ", depth));
        } else if matches!(previous, "," | ":") {
            text.push(' ');
        }
        text.push_str(token);
        depth += usize::from(matches!(token, "{" | "["));
        previous = token;
    }
    text + "\n"
}

/// The offset of the first bracket that nests deeper than `limit`.
pub(super) fn too_deep(json: &str, limit: usize) -> Option<usize> {
    let mut depth = 0usize;
    let found = tokens(json).find(|(_, token)| {
        match *token {
            "{" | "[" => depth += 1,
            "}" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limit
    });
    found.map(|(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_changes_only_white_space() {
        let json = r#"{"a b":[1e+21,{"c":"\\\" ,]"}],"d":[]}"#;
        let indented = indent(json, 1);
        assert_eq!(indented, "{\n  \"a b\": [1e+21, {\"c\": \"\\\\\\\" ,]\"}],\n  \"d\": []\n}\n");
        assert_eq!(compact(&indented), json);
    }

    #[test]
    fn portable_json_has_nothing_that_a_reader_refuses() {
        let json = r#"{ "\ud800": [1E2, 1e999, 9007199254740993, "\u00e9\n", true, null] }"#;
        let expected = "{\"\u{fffd}\":[100,\"1e999\",9007199254740993,\"é\\n\",true,null]}";
        assert_eq!(portable(json), expected);
    }
}
