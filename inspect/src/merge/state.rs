//! Merging states, flag by flag and tag by tag.

use std::borrow::Cow;
use std::collections::HashSet;

use sov_savefmt::Result;
use sov_savefmt::json::Document;
use sov_savefmt::state::{Change, State, TEMPORARY, Value, ValueKind, diff};

use super::objects::{merge_members, merge_value};
use super::{Conflict, MergedText, Reason, Side, Subject, Versions};

/// Merges the texts of three states. The result keeps our layout, and the keys that either side has
/// beside its flags and tags. As in any edit, a state that changes loses its temporary partition.
pub fn merge_states(
    base: Option<&str>,
    ours: &str,
    theirs: &str,
    winner: Side,
) -> Result<MergedText> {
    let texts = Versions { base: base.unwrap_or("{}"), ours, theirs };
    let (base, mut merged) = (State::parse(texts.base)?, State::parse(ours)?);
    let our_changes = diff(&base, &merged);
    let changed_by_us = HashSet::<_>::from_iter(our_changes.iter().map(name_of));
    let their_changes = diff(&base, &State::parse(theirs)?);

    let (mut conflicts, mut is_changed) = (Vec::new(), false);
    for change in their_changes.iter().filter(|change| change.partition != TEMPORARY) {
        let (kind, partition, name) = name_of(change);
        let our_value = merged.get(kind, partition, name).filter(|it| **it != Value::Null);
        if our_value == change.after.as_ref() {
            continue;
        }
        if changed_by_us.contains(&name_of(change)) {
            conflicts.push(conflict(change, our_value));
            if winner == Side::Ours {
                continue;
            }
        }
        merged.apply_change(change);
        is_changed = true;
    }
    let text = if is_changed { merged.to_json_over(ours)? } else { ours.to_owned() };
    let text = with_other_keys(Versions { ours: &text, ..texts }, winner, &mut conflicts)?;
    Ok(MergedText { text, conflicts })
}

fn name_of(change: &Change) -> (ValueKind, &str, &str) {
    (change.kind, &change.partition, &change.name)
}

fn conflict(theirs: &Change, ours: Option<&Value>) -> Conflict {
    let (partition, name) = (theirs.partition.clone(), theirs.name.clone());
    let subject = match theirs.kind {
        ValueKind::Flags => Subject::Flag { partition, name },
        ValueKind::Tags => Subject::Tag { partition, name },
    };
    let values = Versions { base: theirs.before.as_ref(), ours, theirs: theirs.after.as_ref() };
    Conflict::new(subject, Reason::ChangedTwice, values.map(|it| it.map(Value::to_string)))
}

/// Our text, with the keys that a game keeps beside its flags and tags merged.
fn with_other_keys(
    texts: Versions<&str>,
    winner: Side,
    conflicts: &mut Vec<Conflict>,
) -> Result<String> {
    let Versions { base, ours, theirs } = texts.map(|text| Document::parse(text.as_bytes()));
    let mut merged = merge_members(Some(&base?), [&ours?, &theirs?], |key, values| {
        let value = match ValueKind::from_key(key) {
            Some(_) => values.ours,
            None => merge_value(values, winner, conflicts, || Subject::Key { key: key.into() }),
        };
        Ok(value.map(Cow::Borrowed))
    })?;
    // With other keys and neither of its own, the text would not read as a state.
    let has_own_key = ValueKind::ALL.iter().any(|kind| merged.raw(kind.key()).is_some());
    if !has_own_key && merged.members().next().is_some() {
        merged.set_raw(ValueKind::Flags.key(), "{}")?;
    }
    Ok(merged.text().to_owned())
}
