//! Item lists, lands, states and rules, through the public API.

mod item_checks;
mod item_properties;
mod item_text;
mod item_world;
mod rules;
mod state;

use sov_savefmt::items::{Item, ItemList, Land, Lands};
use sov_savefmt::{Code, Finding};

fn list(text: &str) -> ItemList<'_> {
    ItemList::parse(text).unwrap_or_else(|finding| panic!("{text:?}: {finding}"))
}

/// Lands from their names and the lists in them.
fn lands(data: &[(&str, &str)]) -> Lands {
    let land = |(key, lists): &(&str, &str)| {
        Land::parse(key.parse().unwrap(), &format!(r#"{{"defaultData": "{lists}"}}"#)).unwrap()
    };
    Lands::new(data.iter().map(land).collect())
}

/// The ids, sorted and joined by spaces.
fn ids<'a>(items: impl IntoIterator<Item = Item<'a>>) -> String {
    let mut ids: Vec<_> = items.into_iter().map(|item| item.id).collect();
    ids.sort_unstable();
    ids.join(" ")
}

fn codes(findings: &[Finding]) -> Vec<Code> {
    findings.iter().map(|finding| finding.code).collect()
}

#[track_caller]
fn assert_says(message: impl ToString, words: &[&str]) {
    let message = message.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "not all of {words:?} in: {message}");
}
