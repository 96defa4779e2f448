//! Telling the games' text files apart by what they hold.

use crate::keyed_enum;
use crate::literal::{Lexer, Token};

/// How much of a file is looked at.
const SNIFFED_BYTES: usize = 64 << 10;

keyed_enum! {
    /// What a text file holds.
    pub enum TextKind {
        /// Item lists, in any spelling.
        Items = "items",
        /// A land's default items.
        Land = "land",
        /// Flags and tags.
        State = "state",
        /// Requirements and actions.
        Rules = "rules",
    }
}

impl TextKind {
    /// What a file that starts with `bytes` is meant to be, even if it is malformed further on.
    /// A save, or any other file, is none of them.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if Self::starts_as_save(bytes) {
            return None;
        }
        let start = bytes[..bytes.len().min(SNIFFED_BYTES)].utf8_chunks().next()?.valid();
        let text = start.trim_start_matches('\u{feff}').trim();
        if is_item_list(text) { Some(Self::Items) } else { of_literal(text) }
    }

    /// Whether `bytes` start with a length, as a save does, rather than with text.
    pub fn starts_as_save(bytes: &[u8]) -> bool {
        bytes.iter().take(4).any(|byte| *byte < b'\t')
    }
}

fn is_item_list(text: &str) -> bool {
    let body = text.trim_matches(['"', '\'', '`']).trim();
    let in_word = |next: char| next.is_ascii_alphanumeric() || "_-\r\n".contains(next);
    let rest = body.trim_start_matches(in_word);
    let word = body[..body.len() - rest.len()].replace(['\r', '\n'], "");
    let rest = rest.trim_start();
    match rest.strip_prefix(':').map(str::trim_start) {
        _ if word.is_empty() => false,
        Some(lists) if word == "moved" => !lists.starts_with('{'),
        Some(lists) => {
            let after_id = lists.trim_start_matches(in_word).trim_start();
            after_id.starts_with('|') || (lists.starts_with('_') && after_id.is_empty())
        }
        None => rest.starts_with('|') || (word == "moved" && rest.is_empty()),
    }
}

/// Goes by the keys, and by the first token of their values.
fn of_literal(text: &str) -> Option<TextKind> {
    let mut lexer = Lexer::new(text);
    let starts_with_brace = lexer.token == Token::Mark('{');
    let (mut depth, mut key) = (0usize, "");
    let (mut has_half, mut has_rule_key, mut has_keys, mut has_values) =
        (false, false, false, false);
    while lexer.token != Token::End {
        let token = lexer.token;
        lexer.advance();
        match token {
            Token::Mark('{' | '[') => depth += 1,
            Token::Mark('}' | ']') => depth = depth.saturating_sub(1),
            Token::Word(word) => key = word,
            Token::Quoted(quoted) => key = &quoted[1..quoted.len() - 1],
            Token::Mark(':' | '=') if depth > 0 || lexer.token != Token::Mark('{') => {
                let is_top = starts_with_brace && depth == 1;
                match (key, lexer.token) {
                    ("defaultData" | "backgroundColor", _) if is_top => {
                        return Some(TextKind::Land);
                    }
                    ("items", Token::Mark('[')) if is_top => return Some(TextKind::Items),
                    ("i" | "si" | "sd" | "sdef" | "sv", Token::Mark('[')) if depth > 0 => {
                        return Some(TextKind::Rules);
                    }
                    ("flags" | "tags", Token::Mark('{') | Token::Word("null")) if is_top => {
                        has_half = true;
                    }
                    ("k" | "n", Token::Word("true" | "false"))
                    | ("l", Token::Quoted(_))
                    | ("i" | "si" | "sd" | "sdef" | "sv" | "k", Token::Word("null")) => {
                        has_rule_key |= depth > 0;
                    }
                    _ => {}
                }
                has_keys = true;
                has_values |= lexer.token != Token::Mark('{');
            }
            Token::Mark(':' | '=') => has_keys = true,
            _ => {}
        }
    }
    let is_empty_object = text.strip_prefix('{').is_some_and(|rest| rest.trim() == "}");
    if has_half || is_empty_object {
        return Some(TextKind::State);
    }
    (has_rule_key || (has_keys && !has_values)).then_some(TextKind::Rules)
}

#[cfg(test)]
mod tests {
    use super::TextKind::{self, *};

    #[test]
    fn kinds_are_told_by_content() {
        let cases: [(Option<TextKind>, &[&str]); 5] = [
            (
                Some(Items),
                &["moved", "moved:", "'moved:_s'", "\u{feff}\r\n_s|a,,x", "k7|c", "m:_s|a"],
            ),
            (Some(Land), &[r#"{"defaultData": ""}"#, r#"{"backgroundColor": {"r": 1"#]),
            (
                Some(State),
                &["{ }", r#"{"flags": {"i": {"k": 1}}}"#, r#"{"tags": {"q": {"l": "a"}}}"#],
            ),
            (
                Some(Rules),
                &["{k: true}", "a: {}", "// x\nR.a = {i: [['t', 'b', ==1]]};", "{tags: {i: []}}"],
            ),
            (
                None,
                &[
                    "",
                    "hello",
                    "a: b",
                    "[map]\nwidth = 3",
                    r#"{"map": {"width": 3}}"#,
                    "\x02\0\0\0{}",
                ],
            ),
        ];
        for (kind, texts) in cases {
            for text in texts {
                assert_eq!(TextKind::of(text.as_bytes()), kind, "{text}");
            }
        }
        assert_eq!(TextKind::of(br#"{"items": []}"#), Some(Items));
        assert_eq!(TextKind::of(br#"{"0":88,"1":70}"#), None);
    }
}
