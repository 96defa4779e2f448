mod edits;
mod headers;
mod nations;
mod properties;
mod regions;
mod texts;

use sov_savefmt::Save;

use super::{Conflict, MergedSave, Side, merge_saves};
use crate::diff::SaveDiff;
use crate::values::bad_values;

/// Merges, and checks that the result is as sound as the sides are.
#[track_caller]
fn merged<'a>(base: &Save, ours: &'a Save, theirs: &Save, winner: Side) -> MergedSave<'a> {
    let merged = merge_saves(Some(base), ours, theirs, winner).unwrap();
    if bad_values(ours).is_empty() && bad_values(theirs).is_empty() {
        assert_eq!(bad_values(&merged.save), []);
    }
    merged
}

/// Each conflict as its kind of subject and its reasons: `region changed-twice`.
fn causes(conflicts: &[Conflict]) -> Vec<String> {
    let cause = |conflict: &Conflict| {
        let kind = serde_json::to_value(conflict).unwrap()["kind"].as_str().unwrap().to_owned();
        conflict.reasons.iter().fold(kind, |text, reason| format!("{text} {reason}"))
    };
    conflicts.iter().map(cause).collect()
}

#[track_caller]
fn assert_same(a: &Save, b: &Save) {
    let diff = SaveDiff::between(a, b, &Default::default());
    assert!(diff.is_empty(), "{}", serde_json::to_string(&diff).unwrap());
}
