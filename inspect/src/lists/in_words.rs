//! A change to an item, as a sentence.

use std::fmt::{self, Display, Formatter};

use sov_savefmt::items::{Change, GONE, Item, LandKey, SURFACE, list_title};
use sov_savefmt::text::js_number;

/// Prints a change for a person: `rock b moved 40 east, into land 1_0`.
pub struct ChangeInWords<'a>(pub Change<'a>);

impl Display for ChangeInWords<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.0.before, self.0.after) {
            (Some(before), Some(after)) => {
                write!(f, "{} {}", before.kind, before.id)?;
                let has_moved = journey(f, &before, &after)?;
                alterations(f, &before, &after, if has_moved { "; " } else { ": " })
            }
            (None, Some(item)) if item.list == GONE => write!(f, "{} is gone", Name(item)),
            (None, Some(item)) => write!(f, "{} is new {}", Name(item), Whereabouts(item)),
            (Some(item), None) if item.list == GONE => write!(f, "{} is not gone", Name(item)),
            (Some(item), None) => write!(f, "{} is no longer {}", Name(item), Whereabouts(item)),
            (None, None) => Ok(()),
        }
    }
}

/// Says where the item went, and whether it went anywhere.
fn journey(f: &mut Formatter<'_>, before: &Item, after: &Item) -> Result<bool, fmt::Error> {
    if before.list == after.list && before.position == after.position {
        return Ok(false);
    }
    let (from, to) = (ListName(before.list), ListName(after.list));
    match (before.list, after.list) {
        (old, new) if old == new => distance(f, before, after)?,
        (_, GONE) => write!(f, " is gone from {from}")?,
        (GONE, _) => write!(f, " is back {}", Whereabouts(*after))?,
        _ if after.is_placed() => write!(f, " went from {from} to {to}, at {}", At(*after))?,
        _ => write!(f, " went from {from} to {to}")?,
    }
    let land = LandKey::of(after.position);
    if before.is_placed() && after.is_placed() && land != LandKey::of(before.position) {
        write!(f, ", into land {land}")?;
    }
    Ok(true)
}

fn distance(f: &mut Formatter<'_>, before: &Item, after: &Item) -> fmt::Result {
    let by = after.position - before.position;
    let mut lead = " moved";
    for (along, [forward, back]) in [(by.x, ["east", "west"]), (by.y, ["south", "north"])] {
        if along != 0.0 {
            // Subtracting leaves noise in the last digits.
            let rounded = if along.abs() < 0.001 { along } else { (along * 1e6).round() / 1e6 };
            let way = if along > 0.0 { forward } else { back };
            write!(f, "{lead} {} {way}", js_number(rounded.abs()))?;
            lead = " and";
        }
    }
    Ok(())
}

fn alterations(f: &mut Formatter<'_>, before: &Item, after: &Item, mut lead: &str) -> fmt::Result {
    let mut tell = |field: &str, old: &str, new: &str| {
        write!(f, "{}{field} {old} became {new}", std::mem::replace(&mut lead, ", "))
    };
    if before.kind != after.kind {
        tell("type", before.kind, after.kind)?;
    }
    if before.qty != after.qty {
        tell("quantity", &js_number(before.qty), &js_number(after.qty))?;
    }
    if before.parent != after.parent {
        tell("parent", before.parent.unwrap_or("none"), after.parent.unwrap_or("none"))?;
    }
    Ok(())
}

struct Name<'a>(Item<'a>);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Item { kind, id, qty, .. } = self.0;
        write!(f, "{kind} {id}")?;
        if qty == 1.0 { Ok(()) } else { write!(f, " ×{}", js_number(qty)) }
    }
}

struct At<'a>(Item<'a>);

impl Display for At<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", js_number(self.0.position.x), js_number(self.0.position.y))
    }
}

/// Prints what a list is called: `the surface`, `the inventory of k7`.
pub struct ListName<'a>(pub &'a str);

impl Display for ListName<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match list_title(self.0) {
            Some(title) => f.write_str(title),
            None if self.0.starts_with('_') => write!(f, "the list {}", self.0),
            None => write!(f, "the inventory of {}", self.0),
        }
    }
}

struct Whereabouts<'a>(Item<'a>);

impl Display for Whereabouts<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let preposition = match self.0.list {
            SURFACE => "on ",
            "_u" | "_o" => "",
            _ => "in ",
        };
        write!(f, "{preposition}{}", ListName(self.0.list))?;
        if self.0.is_placed() { write!(f, " at {}", At(self.0)) } else { Ok(()) }
    }
}

/// Prints an item without its list: `gem c ×2 at 10,20, parent a`.
pub struct ItemInWords<'a>(pub Item<'a>);

impl Display for ItemInWords<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Name(self.0).fmt(f)?;
        if self.0.is_placed() {
            write!(f, " at {}", At(self.0))?;
        }
        self.0.parent.map_or(Ok(()), |parent| write!(f, ", parent {parent}"))
    }
}

#[cfg(test)]
mod tests {
    use sov_savefmt::items::{Diff, ItemList};

    use super::*;

    #[test]
    fn each_change_reads_as_a_sentence() {
        let cases = [
            ("_s|b,,rock,,980,5", "_s|b,,rock,,1020,5", "rock b moved 40 east, into land 1_0"),
            ("_s|b,,rock,,0.3,9", "_s|b,,rock,,0.1,2", "rock b moved 0.2 west and 7 north"),
            ("_u|y,,gem", "_me|y,,gem", "gem y went from underground to the player's inventory"),
            (
                "k|y,,gem",
                "_s|y,,gem,,1,2",
                "gem y went from the inventory of k to the surface, at 1,2",
            ),
            ("_s|a,,tree", "_x|a,,tree", "tree a is gone from the surface"),
            ("moved:", "_me|a,,gem,3", "gem a ×3 is new in the player's inventory"),
            ("_u|a,,gem,,4,5", "moved:", "gem a is no longer underground at 4,5"),
            ("k|a,,ore", "k|a,,bar,2", "ore a: type ore became bar, quantity 1 became 2"),
            ("_s|a,p,ore", "_s|a,,ore,,0,1", "ore a moved 1 south; parent p became none"),
        ];
        for (before, after, sentence) in cases {
            let [before, after] = [before, after].map(|text| ItemList::parse(text).unwrap());
            assert_eq!(
                ChangeInWords(Diff::between(&before, &after).change(0)).to_string(),
                sentence
            );
        }
    }
}
