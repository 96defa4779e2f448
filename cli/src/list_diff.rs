//! `sov diff` on item lists, lands and states, bare or inside saves.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Result, bail};
use serde::Serialize;
use serde::ser::SerializeMap;
use sov_inspect::lists::{Story, draw_moves};
use sov_savefmt::items::{Background, ChangeKind, Diff, ItemList, ItemWorld, Lands};
use sov_savefmt::state::{self, Change, Half};
use sov_savefmt::{Header, TextKind, json, keys, parallel};

use crate::carrier::{Carrier, Part, noun};
use crate::commands::{Answer, describe_state_change};
use crate::console::{Console, STRONG, count, styled};
use crate::escape::{plain, plain_json};
use crate::input::Input;
use crate::lands::Source;
use crate::output::Output;
use crate::picture;

const LINES_PER_JOB: usize = 4096;
const JOBS_PER_BATCH: usize = 16;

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

/// Prints a line for each index, composing them on every core a batch at a time.
fn print_lines(indexes: &[usize], console: &Console, line: impl Fn(usize, &mut String) + Sync) {
    for batch in indexes.chunks(LINES_PER_JOB * JOBS_PER_BATCH) {
        let texts = parallel::map(batch.chunks(LINES_PER_JOB), |indexes| {
            let mut text = String::new();
            for index in indexes {
                line(*index, &mut text);
                text.push('\n');
            }
            text.pop();
            text
        });
        texts.iter().for_each(|text| console.line(text));
        if !console.flush() {
            return;
        }
    }
}

fn print_items(diff: &Diff, console: &Console) {
    for kind in ChangeKind::ALL {
        let indexes: Vec<usize> = diff.indexes_of(kind).collect();
        if !indexes.is_empty() {
            console.line(styled(STRONG, format_args!("{} {kind}", count(indexes.len(), "item"))));
        }
        print_lines(&indexes, console, |index, text| {
            let change = diff.change(index);
            let is_word =
                |kind: &str| kind.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
            let written = match change.before.iter().chain(&change.after).all(|it| is_word(it.kind))
            {
                true => write!(text, "  {}", Story(change)),
                false => write!(text, "  {}", plain(Story(change))),
            };
            written.expect("a string takes every write");
        });
    }
}

/// One change a line, so that a huge difference is never held whole.
fn print_json(diff: &Diff, repainted: &[Repainted], console: &Console) -> Result<()> {
    console.line("{\"items\":[");
    print_lines(&Vec::from_iter(0..diff.len()), console, |index, text| {
        *text += &plain_json(json::stringify(&diff.change(index)).expect("a change is plain data"));
        *text += if index + 1 < diff.len() { "," } else { "" };
    });
    match repainted {
        [] => console.line("]}"),
        _ => {
            console.line(format_args!("],\"lands\":{}}}", plain_json(json::stringify(repainted)?)))
        }
    }
    Ok(())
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
        let of_half = |half| Vec::from_iter(self.0.iter().filter(|change| change.half == half));
        serializer.collect_map(Half::ALL.map(|half| (half, of_half(half))))
    }
}

/// How the moved lists and the states of two saves differ.
///
/// Serializes as a map with `items` and `state`, to be flattened into a larger one.
pub struct Embedded {
    lists: Option<[ItemList<'static>; 2]>,
    state: Option<StateChanges>,
}

impl Embedded {
    /// A part that cannot be read gets a warning, and is left out; see [`covers`](Self::covers).
    pub fn between(
        saves: [(&Input, &Header); 2],
        lands: Option<&Lands>,
        console: &Console,
    ) -> Self {
        fn both<T>(read: [Result<T>; 2], console: &Console) -> Option<[T; 2]> {
            let [before, after] = read.map(|it| it.map_err(|error| console.warn(error)).ok());
            Some([before?, after?])
        }
        let lists = saves.map(|(input, header)| {
            let carrier = Carrier::in_header(input, header, Part::Items)?;
            Ok(over(lands, carrier.list(console)?).into_owned())
        });
        let states = saves
            .map(|(input, header)| Carrier::in_header(input, header, Part::State)?.state(console));
        let state = both(states, console).map(|[a, b]| StateChanges(state::diff(&a, &b)));
        Self { lists: both(lists, console), state }
    }

    /// Whether this header key was compared here. If not, compare it as any other key.
    pub fn covers(&self, key: &str) -> bool {
        (key == keys::ITEMS && self.lists.is_some()) || (key == keys::STATE && self.state.is_some())
    }

    fn items(&self) -> Option<Diff<'_>> {
        self.lists.as_ref().map(|[before, after]| Diff::between(before, after))
    }

    pub fn is_empty(&self) -> bool {
        self.items().is_none_or(|diff| diff.is_empty())
            && self.state.as_ref().is_none_or(|changes| changes.0.is_empty())
    }

    pub fn print(&self, console: &Console) {
        self.items().iter().for_each(|diff| print_items(diff, console));
        self.state.iter().for_each(|changes| changes.print(console));
    }
}

impl Serialize for Embedded {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry(keys::ITEMS, &self.items())?;
        map.serialize_entry(keys::STATE, &self.state)?;
        map.end()
    }
}
