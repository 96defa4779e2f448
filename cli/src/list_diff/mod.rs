//! `sov diff` on item lists, lands and states, bare or inside saves.

mod embedded;
mod print;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use serde::Serialize;
use sov_inspect::lists::draw_moves;
use sov_savefmt::items::{Background, Diff, ItemList, ItemWorld, Lands};
use sov_savefmt::state::{self, Change, ValueKind};
use sov_savefmt::{TextKind, json, parallel};

pub use self::embedded::Embedded;
use self::print::{print_items, print_json};
use crate::carrier::{Carrier, Part, is_save, noun};
use crate::commands::{Answer, describe_state_change};
use crate::console::Console;
use crate::escape::plain;
use crate::input::Input;
use crate::lands::Source;
use crate::output::Output;
use crate::picture;

/// Compares two sources of which at least one is not a save. A save gives the part that the
/// other source has.
pub fn run(
    sides: &[Source; 2],
    lands: Option<&Lands>,
    png: Option<&Output>,
    console: &Console,
) -> Result<Answer> {
    let kinds = sides.each_ref().map(|side| match side {
        Source::Lands(_) => Some(TextKind::Items),
        Source::File(input) => TextKind::of(&input.contents),
    });
    match (sides, kinds.into_iter().flatten().next()) {
        ([Source::File(a), Source::File(b)], Some(TextKind::State)) => {
            if lands.is_some() || png.is_some() {
                bail!(
                    "{a} and {b} are compared as states, which --lands and --png do not apply to"
                );
            }
            states([a, b], console)
        }
        (_, Some(kind @ TextKind::Rules)) => {
            bail!("saves, item lists, lands and states can be compared, but not {}", noun(kind))
        }
        ([Source::File(a), Source::File(b)], None) if is_save(a) || is_save(b) => {
            let other = if is_save(a) { b } else { a };
            bail!("{other} is no save, item list or state; `sov inspect` shows what it is")
        }
        _ => lists(sides, lands, png, console),
    }
}

fn states(inputs: [&Input; 2], console: &Console) -> Result<Answer> {
    let [before, after] = inputs.map(|input| Carrier::open(input, Part::State)?.state(console));
    let changes = StateChanges(state::diff(&before?, &after?));
    match console.json {
        true => console.json(&changes)?,
        false if changes.0.is_empty() => console.summary("the same flags and tags"),
        false => changes.print(console),
    }
    Ok(changes.0.is_empty().into())
}

fn lists(
    sides: &[Source; 2],
    lands: Option<&Lands>,
    png: Option<&Output>,
    console: &Console,
) -> Result<Answer> {
    // Lands on one side are what the other side's list is laid over.
    let lands = lands.or(sides.iter().find_map(Source::lands));
    let carriers = parallel::try_map(sides, |side| match side {
        Source::File(input) => Carrier::open(input, Part::Items).map(Some),
        Source::Lands(_) => Ok(None),
    })?;
    let read = parallel::try_map(&carriers, |carrier| {
        carrier.as_ref().map(|it| it.list(console).map(|list| over(lands, list))).transpose()
    })?;
    let [before, after] = [0, 1].map(|side| {
        let defaults = sides[side].lands().map(Lands::defaults);
        read[side].as_ref().or(defaults).expect("a source is lands or a list")
    });
    let diff = Diff::between(before, after);
    let repainted = repainted(sides);
    if let Some(png) = png {
        picture::write(console, png, &draw_moves(&diff)?)?;
    }
    if console.json {
        print_json(&diff, &repainted, console)?;
    } else if diff.is_empty() && repainted.is_empty() {
        console.summary("the same items");
    } else {
        print_items(&diff, console);
        for Repainted { land, before, after } in &repainted {
            let (before, after) = (json::stringify(before)?, json::stringify(after)?);
            console.line(plain(format_args!("land {land}: background {before} became {after}")));
        }
    }
    Ok((diff.is_empty() && repainted.is_empty()).into())
}

fn over<'a>(lands: Option<&Lands>, moved: ItemList<'a>) -> ItemList<'a> {
    match lands {
        Some(_) => ItemWorld::new(lands, moved).resolved(),
        None => moved,
    }
}

#[derive(Serialize)]
struct Repainted<'a> {
    land: String,
    before: Option<&'a Background>,
    after: Option<&'a Background>,
}

/// The lands whose colour differs, where both sides are lands.
fn repainted(sides: &[Source; 2]) -> Vec<Repainted<'_>> {
    let [Source::Lands(before), Source::Lands(after)] = sides else { return Vec::new() };
    let [before, after] = [before, after].map(|lands| {
        let lands = lands.lands().iter();
        BTreeMap::from_iter(lands.filter_map(|land| Some((land.key, land.background.as_ref()?))))
    });
    let keys = BTreeSet::from_iter(before.keys().chain(after.keys()));
    let colours = keys.into_iter().map(|key| Repainted {
        land: key.to_string(),
        before: before.get(key).copied(),
        after: after.get(key).copied(),
    });
    colours.filter(|land| land.before != land.after).collect()
}

/// Serializes as `{"flags": […], "tags": […]}`.
struct StateChanges(Vec<Change>);

impl StateChanges {
    fn print(&self, console: &Console) {
        self.0.iter().for_each(|change| console.line(describe_state_change(change)));
    }
}

impl Serialize for StateChanges {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let of_kind = |kind| Vec::from_iter(self.0.iter().filter(|change| change.kind == kind));
        serializer.collect_map(ValueKind::ALL.map(|kind| (kind, of_kind(kind))))
    }
}
