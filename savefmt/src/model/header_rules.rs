//! The values that a header may hold, and setters that take no others.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::header::{layer_lengths, mistyped};
use crate::json::{self, Document, complaint, excerpt, stringify};
use crate::{
    Code, Error, Finding, Header, Layer, Meta, Nation, PlaceName, PointKind, Result, Save, Size,
    StrategicPoint, UNCLAIMED, keys, limits,
};

/// Fails if a header's value for `key` is missing, of the wrong type or out of range. The entries
/// of a list are not looked at, and a key without a rule always passes.
pub fn check_field(header: &Document, key: &str) -> Result<(), Finding> {
    let within =
        |range: RangeInclusive<f64>| header.number(key).is_some_and(|it| range.contains(&it));
    let json = header.raw(key).unwrap_or("null");
    let (expected, fits) = match key {
        keys::ID | keys::NAME => ("a string", json.starts_with('"')),
        keys::SEED => ("a number or a string", super::seed_of(header).is_some()),
        keys::CREATED_AT => ("milliseconds since 1970", within(0.0..=f64::MAX)),
        keys::WIDTH | keys::HEIGHT => ("a whole number", header.whole_number(key).is_some()),
        keys::SEA_LEVEL => ("a number from 0 to 1", within(0.0..=1.0)),
        keys::POINTS => ("a list of points", json::is_list(json)),
        keys::NATIONS => ("a list of nations", json == "null" || json::is_list(json)),
        _ => return Ok(()),
    };
    if fits {
        Ok(())
    } else {
        Err(Finding { code: Code::BadValue, ..mistyped(header, key, expected) })
    }
}

impl Header {
    /// The header that the game writes.
    pub fn new(meta: &Meta, size: Size, sea_level: f64, points: &[StrategicPoint]) -> Result<Self> {
        limits::checked_size(size.width as u64, size.height as u64)?;
        let values = [
            stringify(&meta.id)?,
            stringify(&meta.name)?,
            stringify(&meta.seed)?,
            meta.created_at.to_string(),
            "1".to_owned(),
            size.width.to_string(),
            size.height.to_string(),
            stringify(&sea_level)?,
            stringify(points)?,
            layer_lengths(size),
        ];
        let members = keys::GAME.into_iter().zip(values.iter().map(String::as_str));
        let header = Self::from_document(Document::from_members(members)?)?;
        keys::GAME
            .into_iter()
            .try_for_each(|key| check_field(header.document(), key))
            .map_err(misuse)?;
        Ok(header)
    }

    /// Renames the save.
    pub fn set_name(&mut self, name: &str) -> Result<()> {
        self.set_checked(keys::NAME, name)
    }

    /// Moves the sea level, which must be from 0 to 1. No tile changes with it.
    pub fn set_sea_level(&mut self, level: f64) -> Result<()> {
        self.set_checked(keys::SEA_LEVEL, &level)
    }

    /// Replaces the strategic points, each of which must be on the map and have a valid value.
    pub fn set_points(&mut self, points: &[StrategicPoint]) -> Result<()> {
        self.set_checked(keys::POINTS, points)
    }

    /// Replaces the authors' names, each of which must be on the map and not blank.
    pub fn set_place_names(&mut self, names: &[PlaceName]) -> Result<()> {
        self.set_checked(keys::PLACE_NAMES, names)
    }

    fn set_checked<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
        let mut edited = self.clone();
        edited.set(key, value)?;
        let fault = check_field(edited.document(), key).err();
        fault.or_else(|| edited.check_entries(key).pop()).map_or(Ok(()), Err).map_err(misuse)?;
        *self = edited;
        Ok(())
    }

    /// The values that are mistyped, out of range or off the map. A finding's bytes count from the
    /// start of the header's text.
    pub fn check_values(&self) -> Vec<Finding> {
        let fields = keys::GAME.into_iter().chain(keys::OPTIONAL);
        let mistyped = fields.filter_map(|key| check_field(self.document(), key).err());
        let lists =
            [keys::POINTS, keys::NATIONS, keys::PLACE_NAMES].map(|key| self.check_entries(key));
        mistyped.chain(lists.into_iter().flatten()).collect()
    }

    fn check_entries(&self, key: &str) -> Vec<Finding> {
        let findings = match key {
            keys::POINTS => {
                vec![first_bad_entry(self, key, |point| point_fault(point, self.size()))]
            }
            keys::NATIONS => vec![
                first_bad_entry(self, key, |nation| capital_fault(nation, self.size())),
                // The map stands without a nation's record, and the game does not read them.
                first_bad_entry(self, key, record_fault).map(Finding::into_warning),
                too_many_nations(self),
            ],
            // The map stands without its names, too.
            keys::PLACE_NAMES => vec![bad_place_names(self).map(Finding::into_warning)],
            _ => Vec::new(),
        };
        findings.into_iter().flatten().collect()
    }

    /// The positions in the list of the points that are malformed, off the map or out of range.
    pub fn bad_points(&self) -> Vec<usize> {
        let points = entries(self, keys::POINTS).unwrap_or_default().into_iter().enumerate();
        points.filter_map(|(index, json)| point_fault(json, self.size()).map(|_| index)).collect()
    }
}

