//! Any JSON that a header can hold, also what `serde_json::Value` refuses: half a surrogate pair,
//! or a number past binary64.

use serde_json::Value;
use serde_json::value::RawValue;
use sov_savefmt::json::{self, Document};

/// The JSON of each entry, if `json` is a list.
pub(crate) fn entries(json: &str) -> Option<Vec<&str>> {
    let entries: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    Some(entries.into_iter().map(RawValue::get).collect())
}

/// The members, if `json` is an object.
pub(crate) fn object(json: &str) -> Option<Document> {
    json.starts_with('{').then(|| Document::parse(json.as_bytes()).ok())?
}

/// The nearest value that every JSON reader takes.
pub(crate) fn value(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|_| match (entries(json), object(json)) {
        (Some(entries), _) => entries.into_iter().map(value).collect(),
        (_, Some(object)) => object.members().map(|(key, json)| (key, value(json))).collect(),
        _ => json::string(json).unwrap_or_else(|| json.to_owned()).into(),
    })
}
