//! A save's header, merged key by key.

use std::borrow::Cow;

use sov_savefmt::json::stringify;
use sov_savefmt::{Header, Part, PlaceName, Point, Result, keys};

use crate::damage::{RECORD_KEY, joined_records};
use crate::merge::lists::KeyedLists;
use crate::merge::objects::{Values, merge_members, merge_value, same};
use crate::merge::{Conflict, Reason, Side, Subject, Versions, merge_items, merge_states};

/// The keys that say what the whole map's terrain is, and so stand or fall with it.
const MAP_KEYS: [&str; 3] = [keys::SEA_LEVEL, keys::SEED, keys::GENERATOR];

/// The three headers.
pub(super) struct Headers<'h> {
    pub base: Option<&'h Header>,
    pub sides: [&'h Header; 2],
}

/// What merging the tiles has decided for the header.
pub(super) struct Settled {
    pub nations: Option<String>,
    pub points: Option<String>,
    /// Whether the loser's change to the whole map was undone.
    pub undoes_map: bool,
    pub has_regions: bool,
}

impl<'h> Headers<'h> {
    pub fn values(&self, key: &str) -> Values<'h> {
        let [ours, theirs] = self.sides.map(|header| header.raw(key));
        Versions { base: self.base.and_then(|header| header.raw(key)), ours, theirs }
    }

    /// Whether a side has a sea level, seed or recipe of its own making.
    pub fn redraws_map(&self, side: Side) -> bool {
        MAP_KEYS.into_iter().any(|key| is_own_change(self.values(key), side))
    }

    pub fn conflict_over_map(&self) -> bool {
        MAP_KEYS
            .into_iter()
            .any(|key| Side::ALL.iter().all(|&it| is_own_change(self.values(key), it)))
    }

    pub fn sea_level_side(&self) -> Side {
        self.values(keys::SEA_LEVEL).newest(same).unwrap_or(Side::Ours)
    }

    pub fn merge(
        &self,
        mut settled: Settled,
        winner: Side,
        conflicts: &mut Vec<Conflict>,
    ) -> Result<Header> {
        let (base, sides) = (self.base.map(Header::document), self.sides.map(Header::document));
        let merged = merge_members(base, sides, |key, values| {
            let subject = || Subject::Key { key: key.into() };
            let is_changed_twice = || values.newest(same).is_none();
            let merged_here = match key {
                keys::ID | keys::CREATED_AT => return Ok(values.ours.map(Cow::Borrowed)),
                keys::NATIONS => return Ok(settled.nations.take().map(Cow::Owned)),
                keys::POINTS => return Ok(settled.points.take().map(Cow::Owned)),
                _ if settled.undoes_map && MAP_KEYS.contains(&key) && !is_changed_twice() => {
                    if is_own_change(values, winner.other()) {
                        conflicts.push(Conflict::new(subject(), Reason::WholeMap, values));
                    }
                    return Ok(values.of(winner).map(Cow::Borrowed));
                }
                keys::ITEMS if is_changed_twice() => self.part(Part::Items, winner, conflicts)?,
                keys::STATE if is_changed_twice() => self.part(Part::State, winner, conflicts)?,
                keys::PLACE_NAMES if is_changed_twice() => place_names(values, winner, conflicts),
                // The result may then hold either side's holes.
                RECORD_KEY if settled.has_regions || is_changed_twice() => joined_records(sides)?,
                _ => None,
            };
            let whole = || merge_value(values, winner, conflicts, subject).map(Cow::Borrowed);
            Ok(merged_here.map(Cow::Owned).or_else(whole))
        })?;
        Header::completing(merged)
    }

    /// The JSON of the merged items or state, unless some save's cannot be read.
    fn part(
        &self,
        part: Part,
        winner: Side,
        conflicts: &mut Vec<Conflict>,
    ) -> Result<Option<String>> {
        let base = self.base.map(|header| header.part_text(part)).transpose();
        let (Ok(base), [Ok(ours), Ok(theirs)]) = (base, self.sides.map(|it| it.part_text(part)))
        else {
            return Ok(None);
        };
        let merge = if part == Part::Items { merge_items } else { merge_states };
        let Ok(merged) = merge(base.as_deref(), &ours, &theirs, winner) else { return Ok(None) };
        conflicts.extend(merged.conflicts);
        Ok(Some(if part == Part::Items { stringify(&merged.text)? } else { merged.text }))
    }
}

/// The JSON of the names merged by place, unless some cannot be read.
fn place_names(values: Values, winner: Side, conflicts: &mut Vec<Conflict>) -> Option<String> {
    let lists = KeyedLists::read(values, |json| {
        let PlaceName { at, kind, .. } = serde_json::from_str(json).ok()?;
        Some((at.y, at.x, kind))
    })?;
    lists.merge(|(y, x, _), values| {
        merge_value(values, winner, conflicts, || Subject::Place { at: Point::new(x, y) })
    })
}

/// Whether a side has a value that neither the base nor the other side has. Only some saves record
/// their recipe, so a value against none is no change.
fn is_own_change(values: Values, side: Side) -> bool {
    let (own, other) = (values.of(side), values.of(side.other()));
    own.is_some() && other.is_some() && !same(&own, &other) && !same(&own, &values.base)
}
