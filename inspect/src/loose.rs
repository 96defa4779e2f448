//! Any JSON that a header can hold, also what `serde_json::Value` refuses or has no room for: half a
//! surrogate pair, a number past binary64, or millions of values.

use std::fmt;

use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use sov_savefmt::json::{self, Document};

/// More than the points that fit in the longest header.
const MOST_ENTRIES: usize = 1 << 21;

/// A header's value, kept as compact JSON that every reader takes.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Json(Box<RawValue>);

impl Json {
    /// `json` must be valid, as every part of a [`Document`] is.
    pub(crate) fn of(json: &str) -> Self {
        Self(RawValue::from_string(json::portable(json)).unwrap_or_default())
    }

    /// The JSON itself.
    pub fn text(&self) -> &str {
        self.0.get()
    }

    /// How many entries it has, if it is a list.
    pub fn entry_count(&self) -> Option<usize> {
        entry_count(self.text())
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

fn entry_count(json: &str) -> Option<usize> {
    serde_json::from_str::<Vec<IgnoredAny>>(json).ok().map(|entries| entries.len())
}

/// Whether `json` is a list, and short enough for [`entries`].
pub(crate) fn is_list(json: &str) -> bool {
    json.starts_with('[')
        && (json.len() <= 2 * MOST_ENTRIES || entry_count(json).is_some_and(|n| n <= MOST_ENTRIES))
}

/// The JSON of each entry, if `json` [is a list](is_list).
pub(crate) fn entries(json: &str) -> Option<Vec<&str>> {
    let entries: Vec<&RawValue> = is_list(json).then(|| serde_json::from_str(json).ok())??;
    Some(entries.into_iter().map(RawValue::get).collect())
}

/// The members, if `json` is an object.
pub(crate) fn object(json: &str) -> Option<Document> {
    json.starts_with('{').then(|| Document::parse(json.as_bytes()).ok())?
}
