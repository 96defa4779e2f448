//! The header as readable files, and back again. What was not edited keeps its spelling.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use sov_savefmt::json::{self, Document, stringify};
use sov_savefmt::{
    Code, Error, FileError, Finding, FormatVersion, Header, Meta, Result, Size, TextPosition, keys,
    limits, text,
};

use super::{Folder, capitals};

pub(super) const HEADER: &str = "header.json";
/// The header's exact text.
const ORIGINAL: &str = "original/header.txt";

/// A key whose value gets a file of its own, and how many levels of it get a line an entry.
struct Part {
    key: &'static str,
    file: &'static str,
    levels: usize,
}

const PARTS: [Part; 4] = [
    Part { key: keys::POINTS, file: "points.json", levels: 1 },
    Part { key: keys::NATIONS, file: "nations.json", levels: 2 },
    Part { key: keys::STATE, file: "state.json", levels: 3 },
    Part { key: keys::ITEMS, file: "items.txt", levels: 0 },
];

pub(super) fn file_names() -> impl Iterator<Item = &'static str> {
    [HEADER, ORIGINAL].into_iter().chain(PARTS.iter().map(|part| part.file))
}

impl Part {
    /// The file for a value. Items that are not text have none, and stay in the header.
    fn text_of(&self, value: &str, size: Size) -> Option<String> {
        match self.key {
            keys::ITEMS => serde_json::from_str::<String>(value).ok().map(|list| list + "\n"),
            keys::NATIONS => Some(json::indent(&capitals::as_positions(value, size), self.levels)),
            _ => Some(json::indent(value, self.levels)),
        }
    }

    /// The value for a file. A list keeps its `original` JSON unless more than white space changed.
    fn value_of(&self, file: &[u8], original: Option<&str>) -> Result<String> {
        if self.key != keys::ITEMS {
            return Ok(json::compact(&checked_json(file)?));
        }
        let clean =
            |list: &[u8]| text::decode(list).map(|list| list.replace('\r', "").trim().to_owned());
        let list = clean(file)?;
        let is_same = |was: &str| clean(was.as_bytes()).is_ok_and(|was| was == list);
        let unedited = original.filter(|json| json::string(json).is_some_and(|was| is_same(&was)));
        unedited.map_or_else(|| stringify(&list), |json| Ok(json.to_owned()))
    }
}

/// Each file's name and text.
pub(super) fn split(header: &Header, version: FormatVersion) -> Vec<(&'static str, String)> {
    let (mut files, mut elsewhere) = (Vec::new(), vec![keys::LAYERS]);
    for part in &PARTS {
        if let Some(text) =
            header.raw(part.key).and_then(|value| part.text_of(value, header.size()))
        {
            files.push((part.file, text));
            elsewhere.push(part.key);
        }
    }
    let version = version.to_string();
    let rest = header.document().spelt_members().filter(|(key, ..)| !elsewhere.contains(key));
    let rest = rest.map(|(key, spelt, value)| {
        format!("{spelt}:{}", if key == keys::FORMAT_VERSION { &version } else { value })
    });
    files.push((HEADER, json::indent(&format!("{{{}}}", rest.collect::<Vec<_>>().join(",")), 4)));
    files.push((ORIGINAL, header.document().text().to_owned()));
    files
}

/// A key with the compact JSON of itself and of its value.
struct Member {
    key: String,
    spelt: String,
    value: String,
}

impl Member {
    fn new(key: &str, value: String) -> Self {
        Self { key: key.to_owned(), spelt: format!("\"{key}\""), value }
    }
}

pub(super) fn join(folder: Folder, defaults: &Meta) -> Result<(Header, FormatVersion), FileError> {
    let original =
        folder(ORIGINAL).map(Document::parse).transpose().map_err(FileError::at(ORIGINAL))?;
    let original = original.as_ref();
    let (mut members, version) = read_header(folder(HEADER)).map_err(FileError::at(HEADER))?;
    for part in &PARTS {
        let Some(file) = folder(part.file) else { continue };
        if members.iter().any(|member| member.key == part.key) {
            let message = format!("{HEADER} has `{}` too; keep one", part.key);
            return Err(FileError::at(part.file)(Error::unsuitable(message)));
        }
        let value = part.value_of(file, original.and_then(|original| original.raw(part.key)));
        members.push(Member::new(part.key, value.map_err(FileError::at(part.file))?));
    }
    let nations_file = PARTS.iter().find(|it| it.key == keys::NATIONS && folder(it.file).is_some());
    index_capitals(&mut members, original)
        .map_err(FileError::at(nations_file.map_or(HEADER, |part| part.file)))?;
    let header = add_defaults(&mut members, original, defaults).and_then(|()| match original {
        Some(original) => respelt_as(original, members),
        None => in_game_order(members),
    });
    // A place in the joined text would mean nothing to the person who wrote the files.
    let header = header.and_then(Header::completing).map_err(|error| match error {
        Error::Refused(finding) => Finding { place: Box::default(), ..finding }.into(),
        other => other,
    });
    Ok((header.map_err(FileError::at(HEADER))?, version))
}

