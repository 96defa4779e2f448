//! Telling the games' text files apart by what they hold.

use crate::items::ItemList;
use crate::state::{State, ValueKind};
use crate::text::literal::Token::{self, End, Mark, Quoted, Word};
use crate::text::literal::{Lexer, QUOTES};
use crate::{Code, keyed_enum, text};

const RULE_KEYS: [&str; 8] = ["l", "n", "i", "si", "sd", "sdef", "sv", "k"];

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
        let start = text::decode_start(bytes);
        let text = start.trim();
        if is_item_list(text) {
            return Some(Self::Items);
        }
        let copied = text.strip_prefix(QUOTES).filter(|rest| rest.starts_with('{'));
        let kind = match copied {
            Some(value) => of_literal(&value.trim_end_matches(QUOTES).replace('\\', "")),
            None => of_literal(text),
        };
        kind.or_else(|| of_faultless(text))
    }

    /// Whether `bytes` start with a length, as a save does, rather than with text.
    pub fn starts_as_save(bytes: &[u8]) -> bool {
        match bytes {
            [_, _, _, 0, b'{', b'"', ..] => true,
            // UTF-16 has zero bytes too.
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => false,
            _ => bytes.iter().take(4).any(|byte| *byte < b'\t'),
        }
    }
}

/// What reads without a fault is ours, however little it looks the part.
fn of_faultless(text: &str) -> Option<TextKind> {
    // Without either mark, `key: value` would pass for a name and an empty list.
    if text.contains(['|', '_']) && ItemList::parse(text).is_ok() {
        return Some(TextKind::Items);
    }
    let (_, warnings) = State::parse_with_warnings(&State::unquoted(text)).ok()?;
    warnings.iter().all(|warning| warning.code != Code::Syntax).then_some(TextKind::State)
}

fn is_item_list(text: &str) -> bool {
    let body = text.trim_matches(QUOTES).replace(['\r', '\n'], "");
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))
    };
    let starts_with_list = |lists: &str| match lists.trim().split_once('|') {
        Some((id, items)) => {
            let first_id = items.split_once(',').map(|(id, _)| id.trim());
            is_word(id.trim_end()) && (id.starts_with('_') || first_id.is_some_and(is_word))
        }
        None => false,
    };
    match body.trim().split_once(':') {
        Some(("moved", lists)) => !lists.trim_start().starts_with('{'),
        Some((name, lists)) if is_word(name) => starts_with_list(lists),
        _ => body.trim() == "moved" || starts_with_list(&body),
    }
}

/// A key, how deep it stands, and the tokens from its value on.
struct Member<'a> {
    depth: usize,
    key: &'a str,
    value: &'a [Token<'a>],
}

fn tokens(mut lexer: Lexer<'_>) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while lexer.token != End {
        tokens.push(lexer.token);
        lexer.advance();
    }
    tokens
}

/// The members up to the first call, past which a text is a program.
fn members<'a>(tokens: &'a [Token<'a>]) -> Vec<Member<'a>> {
    let (mut members, mut depth, mut key) = (Vec::new(), 0usize, "");
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            Mark('{' | '[') => depth += 1,
            Mark('}' | ']') => depth = depth.saturating_sub(1),
            Word(word) => key = word,
            Quoted(quoted) => key = &quoted[1..quoted.len() - 1],
            // Inside brackets, it belongs to a test that lacks its quotes.
            Mark('=') if depth > 0 => {}
            Mark(':' | '=') => members.push(Member { depth, key, value: &tokens[at + 1..] }),
            Mark('(') => break,
            _ => {}
        }
    }
    members
}

impl Member<'_> {
    /// The kind of file that this member gives away, whatever stands around it.
    fn proves(&self) -> Option<TextKind> {
        match (self.depth, self.key, self.value) {
            (1, "defaultData", _) => Some(TextKind::Land),
            (1, "items", [Mark('['), Mark('{'), fields @ ..]) => {
                let mut first = fields.iter().take_while(|token| **token != Mark('}'));
                first.any(|token| *token == Quoted("\"list\"")).then_some(TextKind::Items)
            }
            (1, key, [Mark('{'), name, Mark(':'), Mark('{'), ..])
                if ValueKind::from_key(key).is_some()
                    || ValueKind::meant_by(key).is_some() && matches!(name, Quoted(_)) =>
            {
                Some(TextKind::State)
            }
            (1.., key, [Mark('['), Mark('['), Quoted(_), ..]) if RULE_KEYS.contains(&key) => {
                Some(TextKind::Rules)
            }
            _ => None,
        }
    }
}

