//! What edits changed, in words.

use sov_worldgen::edit::Outcome;

use super::console::{Console, count};
use super::escape::plain;

/// A line for each edit that changed something, with its notes under it.
pub fn print(console: &Console, outcomes: &[Outcome]) {
    let changed = outcomes.iter().filter(|outcome| outcome.changed);
    changed.for_each(|outcome| print_one(console, &outcome.title(), outcome));
}

pub fn print_one(console: &Console, title: &str, outcome: &Outcome) {
    console.summary(format_args!("{}: {}", plain(title), changes(outcome)));
    outcome.notes.iter().for_each(|note| console.summary(format_args!("  {}", plain(note))));
}

/// Names the edits that changed nothing.
pub fn warn_of_idle(console: &Console, outcomes: &[Outcome]) {
    for outcome in outcomes.iter().filter(|outcome| !outcome.changed) {
        console.warn(format_args!(
            "{} changed no tile: {}",
            outcome.title(),
            outcome.notes.join("; ")
        ));
    }
}

/// How many tiles changed, where, and in which layers.
fn changes(outcome: &Outcome) -> String {
    let Some(area) = outcome.area else { return "changed the header".into() };
    let mut parts = vec![format!("changed {} in {area}", count(outcome.tiles, "tile"))];
    let coast = [(outcome.land_gained, "land"), (outcome.land_lost, "sea")];
    parts.extend(
        coast.iter().filter(|it| it.0 > 0).map(|(tiles, what)| format!("{tiles} became {what}")),
    );
    let layers = outcome.layers.iter().map(|(layer, tiles)| format!("{layer} {tiles}"));
    format!("{}\n  {}", parts.join(", "), layers.collect::<Vec<_>>().join(", "))
}
