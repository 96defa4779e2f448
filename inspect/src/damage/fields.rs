//! Picking the members that survive out of a broken header.

use memchr::memmem;
use serde::de::IgnoredAny;
use sov_savefmt::json::{self, Document};
use sov_savefmt::{Result, StrategicPoint, keys};

/// What can be read of a header.
#[derive(Debug)]
pub(crate) struct Fields {
    /// The members that are whole, and of the right type where the key has a meaning.
    pub members: Document,
    /// The JSON of the points that are whole, where their list is not.
    pub points: Vec<String>,
    /// Where the closing brace ends, if it was found.
    pub end: Option<usize>,
    /// Whether the members follow each other from the first to the closing brace.
    pub is_one_piece: bool,
}

type Member<'t> = (String, &'t str);

impl Fields {
    /// Reads `text`, which starts where the header does and may go on past its end.
    pub(super) fn of(text: &[u8]) -> Result<Self> {
        let (mut members, mut at, mut end) = chain(text, 1);
        let is_one_piece = end.is_some();
        let known = keys::GAME.into_iter().chain(keys::OPTIONAL);
        for key in known {
            if end.is_some() || members.iter().any(|(seen, _)| seen == key) {
                continue;
            }
            let Some((more, after, closed)) = resume(text, at, key) else { continue };
            members.extend(more);
            (at, end) = (after, closed);
        }
        restore_garbled_keys(&mut members);
        members.retain(|(key, json)| is_well_typed(key, json));
        let has_points = members.iter().any(|(key, _)| key == keys::POINTS);
        let points =
            if has_points { Vec::new() } else { points(&text[..end.unwrap_or(text.len())]) };
        let members = Document::from_members(members.iter().map(|(key, json)| (&**key, *json)))?;
        Ok(Self { members, points, end, is_one_piece })
    }
}

/// The JSON value at the start of `text`.
fn value(text: &[u8]) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    std::str::from_utf8(&text[..values.byte_offset()]).ok()
}

/// The members that follow each other from `at`, where they stop, and whether a brace closes them.
fn chain(text: &[u8], mut at: usize) -> (Vec<Member<'_>>, usize, Option<usize>) {
    let member = |at: usize| {
        let key = value(text.get(at..)?)?;
        let rest = text[at + key.len()..].trim_ascii_start().strip_prefix(b":")?;
        let json = value(rest)?;
        // A number that runs into damage may have lost digits.
        let (&mark @ (b',' | b'}'), rest) = rest[json.len()..].trim_ascii_start().split_first()?
        else {
            return None;
        };
        Some(((json::string(key.trim())?, json.trim()), text.len() - rest.len(), mark))
    };
    let mut members = Vec::new();
    while let Some((found, next, mark)) = member(at) {
        members.push(found);
        at = next;
        if mark == b'}' {
            return (members, at, Some(at));
        }
    }
    (members, at, None)
}

/// The chain that starts at `key`, unless that is a key of something nested, such as a nation.
fn resume<'t>(
    text: &'t [u8],
    from: usize,
    key: &str,
) -> Option<(Vec<Member<'t>>, usize, Option<usize>)> {
    let rest = text.get(from..)?;
    // Only the optional parts hold keys that the header has too, and they come after the points.
    let before_points = keys::GAME[..8].contains(&key);
    let landmarks = [keys::POINTS, keys::LAYERS, "type", "color"].map(|key| format!("\"{key}\":"));
    let limit = landmarks.iter().filter_map(|mark| memmem::find(rest, mark.as_bytes())).min();
    let rest = &rest[..limit.filter(|_| before_points).unwrap_or(rest.len())];
    let start = from + memmem::find(rest, format!("\"{key}\":").as_bytes())?;
    let (members, at, end) = chain(text, start);
    let is_nested = end.is_some() && before_points && members.iter().all(|m| m.0 != keys::LAYERS);
    let (_, json) = members.first()?;
    let is_a_nation = key == keys::ID && json.starts_with("\"nation-");
    (is_well_typed(key, json) && !is_nested && !is_a_nation).then_some((members, at, end))
}

/// A key with a few wrong letters is known by its length and its place in the game's order.
fn restore_garbled_keys(members: &mut [Member]) {
    for index in 0..members.len().min(keys::GAME.len()) {
        let (expected, found) = (keys::GAME[index], &members[index].0);
        let is_known = keys::GAME.contains(&&**found) || keys::OPTIONAL.contains(&&**found);
        if !is_known && found.len() == expected.len() && members.iter().all(|m| m.0 != expected) {
            members[index].0 = expected.to_owned();
        }
    }
}

fn is_well_typed(key: &str, json: &str) -> bool {
    let within = |most: f64| json.parse().is_ok_and(|number: f64| (0.0..=most).contains(&number));
    match key {
        keys::ID | keys::NAME => json.starts_with('"'),
        keys::SEED => json.starts_with('"') || json.parse().is_ok_and(f64::is_finite),
        keys::CREATED_AT | keys::FORMAT_VERSION | keys::WIDTH | keys::HEIGHT => within(f64::MAX),
        keys::SEA_LEVEL => within(1.0),
        keys::POINTS => json.starts_with('['),
        keys::NATIONS => json.starts_with('[') || json == "null",
        keys::LAYERS => json.starts_with('{'),
        _ => true,
    }
}

fn points(text: &[u8]) -> Vec<String> {
    const LONGEST: usize = 256;
    let starts = memmem::find_iter(text, b"{\"x\":");
    let objects = starts.filter_map(|at| value(&text[at..text.len().min(at + LONGEST)]));
    let points = objects.filter(|json| serde_json::from_str::<StrategicPoint>(json).is_ok());
    points.map(str::to_owned).collect()
}