/// Turns the positions of capitals into indexes. A header with no size is refused later.
fn index_capitals(members: &mut [Member], original: Option<&Document>) -> Result<()> {
    let side =
        |key| Some(members.iter().find(|it| it.key == key)?.value.parse::<f64>().ok()? as usize);
    let size =
        side(keys::WIDTH).zip(side(keys::HEIGHT)).map(|(width, height)| Size::new(width, height));
    let size =
        size.filter(|size| limits::checked_size(size.width as u64, size.height as u64).is_ok());
    if let Some((nations, size)) = members.iter_mut().find(|it| it.key == keys::NATIONS).zip(size) {
        let original = original.and_then(|original| original.raw(keys::NATIONS));
        nations.value = capitals::as_indexes(&nations.value, original, size)?;
    }
    Ok(())
}

fn read_header(file: Option<&[u8]>) -> Result<(Vec<Member>, FormatVersion)> {
    let missing =
        || Error::unsuitable("the file is missing; it needs at least width, height and seaLevel");
    let text = json::compact(&checked_json(file.ok_or_else(missing)?)?);
    if !text.starts_with('{') {
        let found = json::excerpt(&text);
        return Err(Error::unsuitable(format!("expected an object in braces, found {found}")));
    }
    let header = Document::parse(text.as_bytes())?;
    let version = header.raw(keys::FORMAT_VERSION).unwrap_or("1");
    let version: FormatVersion = version.parse().map_err(|error: Error| {
        Error::unsuitable(format!("{error} for `formatVersion`, found {}", json::excerpt(version)))
    })?;
    let members = header.spelt_members().filter(|(key, ..)| !is_worked_out(key));
    let members = members.map(|(key, spelt, value)| Member {
        key: key.into(),
        spelt: spelt.into(),
        value: value.into(),
    });
    Ok((members.collect(), version))
}

fn is_worked_out(key: &str) -> bool {
    [keys::FORMAT_VERSION, keys::LAYERS].contains(&key)
}

fn checked_json(file: &[u8]) -> Result<Cow<'_, str>, Finding> {
    let text = text::decode(file)?;
    serde_json::from_str::<&serde_json::value::RawValue>(&text).map_err(|error| {
        let offset = json::error_offset(text.as_bytes(), &error);
        let (before, rest) = text.as_bytes().split_at(offset);
        let complaint = match (before.trim_ascii_end().last(), rest) {
            (Some(b','), [b'}' | b']', ..]) => "remove the comma after the last entry".into(),
            (_, [b'/', b'/' | b'*', ..]) => "remove the comment".into(),
            _ => json::complaint(&error),
        };
        Finding::new(Code::Syntax, format!("not valid JSON: {complaint}"))
            .at_text(TextPosition::of(&text, offset))
    })?;
    Ok(text)
}

/// Supplies what the game needs, but not what the unpacked save itself lacked.
fn add_defaults(
    members: &mut Vec<Member>,
    original: Option<&Document>,
    defaults: &Meta,
) -> Result<()> {
    let values = [
        (keys::ID, Some(stringify(&defaults.id)?)),
        (keys::NAME, Some(stringify(&defaults.name)?)),
        (keys::SEED, Some(stringify(&defaults.seed)?)),
        (keys::CREATED_AT, Some(defaults.created_at.to_string())),
        (keys::SEA_LEVEL, None),
        (keys::POINTS, Some("[]".to_owned())),
    ];
    for (key, value) in values {
        let expected = original.is_none_or(|original| original.raw(key).is_some());
        if expected && !members.iter().any(|member| member.key == key) {
            let value = value.ok_or_else(|| Error::unsuitable(format!("`{key}` is missing")))?;
            members.push(Member::new(key, value));
        }
    }
    Ok(())
}

fn in_game_order(mut members: Vec<Member>) -> Result<Document> {
    members.extend([keys::FORMAT_VERSION, keys::LAYERS].map(|key| Member::new(key, "null".into())));
    members.sort_by_key(|member| {
        keys::GAME.iter().position(|key| *key == member.key).unwrap_or(usize::MAX)
    });
    let members: Vec<_> =
        members.iter().map(|member| format!("{}:{}", member.spelt, member.value)).collect();
    Ok(Document::parse(format!("{{{}}}", members.join(",")).as_bytes())?)
}

/// `original` with the values that differ replaced, and keys added or removed.
fn respelt_as(original: &Document, members: Vec<Member>) -> Result<Document> {
    let edited: HashMap<&str, &str> =
        members.iter().map(|member| (&*member.key, &*member.value)).collect();
    let before: HashMap<&str, &str> = original.members().collect();
    let is_unedited =
        |key: &&str| is_worked_out(key) || edited.get(key) == Some(&&*json::compact(before[key]));
    let unedited: HashSet<&str> = before.keys().copied().filter(is_unedited).collect();
    let kept = original.edited(|key, was| {
        if unedited.contains(key) { Some(was) } else { edited.get(key).copied() }
    })?;
    let (start, end) = kept.text().split_at(kept.text().rfind('}').unwrap_or(0));
    let added = members.iter().filter(|member| !before.contains_key(&*member.key));
    let added: String = added.map(|member| format!(",{}:{}", member.spelt, member.value)).collect();
    Ok(Document::parse([start, &added, end].concat().as_bytes())?)
}
