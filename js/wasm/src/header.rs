//! A header from JavaScript's values, keeping the spelling of those that did not change.

use std::collections::{HashMap, HashSet};

use sov_savefmt::json::Document;
use sov_savefmt::{Header, check_field, keys};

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
        check_field(&after, key).map_err(|finding| misuse(finding.message))?;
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
