//! What kind of file this is. Content that is beyond doubt decides, then a name that says what the
//! file is for, and last a guess from the content.

use std::path::Path;

use sov_savefmt::items::LandKey;
use sov_savefmt::json::Document;
use sov_savefmt::state::{Rules, ValueKind};
use sov_savefmt::{Code, Reading, TextKind, has_extension, is_save_name, text};

/// The extensions of the text files that are looked into when a folder is searched.
const SHARED_EXTENSIONS: [&str; 4] = ["json", "json5", "js", "txt"];
const RULE_LISTS: [&str; 5] = ["i", "si", "sd", "sdef", "sv"];
const SIGNS_OF_A_PROGRAM: [&str; 4] = ["function", ")=>", "require(", "import{"];

/// What a file is meant to be, however broken it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A save.
    Save,
    /// An item list, a land, a state or rules.
    Text(TextKind),
}

/// The kind of a file that a user named, and so meant as one of ours. `bytes` are out of any gzip.
pub fn classify(path: &Path, bytes: &[u8]) -> Option<FileKind> {
    let as_save = || TextKind::starts_as_save(bytes).then_some(FileKind::Save);
    classify_found(path, bytes).or_else(|| TextKind::of(bytes).map(FileKind::Text)).or_else(as_save)
}

/// The kind of a file that was found in a folder. A game's tree is full of scripts and settings,
/// so nothing is guessed.
pub fn classify_found(path: &Path, bytes: &[u8]) -> Option<FileKind> {
    let named = kind_by_name(path);
    if TextKind::starts_as_save(bytes) {
        // Zeros are what a power cut leaves of any file, and the check of saves says so.
        let is_zeroed = || path.extension().is_some() && bytes.iter().all(|&byte| byte == 0);
        let has_header = || Reading::new(bytes).summary().is_some();
        let is_save = named == Some(FileKind::Save) || is_zeroed() || has_header();
        return if is_save { Some(FileKind::Save) } else { named };
    }
    // No JSON file may be empty, whoever wrote it.
    let is_empty_json =
        || has_extension(path, "json") && text::decode_start(bytes).trim().is_empty();
    match TextKind::of(bytes).filter(|kind| is_beyond_doubt(*kind, bytes)) {
        // The game loads a file of this name as a land, whatever it holds.
        _ if named == Some(FileKind::Text(TextKind::Land)) => named,
        Some(kind) => Some(FileKind::Text(kind)),
        None => named.or(is_empty_json().then_some(FileKind::Text(TextKind::State))),
    }
}

/// Whether a file in a folder is worth opening for [`classify_found`].
pub fn may_be_ours(path: &Path) -> bool {
    kind_by_name(path).is_some()
        || path.extension().is_none()
        || SHARED_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// What a file's name alone says that it is for.
pub fn kind_by_name(path: &Path) -> Option<FileKind> {
    let is_named = |name: &str| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
    Some(FileKind::Text(match () {
        () if is_save_name(path) => return Some(FileKind::Save),
        () if LandKey::from_path(path).is_some() => TextKind::Land,
        () if is_named("moved.txt") || has_extension(path, "items") => TextKind::Items,
        () if is_named("savedata.json") || has_extension(path, "state") => TextKind::State,
        () if has_extension(path, "rules") => TextKind::Rules,
        () => return None,
    }))
}

fn is_beyond_doubt(kind: TextKind, bytes: &[u8]) -> bool {
    let bare =
        text::decode_start(bytes).replace(|c: char| c.is_whitespace() || "'\"`".contains(c), "");
    let has = |part: &str| bare.contains(part);
    match kind {
        TextKind::Land => has("defaultData:"),
        TextKind::Items if bare.starts_with('{') => has("id:") && has("list:"),
        TextKind::Items => bare.starts_with("moved") || bare.starts_with('_') || has(",,"),
        TextKind::State => bare != "{}" && !is_other_object(bytes),
        TextKind::Rules => {
            let has_list = |key| has(&format!("{key}:[[")) || has(&format!("{key}:[{{"));
            RULE_LISTS.into_iter().any(|key| has_list(key) || has(&format!("{key}:[//")))
                && (!SIGNS_OF_A_PROGRAM.into_iter().any(has) || reads_as_rules(bytes))
        }
    }
}

/// Whether this is sound JSON with a key that no state has, or with no object of partitions, as
/// when `tags` is a list of words.
fn is_other_object(bytes: &[u8]) -> bool {
    let is_foreign = |(key, _): (&str, &str)| ValueKind::meant_by(key).is_none();
    let object = text::decode(bytes).and_then(|text| Document::parse(text.as_bytes()));
    object.is_ok_and(|object| {
        object.members().any(is_foreign) || !object.members().any(|(_, it)| it.starts_with('{'))
    })
}

fn reads_as_rules(bytes: &[u8]) -> bool {
    let findings = text::decode(bytes).map(|text| Rules::check(&text));
    findings.is_ok_and(|findings| findings.iter().all(|finding| finding.code != Code::Syntax))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(name: &str, text: &str) -> Option<FileKind> {
        classify_found(Path::new(name), text.as_bytes())
    }

    #[test]
    fn scripts_and_settings_are_passed_over() {
        for (name, text) in [
            ("tsconfig.json", r#"{"compilerOptions": {}}"#),
            ("schema.json", r#"{"items": [{"type": "string"}]}"#),
            ("theme.json", r#"{"backgroundColor": "red"}"#),
            ("cloud.json", r#"{"name": "a", "tags": {"team": "b"}}"#),
            ("sprite.json", r#"{"tags": ["tree", "tall"]}"#),
            ("build.json", r#"{"flags": "-O2", "tags": []}"#),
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
            ("SaveData.json", "", TextKind::State),
            ("slot.json", " \r\n", TextKind::State),
            ("slot.json", r#"{"flag": {"i": {"gold": 1}}}"#, TextKind::State),
            ("slot.json", r#"{"flags": {"i": {"gold": 1}}, "tags": []}"#, TextKind::State),
            ("savedata.json", r#"{"flags": []}"#, TextKind::State),
            ("kill.rules", "{k: true}", TextKind::Rules),
            ("moved.txt", "\u{feff}'moved:_s|a,b'", TextKind::Items),
            ("chest", "k7|c,,gem,1,2,3,4", TextKind::Items),
            ("saved.json", r#"{"flags": {"i": {"gold": "#, TextKind::State),
        ] {
            assert_eq!(kind(name, text), Some(FileKind::Text(expected)), "{text}");
        }
    }

    #[test]
    fn a_name_decides_only_where_the_content_leaves_doubt() {
        assert_eq!(kind("x.sov", "moved:_s|a,,rock"), Some(FileKind::Text(TextKind::Items)));
        // `{}` is what `JSON.stringify` makes of a save's buffer.
        for text in ["", "{}", "hello", "a: {}"] {
            assert_eq!(kind("x.SOV", text), Some(FileKind::Save), "{text}");
        }
    }
}
