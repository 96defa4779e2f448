//! Any JSON that a header can hold, including what `serde_json::Value` refuses or has no room for:
//! half a surrogate pair, a number past binary64, or millions of values.

use std::fmt;

use serde::Serialize;
use serde_json::value::RawValue;
use sov_savefmt::json;

/// A header's value, kept as compact JSON that every reader takes.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Json(Box<RawValue>);

impl Json {
    /// `json` must be valid, as every value in a header is.
    pub(crate) fn of(json: &str) -> Self {
        Self(RawValue::from_string(json::portable(json)).unwrap_or_default())
    }

    /// The JSON itself.
    pub fn text(&self) -> &str {
        self.0.get()
    }

    /// How many entries it has, if it is a list.
    pub fn entry_count(&self) -> Option<usize> {
        json::entry_count(self.text())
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
