//! `sov diff` where at least one side is an item list, lands or a state. A save gives the part
//! that the other side has.

use anyhow::{Result, bail};
use sov_inspect::classify::FileKind;
use sov_inspect::diff::state_change_in_words;
use sov_inspect::diff::{BackgroundChange, ItemDiff, ItemSide, StateDiff};
use sov_inspect::lists::draw_moves;
use sov_savefmt::items::Lands;
use sov_savefmt::{Part, TextKind, json, parallel};

use super::items;
use crate::commands::Answer;
use crate::io::input::Input;
use crate::io::lands::Source;
use crate::io::output::Output;
use crate::io::part::{PartText, noun};
use crate::io::{opened, picture};
use crate::print::console::Console;
use crate::print::escape::plain;

pub fn run(
    sides: &[Source; 2],
    lands: Option<&Lands>,
    png: Option<&Output>,
    console: &Console,
) -> Result<Answer> {
    let kind = sides.iter().find_map(|side| match side {
        Source::Lands(_) => Some(TextKind::Items),
        Source::File(input) => match input.kind()? {
            FileKind::Text(kind) => Some(kind),
            _ => None,
        },
    });
    match (sides, kind) {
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
        ([Source::File(a), Source::File(b)], None) if a.is_save() || b.is_save() => {
            let other = if a.is_save() { b } else { a };
            bail!("{other} is no save, item list or state; `sov inspect` shows what it is")
        }
        _ => lists(sides, lands, png, console),
    }
}

fn states(inputs: [&Input; 2], console: &Console) -> Result<Answer> {
    let [before, after] = inputs.map(|input| PartText::open(input, Part::State)?.state(console));
    let diff = StateDiff::between(&before?, &after?);
    opened::check_unwritten()?;
    match console.json {
        true => console.json(&diff)?,
        false if diff.changes.is_empty() => console.summary("the same flags and tags"),
        false => print_state(&diff, console),
    }
    Ok(diff.changes.is_empty().into())
}

pub fn print_state(diff: &StateDiff, console: &Console) {
    diff.changes.iter().for_each(|change| console.line(plain(state_change_in_words(change))));
}

fn lists(
    sides: &[Source; 2],
    lands: Option<&Lands>,
    png: Option<&Output>,
    console: &Console,
) -> Result<Answer> {
    let texts = parallel::try_map(sides, |side| match side {
        Source::File(input) => PartText::open(input, Part::Items).map(Some),
        Source::Lands(_) => Ok(None),
    })?;
    let read = |side: usize| -> Result<_> {
        Ok(match (&sides[side], &texts[side]) {
            (Source::Lands(lands), _) => ItemSide::Lands(lands),
            (_, text) => {
                ItemSide::Moved(text.as_ref().expect("a file has text").list(console)?.into())
            }
        })
    };
    let (before, after) = parallel::join(|| read(0), || read(1));
    let compared = ItemDiff::between([before?, after?], lands);
    let (diff, backgrounds) = (compared.changes(), &compared.backgrounds);
    opened::check_unwritten()?;
    if let Some(png) = png {
        picture::write(console, png, &draw_moves(&diff)?)?;
    }
    let is_equal = diff.is_empty() && backgrounds.is_empty();
    if console.json {
        items::print_json(&diff, backgrounds, console)?;
    } else if is_equal {
        console.summary("the same items");
    } else {
        items::print(&diff, console);
        for BackgroundChange { land, before, after } in backgrounds {
            let (before, after) = (json::stringify(before)?, json::stringify(after)?);
            console.line(plain(format_args!("land {land}: background {before} became {after}")));
        }
    }
    Ok(is_equal.into())
}
