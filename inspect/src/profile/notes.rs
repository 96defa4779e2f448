//! The notes that the npm package stores beside a state or a moved list.
//!
//! When two tabs write at once, the text may lack one's changes until the game next reads it and
//! lays the notes over it. This does the same. `js/src/stored/key.ts` defines what notes mean.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;
use sov_savefmt::Part;
use sov_savefmt::items::{self, ItemList, ItemWorld};
use sov_savefmt::state::{self, LiveState, State};

/// Stands between a key and a stamp, in the key of a note.
pub const NOTE: &str = ":sov-save:";
/// Ends a key that stands beside a note until its text is stored.
const UNFINISHED: &str = ":unfinished";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Note {
    replaced_at: String,
    replacement: String,
    /// The key, the value and the stamp of each.
    edits: Vec<(String, Option<String>, String)>,
    /// The digests of the text that it came with, and of the one before.
    digest: String,
    before: String,
}

/// `text` with the changes that it lacks and that the notes among these `stored` keys have, if any.
pub fn laid_over(text: &str, part: Part, stored: &BTreeMap<&str, String>) -> Option<String> {
    let notes =
        stored.iter().filter_map(|(key, json)| Some((key, serde_json::from_str(json).ok()?)));
    let (notes, digest): (Vec<(_, Note)>, _) = (notes.collect(), digest_of(text));
    let of_text = || notes.iter().map(|(_, note)| note).filter(|note| note.digest == digest);
    let awaits_text = |(key, note): &(_, Note)| {
        note.before == digest && stored.contains_key(&*format!("{key}{UNFINISHED}"))
    };
    // A text that no note knows was set by other code, and replaces everything.
    if of_text().next().is_none() && !notes.iter().any(awaits_text) {
        return None;
    }
    let last = notes.iter().map(|(_, note)| note).max_by_key(|note| &note.replaced_at)?;
    let is_outdated =
        !last.replaced_at.is_empty() && of_text().all(|note| note.replaced_at < last.replaced_at);
    let mut edits = IndexMap::new();
    for (key, value, stamp) in notes.iter().flat_map(|(_, note)| &note.edits) {
        if stamp >= edits.get(key).map_or(&last.replaced_at, |&(_, stamp)| stamp) {
            edits.insert(key, (value, stamp));
        }
    }
    let edits = edits.into_iter().map(|(key, (value, _))| (key.clone(), value.clone()));
    let base = if is_outdated { &last.replacement } else { text };
    let (lacking, merged) = match part {
        Part::Items => {
            let edits = Vec::from_iter(edits.map(|(id, entry)| items::Edit { id, entry }));
            let mut world = ItemWorld::new(None, ItemList::default());
            let lacking = world.rebase(ItemList::parse(base).ok()?, &edits).ok()?;
            (lacking, world.moved().to_text().ok()?.into_owned())
        }
        Part::State => {
            let edits: Option<Vec<_>> =
                edits.map(|(key, value)| state::Edit::parse(key, value)).collect();
            let mut live = LiveState::new(State::default());
            let lacking = live.rebase(State::parse(base).ok()?, &edits?);
            (lacking, live.state().to_json_over(base).ok()?)
        }
    };
    (is_outdated || !lacking.is_empty()).then_some(merged)
}

/// A text's length and its FNV-1a hash, in UTF-16.
fn digest_of(text: &str) -> String {
    let step = |hash: u32, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193);
    format!("{} {}", text.encode_utf16().count(), text.encode_utf16().fold(0x811C_9DC5, step))
}
