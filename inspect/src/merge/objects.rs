//! Merging JSON objects key by key, as an edit of ours that leaves the rest of its text alone.

use std::borrow::Cow;

use indexmap::IndexMap;
use sov_savefmt::Result;
use sov_savefmt::json::Document;

use super::{Conflict, Reason, Side, Subject, Versions};
use crate::diff::{key_identity, same_value};

/// A value's JSON in each version that has it.
pub(super) type Values<'j> = Versions<Option<&'j str>>;

/// Whether two values are both absent or mean the same.
pub(super) fn same(a: &Option<&str>, b: &Option<&str>) -> bool {
    a.zip(*b).map_or(a == b, |(a, b)| same_value(a, b))
}

/// Takes a value whole: from the side that changed it, or from the winner with a conflict.
pub(super) fn merge_value<'j>(
    values: Values<'j>,
    winner: Side,
    conflicts: &mut Vec<Conflict>,
    subject: impl FnOnce() -> Subject,
) -> Option<&'j str> {
    values.of(values.newest(same).unwrap_or_else(|| {
        conflicts.push(Conflict::new(subject(), Reason::ChangedTwice, values));
        winner
    }))
}

/// Our object, with the value that `merge` gives for each key of either side. New keys come last.
pub(super) fn merge_members<'j>(
    base: Option<&'j Document>,
    [ours, theirs]: [&'j Document; 2],
    mut merge: impl FnMut(&str, Values<'j>) -> Result<Option<Cow<'j, str>>>,
) -> Result<Document> {
    let [in_ours, in_theirs] = [ours, theirs].map(members);
    let in_base = base.map(members).unwrap_or_default();
    let (mut changed, mut added) = (IndexMap::new(), Vec::new());
    let only_theirs = in_theirs.iter().filter(|(key, _)| !in_ours.contains_key(*key));
    for (&key, (spelling, _)) in in_ours.iter().chain(only_theirs) {
        let objects = Versions { base: &in_base, ours: &in_ours, theirs: &in_theirs };
        let values = objects.map(|object| object.get(key).map(|&(_, json)| json));
        match (values.ours, merge(key, values)?) {
            (old, new) if old == new.as_deref() => {}
            (None, Some(new)) => added.push(format!("{spelling}:{new}")),
            (_, new) => drop(changed.insert(key, new)),
        }
    }
    let mut keys = ours.spelt_members().map(|(key, spelling, _)| key_identity(key, spelling));
    let edited =
        ours.edited(|_, json| changed.get(keys.next()?).map_or(Some(json), Option::as_deref))?;
    if added.is_empty() {
        return Ok(edited);
    }
    let (text, comma) = (edited.text(), if edited.members().next().is_some() { "," } else { "" });
    let (start, end) = text.split_at(text[..text.trim_end().len() - 1].trim_end().len());
    Ok(Document::parse([start, comma, &added.join(","), end].concat().as_bytes())?)
}

/// The JSON of each key and of its value. Of a repeated key, the last value counts.
fn members(object: &Document) -> IndexMap<&str, (&str, &str)> {
    let members = object.spelt_members();
    members.map(|(key, spelling, json)| (key_identity(key, spelling), (spelling, json))).collect()
}
