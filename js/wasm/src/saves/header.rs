//! A header from JavaScript's values, keeping the spelling of those that did not change.

use std::collections::{HashMap, HashSet};

use sov_savefmt::json::{Document, excerpt};
use sov_savefmt::{Header, keys};

use crate::failure::{Result, misuse};

/// `original`, or else the game's header, with the changes that turn `before` into `after`.
pub fn edited(original: Option<&str>, before: &str, after: &str) -> Result<Header> {
    let original = match original {
        Some(text) => Document::parse(text.as_bytes())?,
        None => Document::from_members(keys::GAME.map(|key| (key, "null")))?,
    };
    let (before, after) = (Document::parse(before.as_bytes())?, Document::parse(after.as_bytes())?);
    let old: HashMap<_, _> = before.members().collect();
    let new: HashMap<_, _> = after.members().collect();
    let changed = |key: &str| old.get(key) != new.get(key);
    for key in keys::GAME.into_iter().filter(|key| old.is_empty() || changed(key)) {
        check_type(&after, key)?;
    }

    let kept = original
        .edited(|key, json| if changed(key) { new.get(key).copied() } else { Some(json) })?;
    let present: HashSet<_> = original.members().map(|(key, _)| key).collect();
    let added = after.spelt_members().filter(|(key, ..)| changed(key) && !present.contains(key));
    let added: String = added.flat_map(|(_, key, json)| [",", key, ":", json]).collect();
    let (members, end) = kept.text().split_at(kept.text().rfind('}').unwrap_or_default());
    let document = Document::parse([members, &added, end].concat().as_bytes())?;
    Ok(Header::completing(document)?)
}

/// Refuses a new value that the game could not read back.
fn check_type(fields: &Document, key: &str) -> Result<()> {
    let (is_text, is_number) = (fields.string(key).is_some(), fields.number(key).is_some());
    let found = fields.raw(key).unwrap_or("nothing");
    let (fits, expected) = match key {
        keys::ID | keys::NAME => (is_text, "a string"),
        keys::SEED => (is_text || is_number, "a string or a finite number"),
        keys::CREATED_AT | keys::WIDTH | keys::HEIGHT => {
            (fields.whole_number(key).is_some(), "a whole number")
        }
        keys::SEA_LEVEL => (is_number, "a finite number"),
        keys::POINTS => (found.starts_with('['), "an array"),
        _ => return Ok(()),
    };
    let complaint = || misuse(format!("expected {expected} for {key}, found {}", excerpt(found)));
    fits.then_some(()).ok_or_else(complaint)
}
