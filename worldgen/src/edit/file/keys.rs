//! Reading the keys of one table, so that an error names its line and none is passed over.

use std::ops::RangeInclusive;

use serde_json::Value;
use sov_savefmt::{Code, Error, Finding, Result, Rgb, TextPosition, json, limits};

use crate::edit::area::Spot;
use crate::support::suggest;

pub(super) type Values = serde_json::Map<String, Value>;
/// Where a key is written, or else where its table is.
type PositionOf<'a> = Box<dyn Fn(&str) -> Option<TextPosition> + 'a>;

/// The most corners of a path or polygon.
const MOST_CORNERS: usize = 10_000;
/// Longer than any distance on a map.
const LONGEST: f64 = 2.0 * limits::MAX_SIDE as f64;

pub(super) struct Keys<'a> {
    values: &'a Values,
    position_of: PositionOf<'a>,
    asked: Vec<&'static str>,
}

impl<'a> Keys<'a> {
    pub fn new(
        values: &'a Values,
        position_of: impl Fn(&str) -> Option<TextPosition> + 'a,
    ) -> Self {
        Self { values, position_of: Box::new(position_of), asked: Vec::new() }
    }

    /// A key's value, if it is given. `read` fails with what it expected.
    pub fn optional<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&'a Value) -> Result<T, String>,
    ) -> Result<Option<T>> {
        self.asked.push(key);
        let mut spellings = self.values.iter().filter(|(spelt, _)| is_key(spelt, key));
        let Some((spelt, value)) = spellings.next().filter(|found| !found.1.is_null()) else {
            return Ok(None);
        };
        if let Some((again, _)) = spellings.next() {
            return Err(self.fault(again, format!("`{key}` is given twice")));
        }
        read(value).map(Some).map_err(|expected| {
            let (expected, advice) =
                expected.split_at(expected.find(';').unwrap_or(expected.len()));
            let found = json::excerpt(&value.to_string());
            self.fault(spelt, format!("expected {expected} for `{key}`, found {found}{advice}"))
        })
    }

    pub fn required<T>(
        &mut self,
        key: &'static str,
        read: impl Fn(&'a Value) -> Result<T, String>,
    ) -> Result<T> {
        self.optional(key, &read)?.ok_or_else(|| {
            let expected = read(&Value::Null).err().unwrap_or_default();
            self.missing(&[key], &format!("`{key}` is missing; expected {expected}"))
        })
    }

    /// The error for a table that has none of `keys`, which points at any misspelling of one.
    pub fn missing(&self, keys: &[&str], message: &str) -> Error {
        let slip = self.values.keys().find_map(|typed| {
            let meant = keys
                .iter()
                .find(|key| !is_key(typed, key) && sov_savefmt::text::is_slip_for(typed, key))?;
            Some(self.fault(typed, format!("unknown key `{typed}`; did you mean `{meant}`?")))
        });
        slip.unwrap_or_else(|| self.fault("", message.into()))
    }

    /// Fails if there is a key that nothing asked for.
    pub fn finish(self, table: &str) -> Result<()> {
        let is_unknown = |typed: &&String| !self.asked.iter().any(|key| is_key(typed, key));
        let Some(typed) = self.values.keys().find(is_unknown) else { return Ok(()) };
        let (name, advice) = (json::excerpt(typed), suggest::among(typed, &self.asked));
        Err(self.fault(typed, format!("{table} has no key `{name}`; {advice}")))
    }

    pub fn fault(&self, key: &str, message: String) -> Error {
        let mut finding = Finding::new(Code::BadValue, message);
        finding.place.text = (self.position_of)(key);
        finding.into()
    }
}

fn is_key(typed: &str, key: &str) -> bool {
    typed.trim().eq_ignore_ascii_case(key)
}

pub(super) fn number(range: RangeInclusive<f64>) -> impl Fn(&Value) -> Result<f64, String> {
    move |value| {
        let number = value.as_f64().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("a number from {} to {}", range.start(), range.end()))
    }
}

pub(super) fn whole(range: RangeInclusive<u8>) -> impl Fn(&Value) -> Result<u8, String> {
    move |value| {
        let whole = value.as_f64().filter(|&number| f64::from(number as u8) == number);
        let whole = whole.map(|number| number as u8).filter(|number| range.contains(number));
        whole.ok_or_else(|| format!("a whole number from {} to {}", range.start(), range.end()))
    }
}

pub(super) fn length(value: &Value) -> Result<f64, String> {
    let length = number(0.0..=LONGEST)(value).ok().filter(|&length| length > 0.0);
    length.ok_or_else(|| format!("a length in tiles, above 0 and up to {LONGEST}"))
}

pub(super) fn margin(value: &Value) -> Result<f64, String> {
    number(0.0..=LONGEST)(value)
}

pub(super) fn switch(value: &Value) -> Result<bool, String> {
    value.as_bool().ok_or_else(|| "true or false".into())
}

pub(super) fn text(value: &Value) -> Result<String, String> {
    let text = value.as_str().map(str::trim).filter(|text| !text.is_empty());
    text.map(str::to_owned).ok_or_else(|| "some text in quotes".into())
}

pub(super) fn spot(value: &Value) -> Result<Spot, String> {
    let pair = serde::Deserialize::deserialize(value).map(|[x, y]: [f64; 2]| Spot::new(x, y));
    pair.map_err(|_| "a position, such as [120, 80]".into())
}

pub(super) fn corners(least: usize) -> impl Fn(&Value) -> Result<Vec<Spot>, String> {
    move |value| {
        let list = value.as_array().filter(|list| (least..=MOST_CORNERS).contains(&list.len()));
        let corners = list.and_then(|list| list.iter().map(|at| spot(at).ok()).collect());
        corners.ok_or_else(|| {
            format!(
                "{least} to {MOST_CORNERS} positions, such as [[120, 80], [150, 95], [160, 130]]"
            )
        })
    }
}

/// One of `choices`, by any of its `names`, however it is capitalised and spaced.
pub(super) fn one_of<T: Copy, const N: usize>(
    choices: &[T],
    names: impl Fn(T) -> [String; N],
) -> impl Fn(&Value) -> Result<T, String> {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    move |value| {
        let typed = value.as_str().unwrap_or_default();
        let is_meant = |&choice: &T| names(choice).iter().any(|name| plain(name) == plain(typed));
        choices.iter().copied().find(is_meant).ok_or_else(|| {
            let keys: Vec<String> =
                choices.iter().map(|&choice| names(choice)[0].clone()).collect();
            format!("a known name; {}", suggest::among(typed, &keys))
        })
    }
}

pub(super) fn color(value: &Value) -> Result<Rgb, String> {
    let hex = value.as_str().map(|text| text.trim().trim_start_matches('#'));
    let hex =
        hex.filter(|hex| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()));
    match hex.and_then(|hex| u32::from_str_radix(hex, 16).ok()).map(u32::to_be_bytes) {
        Some([_, rgb @ ..]) => Ok(rgb),
        None => serde::Deserialize::deserialize(value)
            .map_err(|_| "a colour, such as \"#c04030\" or [192, 64, 48]".into()),
    }
}
