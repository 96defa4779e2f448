//! Edits as JavaScript passes them between tabs: the JSON of `[key, value or null]` pairs of text.

use sov_savefmt::json::stringify;

use crate::failure::{Result, misuse};

type Pair = (String, Option<String>);

pub fn write(pairs: Vec<Pair>) -> Result<String> {
    Ok(stringify(&pairs)?)
}

pub fn read<E>(json: &str, edit: impl Fn(String, Option<String>) -> Option<E>) -> Result<Vec<E>> {
    let pairs: Option<Vec<Pair>> = serde_json::from_str(json).ok();
    let edits = pairs.and_then(|pairs| pairs.into_iter().map(|it| edit(it.0, it.1)).collect());
    edits.ok_or_else(|| misuse("not a list of edits".into()))
}
