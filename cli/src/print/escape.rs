//! Keeping players' text as text on a terminal and in a log.

use std::fmt::{Display, Write};

/// Whether a terminal would act on `c`, or reorder the text around it.
fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with every character that a terminal or a CI log would act on spelt out.
pub fn plain(text: impl Display) -> String {
    let mut plain = String::new();
    for c in text.to_string().chars() {
        if is_active(c) {
            plain.extend(c.escape_default());
        } else {
            plain.push(c);
        }
    }
    // GitHub Actions obeys a line that starts with `::`, and `##[` anywhere.
    let guard = if plain.trim_start().starts_with("::") { "\\" } else { "" };
    format!("{guard}{}", plain.replace("##[", "##\\["))
}

/// The same JSON, with what [`plain`] guards against as `\u` escapes.
pub fn plain_json(json: String) -> String {
    // Line breaks inside strings are already escaped.
    let needs_escape = |c: char| c != '\n' && is_active(c);
    if !json.contains(needs_escape) && !json.contains("##[") {
        return json;
    }
    let mut plain = String::new();
    for c in json.chars() {
        if needs_escape(c) || (c == '[' && plain.ends_with("##")) {
            write!(plain, "\\u{:04x}", c as u32).expect("a string takes every write");
        } else {
            plain.push(c);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_and_escapes_become_text() {
        assert_eq!(plain("::error::Île\n\x1b[2J\u{202e}"), r"\::error::Île\n\u{1b}[2J\u{202e}");
    }

    #[test]
    fn json_keeps_its_value() {
        let name = "\u{9b}31m ##[error]龍\n";
        let json = plain_json(serde_json::to_string(name).unwrap());
        assert_eq!(json, r#""\u009b31m ##\u005berror]龍\n""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), name);
    }
}
