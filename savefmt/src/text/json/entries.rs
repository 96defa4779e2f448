//! Looking inside a value without building a tree of it.

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::Document;

/// More than the points that fit in the longest header.
const MOST_ENTRIES: usize = 1 << 21;

/// How many entries `json` has, if it is a list.
pub fn entry_count(json: &str) -> Option<usize> {
    serde_json::from_str::<Vec<IgnoredAny>>(json).ok().map(|entries| entries.len())
}

/// Whether `json` is a list, and short enough for [`entries`].
pub fn is_list(json: &str) -> bool {
    json.starts_with('[')
        && (json.len() <= 2 * MOST_ENTRIES || entry_count(json).is_some_and(|n| n <= MOST_ENTRIES))
}

/// The JSON of each entry, if `json` [is a list](is_list).
pub fn entries(json: &str) -> Option<Vec<&str>> {
    let entries: Vec<&RawValue> = is_list(json).then(|| serde_json::from_str(json).ok())??;
    Some(entries.into_iter().map(RawValue::get).collect())
}

/// The members, if `json` is an object.
pub fn object(json: &str) -> Option<Document> {
    json.starts_with('{').then(|| Document::parse(json.as_bytes()).ok())?
}
