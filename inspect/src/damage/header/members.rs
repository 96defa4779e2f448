//! Picking the members that survive out of a broken header.

use memchr::memmem;
use serde::de::IgnoredAny;
use sov_savefmt::json::{self, Document};
use sov_savefmt::limits::{MAX_HEADER_BYTES, MAX_HEADER_KEYS};
use sov_savefmt::{HEADER_START, Header, Result, Size, StrategicPoint, check_field, keys};

/// A point's JSON is shorter than this.
const LONGEST_POINT: usize = 256;

/// What can be read of a header.
#[derive(Clone, Debug)]
pub(crate) struct Members {
    /// The members that are whole, and of the right type where the key has a meaning.
    pub whole: Document,
    /// The JSON of the points that are whole, where their list is not.
    pub points: Vec<String>,
    /// Where the closing brace ends, if it was found.
    pub end: Option<usize>,
    /// Whether the members follow each other from the first to the closing brace.
    pub is_one_piece: bool,
}

type Member<'t> = (String, &'t str);

impl Members {
    pub fn all(whole: Document, is_one_piece: bool) -> Self {
        Self { whole, points: Vec::new(), end: None, is_one_piece }
    }

    /// For the id and the time, where they survive, whether `header` has the same.
    pub fn shares_stamps_with(&self, header: &Header) -> Vec<bool> {
        let is_same = |key| Some(Some(self.whole.raw(key)?) == header.raw(key));
        [keys::ID, keys::CREATED_AT].into_iter().filter_map(is_same).collect()
    }

    /// A header of these members, for a map of `size`.
    pub fn completed(&self, size: Size) -> Result<Header> {
        let mut members = self.whole.clone();
        members.set_raw(keys::WIDTH, &size.width.to_string())?;
        members.set_raw(keys::HEIGHT, &size.height.to_string())?;
        if members.raw(keys::POINTS).is_none() {
            members.set_raw(keys::POINTS, &format!("[{}]", self.points.join(",")))?;
        }
        Header::completing(members)
    }

    /// What is sound of a header that is JSON.
    pub fn of_document(header: &Document) -> Result<Self> {
        Self::of(header.text().trim_start_matches('\u{feff}').trim().as_bytes())
    }

    /// What can be read at the start of a file.
    pub fn of_file(file: &[u8]) -> Result<Self> {
        Self::of(file.get(HEADER_START..file.len().min(MAX_HEADER_BYTES)).unwrap_or_default())
    }

    /// Reads `text`, which starts where the header does and may go on past its end.
    fn of(text: &[u8]) -> Result<Self> {
        let (mut members, mut at, mut end) = chain(text, 1);
        // Damage can join the header's start to the end of something nested in it.
        if end.is_some() && resume(text, at, keys::LAYERS).is_some() && !has(&members, keys::LAYERS)
        {
            members.retain(|(key, _)| keys::GAME.contains(&&**key));
            end = None;
        }
        let is_closed = end.is_some();
        let known = keys::GAME.into_iter().chain(keys::OPTIONAL);
        for key in known {
            if end.is_some() || has(&members, key) {
                continue;
            }
            let Some((more, after, closed)) = resume(text, at, key) else { continue };
            members.extend(more);
            (at, end) = (after, closed);
        }
        let count = members.len();
        restore_garbled_keys(&mut members);
        let is_one_piece = is_closed && members.len() == count;
        members.retain(|(key, json)| is_well_typed(key, json));
        let has_points = has(&members, keys::POINTS);
        let points =
            if has_points { Vec::new() } else { points(&text[..end.unwrap_or(text.len())]) };
        let whole = Document::from_members(members.iter().map(|(key, json)| (&**key, *json)))?;
        Ok(Self { whole, points, end, is_one_piece })
    }
}

fn has(members: &[Member], key: &str) -> bool {
    members.iter().any(|(found, _)| found == key)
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
    while let Some((found, next, mark)) = member(at).filter(|_| members.len() < MAX_HEADER_KEYS) {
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
    let find = |within: &[u8], key: &str| memmem::find(within, format!("\"{key}\":").as_bytes());
    let start = from + find(text.get(from..)?, key)?;
    // Only the optional parts hold keys that the header has too, and they come after the points.
    let before_points =
        keys::GAME.iter().take_while(|&&it| it != keys::POINTS).any(|&it| it == key);
    let landmarks = [keys::POINTS, keys::LAYERS, "type", "color"];
    if before_points && landmarks.iter().any(|mark| find(&text[from..start], mark).is_some()) {
        return None;
    }
    let (members, at, end) = chain(text, start);
    let is_nested = end.is_some() && before_points && !has(&members, keys::LAYERS);
    let (_, json) = members.first()?;
    let is_a_nation = key == keys::ID && json.starts_with("\"nation-");
    (is_well_typed(key, json) && !is_nested && !is_a_nation).then_some((members, at, end))
}

/// Handles an unknown key that stands where one of the game's is missing. If it has that key's length,
/// some letters were overwritten. If it is longer, damage has run several members together.
fn restore_garbled_keys(members: &mut Vec<Member>) {
    for (index, expected) in keys::GAME.into_iter().enumerate() {
        let Some((found, _)) = members.get(index) else { return };
        let is_known = keys::GAME.contains(&&**found) || keys::OPTIONAL.contains(&&**found);
        if is_known || has(members, expected) {
            continue;
        }
        if found.len() == expected.len() {
            members[index].0 = expected.to_owned();
        } else if found.len() > expected.len() {
            members.remove(index);
            return;
        }
    }
}

fn is_well_typed(key: &str, json: &str) -> bool {
    match key {
        keys::FORMAT_VERSION => json.parse::<u64>().is_ok(),
        keys::LAYERS => json.starts_with('{'),
        _ => Document::from_members([(key, json)]).is_ok_and(|it| check_field(&it, key).is_ok()),
    }
}

fn points(text: &[u8]) -> Vec<String> {
    let starts = memmem::find_iter(text, b"{\"x\":");
    let objects = starts.filter_map(|at| value(&text[at..text.len().min(at + LONGEST_POINT)]));
    let points = objects.filter(|json| serde_json::from_str::<StrategicPoint>(json).is_ok());
    points.map(str::to_owned).collect()
}
