//! Which files of a searched folder are ours. A game's tree is full of scripts and settings that
//! [`TextKind::of`], which is asked about files meant to be ours, would take for broken ones.

use std::path::Path;

use sov_savefmt::json::Document;
use sov_savefmt::state::Rules;
use sov_savefmt::{Code, TextKind, text};

const LOOKED_AT: usize = 64 << 10;
const OUR_EXTENSIONS: [&str; 3] = ["items", "state", "rules"];
const RULE_LISTS: [&str; 5] = ["i", "si", "sd", "sdef", "sv"];
const SIGNS_OF_A_PROGRAM: [&str; 4] = ["function", ")=>", "require(", "import{"];

/// What a file that nobody named holds, if it is beyond doubt meant as one of the games' files.
pub fn kind_in_folder(path: &Path, bytes: &[u8]) -> Option<TextKind> {
    let kind = TextKind::of(bytes)?;
    let extension = path.extension().unwrap_or_default();
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(LOOKED_AT)]);
    let bare = start.replace(|c: char| c.is_whitespace() || "'\"`\u{feff}".contains(c), "");
    let has = |part: &str| bare.contains(part);
    let is_ours = match kind {
        _ if OUR_EXTENSIONS.iter().any(|ours| extension.eq_ignore_ascii_case(ours)) => true,
        TextKind::Land => has("defaultData:"),
        TextKind::Items if bare.starts_with('{') => has("id:") && has("list:"),
        TextKind::Items => bare.starts_with("moved") || bare.starts_with('_') || has(",,"),
        TextKind::State => bare != "{}" && !has_keys_beside_a_states(bytes),
        TextKind::Rules => {
            let has_list = |key| has(&format!("{key}:[[")) || has(&format!("{key}:[{{"));
            RULE_LISTS.into_iter().any(|key| has_list(key) || has(&format!("{key}:[//")))
                && (!SIGNS_OF_A_PROGRAM.into_iter().any(has) || reads_as_rules(bytes))
        }
    };
    is_ours.then_some(kind)
}

fn has_keys_beside_a_states(bytes: &[u8]) -> bool {
    let is_foreign = |(key, _): (&str, &str)| !matches!(key, "flags" | "tags");
    Document::parse(bytes).is_ok_and(|object| object.members().any(is_foreign))
}

fn reads_as_rules(bytes: &[u8]) -> bool {
    let findings = text::decode(bytes).map(|text| Rules::check(&text));
    findings.is_ok_and(|findings| findings.iter().all(|finding| finding.code != Code::Syntax))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(name: &str, text: &str) -> Option<TextKind> {
        kind_in_folder(Path::new(name), text.as_bytes())
    }

    #[test]
    fn scripts_and_settings_are_passed_over() {
        for (name, text) in [
            ("tsconfig.json", r#"{"compilerOptions": {}}"#),
            ("schema.json", r#"{"items": [{"type": "string"}]}"#),
            ("theme.json", r#"{"backgroundColor": "red"}"#),
            ("cloud.json", r#"{"name": "a", "tags": {"team": "b"}}"#),
            ("empty.json", "{}"),
            ("table.txt", "name|price\nrock|3"),
            ("bundle.js", "var a = {i: [[1]]}; function f() { return a; }"),
            ("main.js", "const config = {k: true};"),
        ] {
            assert_eq!(kind(name, text), None, "{name}");
        }
    }

    #[test]
    fn our_files_are_taken_even_when_broken() {
        for (name, text, expected) in [
            ("gates.js", "R.gate = {i: [['t', 'racing', ==1]]};", TextKind::Rules),
            ("gates.js", "// The gate's function\nR.gate = {si: [['i', 'gold']]}", TextKind::Rules),
            ("kill.rules", "{k: true}", TextKind::Rules),
            ("moved.txt", "\u{feff}'moved:_s|a,b'", TextKind::Items),
            ("chest", "k7|c,,gem,1,2,3,4", TextKind::Items),
            ("saved.json", r#"{"flags": {"i": {"gold": "#, TextKind::State),
        ] {
            assert_eq!(kind(name, text), Some(expected), "{text}");
        }
    }
}