impl Save<'_> {
    /// Replaces the nations. Each must have its capital on the map, and every tile's owner must be
    /// among them.
    pub fn set_nations(&mut self, nations: &[Nation]) -> Result<()> {
        let is_left_out =
            |owner: &&u8| **owner != UNCLAIMED && usize::from(**owner) >= nations.len();
        if let Some(owner) = self.layers.bytes(Layer::Ownership).iter().find(is_left_out) {
            return Err(Error::Misuse(format!(
                "nation {owner} owns tiles, and is not in the list"
            )));
        }
        self.header.set_checked(keys::NATIONS, nations)
    }
}

fn misuse(finding: Finding) -> Error {
    Error::Misuse(finding.message)
}

fn entries<'h>(header: &'h Header, key: &str) -> Option<Vec<&'h str>> {
    json::entries(header.raw(key)?)
}

/// One finding for all of a list's entries that have a `fault`, in the words of the first.
fn first_bad_entry(
    header: &Header,
    key: &str,
    fault: impl Fn(&str) -> Option<String>,
) -> Option<Finding> {
    let entries = entries(header, key)?.into_iter().enumerate();
    let mut faults = entries.filter_map(|(index, json)| Some((index, json, fault(json)?)));
    let (index, json, what) = faults.next()?;
    let others = faults.count();
    let more = match others {
        0 => String::new(),
        1 => ", and 1 more bad one".to_owned(),
        _ => format!(", and {others} more bad ones"),
    };
    let finding = Finding::new(Code::BadValue, format!("`{key}[{index}]`: {what}{more}"));
    Some(finding.at_bytes(span_in(header.document().text(), json)).counting(others + 1))
}

fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn point_fault(json: &str, size: Size) -> Option<String> {
    /// A point whose numbers may be any numbers, so that the message can say what is wrong.
    #[derive(Deserialize)]
    #[serde(expecting = "an object with x, y, type and value")]
    struct AnyPoint {
        x: f64,
        y: f64,
        #[serde(rename = "type")]
        _kind: PointKind,
        value: f64,
    }

    let AnyPoint { x, y, value, .. } = match serde_json::from_str(json) {
        Ok(point) if json.starts_with('{') => point,
        Ok(_) => return Some(format!("expected an object, found {}", excerpt(json))),
        Err(error) => return Some(unreadable(&error)),
    };
    let fits = |at: f64, side: usize| at.fract() == 0.0 && (0.0..side as f64).contains(&at);
    let most = StrategicPoint::MAX_VALUE;
    let expected = if !(fits(x, size.width) && fits(y, size.height)) {
        format!("a tile of the {size} map")
    } else if !(0.0..=most).contains(&value) {
        format!("a value from 0 to {most}")
    } else {
        return None;
    };
    Some(format!("expected {expected}, found {}", excerpt(json)))
}

fn capital_fault(json: &str, size: Size) -> Option<String> {
    #[derive(Deserialize)]
    struct Capital {
        capital: f64,
    }

    let Capital { capital } = serde_json::from_str(json).ok()?;
    (!(0.0..size.tiles() as f64).contains(&capital))
        .then(|| format!("expected a capital on the {size} map, found tile index {capital}"))
}

fn bad_place_names(header: &Header) -> Option<Finding> {
    let (key, size) = (keys::PLACE_NAMES, header.size());
    if header.raw(key).is_some_and(|json| json != "null" && !json::is_list(json)) {
        let finding = mistyped(header.document(), key, "a list of names");
        return Some(Finding { code: Code::BadValue, ..finding });
    }
    first_bad_entry(header, key, |json| match serde_json::from_str(json) {
        Err(error) => Some(unreadable(&error)),
        Ok(PlaceName { at, .. }) if !size.contains(at) => {
            Some(format!("expected a tile of the {size} map, found {at}"))
        }
        Ok(PlaceName { name, .. }) => name.trim().is_empty().then(|| "the name is blank".into()),
    })
}

fn record_fault(json: &str) -> Option<String> {
    serde_json::from_str::<Nation>(json).err().map(|error| unreadable(&error))
}

/// serde quotes what it found in full, which may be megabytes.
fn unreadable(error: &serde_json::Error) -> String {
    const KEPT_AT_EACH_END: usize = 100;
    let mut message = complaint(error);
    let tail = message.ceil_char_boundary(message.len().saturating_sub(KEPT_AT_EACH_END));
    let head = message.floor_char_boundary(KEPT_AT_EACH_END);
    if head < tail {
        message.replace_range(head..tail, "…");
    }
    message
}

fn too_many_nations(header: &Header) -> Option<Finding> {
    let count = header.nation_count().filter(|&count| count > UNCLAIMED.into())?;
    let message = format!("expected at most {UNCLAIMED} nations, found {count}");
    Some(Finding::new(Code::BadValue, message).at_bytes(header.document().span(keys::NATIONS)?))
}