/// Goes by a member that gives the kind away, or else by all the keys fitting one kind.
fn of_literal(text: &str) -> Option<TextKind> {
    let mut lexer = Lexer::new(text);
    let is_module = lexer.enter_module();
    let tokens = tokens(lexer);
    let members = members(&tokens);
    // A game's other modules, such as its dialogues, have rules deep among their own keys.
    let mut telling = members.iter().filter(|it| !is_module || it.depth == 1);
    if let Some(kind) = telling.find_map(Member::proves) {
        return Some(kind);
    }
    let is_state = |it: &Member| match it.value {
        _ if it.depth != 1 => it.depth > 1,
        [Mark('{'), Word(_), ..] => false,
        _ => matches!(it.key, "flags" | "tags"),
    };
    let is_rule = |it: &Member| match it.value {
        [Mark('{'), ..] => true,
        // Steps under a misspelt key.
        [Mark('['), Mark('['), Quoted(name), ..] if name.starts_with('\'') => true,
        _ => it.depth > 0 && RULE_KEYS.iter().any(|key| key.eq_ignore_ascii_case(it.key)),
    };
    match &tokens[..] {
        [Mark('{'), Quoted("\"items\""), Mark(':'), Mark('['), Mark(']'), Mark('}')] => {
            Some(TextKind::Items)
        }
        [Mark('{'), Mark('}')] => Some(TextKind::State),
        _ if members.is_empty() || tokens.contains(&Mark('(')) => None,
        [Mark('{'), ..] if members.iter().all(is_state) => Some(TextKind::State),
        _ => members.iter().all(is_rule).then_some(TextKind::Rules),
    }
}

#[cfg(test)]
mod tests {
    use super::TextKind::{self, *};

    #[track_caller]
    fn assert_all(kind: Option<TextKind>, texts: &[&str]) {
        texts.iter().for_each(|text| assert_eq!(TextKind::of(text.as_bytes()), kind, "{text}"));
    }

    #[test]
    fn kinds_are_told_by_content_even_when_broken() {
        assert_all(
            Some(Items),
            &["moved", "moved:", "'moved:_s'", "\u{feff}\r\n_s|a", "k7|c,,gem"],
        );
        assert_all(Some(Items), &["m:_s|a", r#"{"items": []}"#, r#"{"items": [{"list": "_s""#]);
        assert_all(Some(Land), &[r#"{"backgroundColor": {"r": 1}, "defaultData": "_s|"#]);
        assert_all(Some(State), &["{ }", r#"{"flags": {"a": 1}}"#, r#"{"tags": null}"#]);
        assert_all(Some(State), &[r#"{"v": 2, "tags": {"q": {"l": "a"}}}"#, r#"{"flags": {"i"#]);
        assert_all(Some(Rules), &["{k: true}", "a: {}", "{tags: {i: []}}", "moved: {l: 'OR'}"]);
        assert_all(Some(Rules), &["// x\nR.a = {name: 1, i: [{i: [['t', 'b', ==1]]}]};"]);
    }

    #[test]
    fn whatever_reads_well_has_its_kind() {
        assert_all(Some(Items), &["k7| _s|a,,rock", "inv:k7/_s|a,,ore", "default:_s", "k|;a,,b"]);
        assert_all(Some(State), &[r#"{"flags": {}, "version": 2}"#, "'{}'"]);
        assert_all(Some(State), &[r#"'{"tags":{"q":{"a":"b"}}}'"#, r#""{\"flags\":{\"i\":{"#]);
    }

    #[test]
    fn a_module_holds_rules_only_if_its_body_does() {
        let module = |body| format!("ig.module('a').requires('b').defines(function() {{{body}}});");
        assert_all(Some(Rules), &[&module("R.a = {i: []};"), &module("R = {a: {k: true}}")]);
        assert_all(None, &[&module("Door = ig.Entity.extend({n: 1});"), &module("")]);
        assert_all(None, &[&module("Talk.hi = {text: 'Hi', needs: {i: [['t', 'a', '==1']]}};")]);
    }

    #[test]
    fn a_slip_does_not_hide_a_rule() {
        assert_all(Some(Rules), &["{sii: [['t', 'a']]}", "{L: 'or'}", "{i: [[‘t’, ‘a’, ‘==1’]]}"]);
    }

    #[test]
    fn other_files_of_a_project_are_none_of_them() {
        assert_all(None, &["", "hello", "a: b", "[map]\nwidth = 3", "name | size", "all: a | b"]);
        assert_all(None, &[r#"{"map": {"width": 3}}"#, r#"{"0":88,"1":70}"#, "\x02\0\0\0{}"]);
        assert_all(
            None,
            &[r#"{"name": "x", "tags": {"a": 1}, "backgroundColor": "red", "l": "en"}"#],
        );
        assert_all(None, &[r#"[{"x": 1, "y": 3, "type": "strait", "value": 10}]"#]);
        assert_all(None, &[r#"{"items": [{"id": 1}]}"#, "var a = {}; run(a, {i: [['x']]})"]);
    }
}
