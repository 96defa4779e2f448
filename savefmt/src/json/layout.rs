//! White space and nesting of valid JSON, handled without respelling any string or number.

/// Each string, punctuation mark and other value of `json`, with its offset.
fn tokens(json: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = json.as_bytes();
    let is_mark = |byte: &u8| b"{}[],:".contains(byte);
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
}
