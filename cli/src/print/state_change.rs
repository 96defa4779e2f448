//! A change to a flag or a tag, as text.

use sov_savefmt::state::{Change, Value};

use super::escape::plain;

/// `flag i.gold: 3 -> 8`.
pub fn describe(change: &Change) -> String {
    let Change { kind, partition, name, before, after } = change;
    let [before, after] =
        [before, after].map(|value| value.as_ref().map_or("unset".to_owned(), Value::to_string));
    let noun = kind.key().trim_end_matches('s');
    plain(format_args!("{noun} {partition}.{name}: {before} -> {after}"))
}
