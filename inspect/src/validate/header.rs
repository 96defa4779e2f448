//! Header values that are mistyped, out of range or off the map.

use std::ops::Range;

use serde::Deserialize;
use sov_savefmt::json::{complaint, excerpt};
use sov_savefmt::{
    Code, Finding, Header, Nation, PointKind, Severity, Size, StrategicPoint, UNCLAIMED, keys,
};

use crate::loose;
use crate::words::counted;

/// The findings of a header's values, with bytes that count from the start of its text.
pub(super) fn check(header: &Header) -> Vec<Finding> {
    let document = header.document();
    let within = |key, range: std::ops::RangeInclusive<f64>| {
        document.number(key).is_some_and(|number| range.contains(&number))
    };
    let is_list = |key| header.raw(key).is_some_and(loose::is_list);
    let nations = header.raw(keys::NATIONS).filter(|&json| json != "null");
    let fields = [
        (keys::ID, "a string", header.id().is_some()),
        (keys::NAME, "a string", header.name().is_some()),
        (keys::SEED, "a number or a string", header.seed().is_some()),
        (keys::CREATED_AT, "milliseconds since 1970", within(keys::CREATED_AT, 0.0..=f64::MAX)),
        (keys::SEA_LEVEL, "a number from 0 to 1", within(keys::SEA_LEVEL, 0.0..=1.0)),
        (keys::POINTS, "a list of points", is_list(keys::POINTS)),
        (keys::NATIONS, "a list of nations", nations.is_none() || is_list(keys::NATIONS)),
    ];
    let mistyped = fields.into_iter().filter(|(.., is_good)| !is_good).map(|(key, expected, _)| {
        let found = excerpt(header.raw(key).unwrap_or("nothing"));
        Finding::new(Code::BadValue, format!("expected {expected} for `{key}`, found {found}"))
            .at_bytes(document.span(key).unwrap_or(0..document.text().len()))
    });
    let lists = [
        summed_up(header, keys::POINTS, |point| point_fault(point, header.size())),
        summed_up(header, keys::NATIONS, |nation| capital_fault(nation, header.size())),
        // The map stands without a nation's record, and the game does not read them.
        summed_up(header, keys::NATIONS, record_fault)
            .map(|finding| Finding { severity: Severity::Warning, ..finding }),
        too_many_nations(header),
    ];
    mistyped.chain(lists.into_iter().flatten()).collect()
}

/// The positions in `strategicPoints` of the points that are malformed, off the map or out of range.
pub fn bad_points(header: &Header) -> Vec<usize> {
    let points = entries(header, keys::POINTS).unwrap_or_default().into_iter().enumerate();
    points.filter_map(|(index, json)| point_fault(json, header.size()).map(|_| index)).collect()
}

/// How many nations the header lists, if it lists them.
pub(super) fn nation_count(header: &Header) -> Option<usize> {
    Some(entries(header, keys::NATIONS)?.len())
}

fn entries<'h>(header: &'h Header, key: &str) -> Option<Vec<&'h str>> {
    loose::entries(header.raw(key)?)
}

/// One finding for all of a list's entries that have a `fault`, in the words of the first.
fn summed_up(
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
        _ => format!(", and {}", counted(others, "more bad one")),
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
    struct Loose {
        x: f64,
        y: f64,
        #[serde(rename = "type")]
        _kind: PointKind,
        value: f64,
    }

    let Loose { x, y, value, .. } = match serde_json::from_str(json) {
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
    struct Seat {
        capital: f64,
    }

    let Seat { capital } = serde_json::from_str(json).ok()?;
    (!(0.0..size.tiles() as f64).contains(&capital))
        .then(|| format!("expected a capital on the {size} map, found tile index {capital}"))
}

fn record_fault(json: &str) -> Option<String> {
    serde_json::from_str::<Nation>(json).err().map(|error| unreadable(&error))
}

/// serde quotes what it found in full, which may be megabytes.
fn unreadable(error: &serde_json::Error) -> String {
    let message = complaint(error);
    match message.rsplit_once(", expected ") {
        Some((found, expected)) => format!("{}, expected {expected}", excerpt(found)),
        None => excerpt(&message),
    }
}

fn too_many_nations(header: &Header) -> Option<Finding> {
    let count = nation_count(header).filter(|&count| count > UNCLAIMED.into())?;
    let message = format!("expected at most {UNCLAIMED} nations, found {count}");
    Some(Finding::new(Code::BadValue, message).at_bytes(header.document().span(keys::NATIONS)?))
}
