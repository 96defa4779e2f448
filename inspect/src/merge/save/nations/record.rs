//! One nation's record.

use std::borrow::Cow;

use sov_savefmt::json::{self, stringify};
use sov_savefmt::{Result, Size};

use super::Renumbering;
use crate::diff::capital_tile;
use crate::merge::conflict::CAPITAL;
use crate::merge::objects::{Values, merge_members, same};
use crate::merge::{Conflict, Reason, Side, Subject, Versions};

const ID: &str = "id";
const NAME: &str = "name";
/// The record, and objects in it such as `stats`, are merged by key. Anything deeper is one value.
const MERGED_LEVELS: usize = 2;

/// A merged nation.
pub(super) struct Record<'h> {
    pub json: String,
    base: Option<String>,
    /// Its number and JSON on each side that has it.
    sides: [Option<(usize, &'h str)>; 2],
    /// Each with the path of its field, which is empty for the nation itself.
    conflicts: Vec<(String, Reason, Versions<Option<String>>)>,
}

/// Whether both sides founded the same nation, as they do if one copied the other's edit.
pub(super) fn is_one_nation(a: &str, b: &str) -> bool {
    [NAME, CAPITAL]
        .into_iter()
        .all(|key| same(&field(a, key).as_deref(), &field(b, key).as_deref()))
}

fn field(nation: &str, key: &str) -> Option<String> {
    json::object(nation)?.raw(key).map(str::to_owned)
}

fn id_for(number: usize) -> String {
    format!("nation-{number}")
}

impl<'h> Record<'h> {
    pub fn merge(
        base: Option<&str>,
        sides: [Option<(usize, &'h str)>; 2],
        winner: Side,
    ) -> Result<Self> {
        let mut record =
            Self { json: String::new(), base: base.map(Into::into), sides, conflicts: Vec::new() };
        let [ours, theirs] = sides.map(|side| side.map(|(_, json)| json));
        let merged =
            record.merge_field("", Versions { base, ours, theirs }, MERGED_LEVELS, winner)?;
        record.json = merged.unwrap_or_default().into_owned();
        Ok(record)
    }

    fn merge_field<'j>(
        &mut self,
        path: &str,
        values: Values<'j>,
        levels: usize,
        winner: Side,
    ) -> Result<Option<Cow<'j, str>>> {
        // An id follows the number, which is ours.
        let is_renumbered = matches!(self.sides, [Some((a, _)), Some((b, _))] if a != b);
        let newest =
            if path == ID && is_renumbered { Some(Side::Ours) } else { values.newest(same) };
        if let Some(side) = newest {
            return Ok(values.of(side).map(Cow::Borrowed));
        }
        let Versions { base, ours, theirs } = values.map(|json| json.and_then(json::object));
        let Some((ours, theirs)) = ours.zip(theirs).filter(|_| levels > 0) else {
            let owned = values.map(|json| json.map(str::to_owned));
            self.conflicts.push((path.to_owned(), Reason::ChangedTwice, owned));
            return Ok(values.of(winner).map(Cow::Borrowed));
        };
        let dot = if path.is_empty() { "" } else { "." };
        let merged = merge_members(base.as_ref(), [&ours, &theirs], |key, values| {
            self.merge_field(&format!("{path}{dot}{key}"), values, levels - 1, winner)
        })?;
        Ok(Some(merged.text().to_owned().into()))
    }

    pub fn number_on(&self, side: Side) -> Option<usize> {
        self.sides[side as usize].map(|(number, _)| number)
    }

    /// The capital's tile, if it is on the map.
    pub fn capital(&self, size: Size) -> Option<usize> {
        capital_tile(&self.json, size)
    }

    pub fn capital_on(&self, side: Side, size: Size) -> Option<usize> {
        capital_tile(self.sides[side as usize]?.1, size)
    }

    /// Moves the capital to `tile`, or with none notes that the nation cannot stay.
    pub fn overrule_capital(&mut self, tile: Option<usize>) -> Result<()> {
        let [ours, theirs] = self.sides.map(|side| side.map(|(_, json)| json));
        let records = Versions { base: self.base.as_deref(), ours, theirs };
        let (path, values) = match tile {
            Some(_) => (CAPITAL, records.map(|json| field(json?, CAPITAL))),
            None => ("", records.map(|json| json.map(str::to_owned))),
        };
        self.conflicts.push((path.to_owned(), Reason::CapitalLost, values));
        tile.map_or(Ok(()), |tile| self.set(CAPITAL, &tile.to_string()))
    }

    /// Gives the nation its number in the result, and says so if that is new.
    pub fn renumber(&mut self, to: usize) -> Result<Option<Renumbering>> {
        let mut numbers = Side::ALL.into_iter().filter_map(|it| Some((it, self.number_on(it)?)));
        let Some((side, from)) = numbers.next().filter(|&(_, from)| from != to) else {
            return Ok(None);
        };
        if self.string(ID) == Some(id_for(from)) {
            self.set(ID, &stringify(&id_for(to))?)?;
        }
        Ok(Some(Renumbering { name: self.string(NAME), side, from, to }))
    }

    pub fn take_conflicts(&mut self, number: Option<usize>) -> impl Iterator<Item = Conflict> {
        let name = self.string(NAME);
        self.conflicts.drain(..).map(move |(path, reason, values)| {
            let field = Some(path).filter(|path| !path.is_empty());
            Conflict::new(Subject::Nation { number, name: name.clone(), field }, reason, values)
        })
    }

    fn string(&self, key: &str) -> Option<String> {
        json::object(&self.json)?.string(key)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let mut record = json::Document::parse(self.json.as_bytes())?;
        record.set_raw(key, value)?;
        self.json = record.text().to_owned();
        Ok(())
    }
}
