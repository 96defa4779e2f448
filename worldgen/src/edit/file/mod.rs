//! Edit files: TOML or JSON, read into checked edits.

mod action;
mod keys;
mod pictures;

use std::str::FromStr;

use serde_json::Value;
use sov_savefmt::{Code, Error, Finding, Result, Size, TextPosition, limits};

pub use self::action::Kind;
pub(super) use self::action::{Action, NationChange, NationRef};
use self::keys::Keys;
use self::pictures::Pictures;
pub use self::pictures::ReadPicture;
use crate::recipe::source::Source;

/// The key of the list of edits.
const LIST: &str = "edit";
const MOST_EDITS: usize = 10_000;
const MOST_BYTES: usize = 4 << 20;

/// A list of edits, checked as far as they can be without a map.
#[derive(Clone, Debug, Default)]
pub struct Edits(pub(super) Vec<Edit>);

#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub kind: Kind,
    pub action: Action,
    /// The size of the map that it was written for, if the file says.
    pub size: Option<Size>,
    pub margin: Option<f64>,
    pub location: Location,
}

/// Where an edit is written.
#[derive(Clone, Debug)]
pub(super) struct Location {
    pub file: Option<String>,
    /// Counted from 1.
    pub number: usize,
    pub text: Option<TextPosition>,
}

impl Location {
    /// Says which edit an error is about.
    pub fn locate(&self, error: Error) -> Error {
        let Error::Unsuitable { message, .. } = error else { return error };
        let message = format!("edit {}: {message}", self.number);
        let mut finding = Finding::new(Code::BadValue, message);
        finding.place.text = self.text;
        match &self.file {
            Some(file) => Error::unsuitable(format!("{file}: {finding}")),
            None => finding.into(),
        }
    }
}

impl Edits {
    /// Reads an edit file, with the pictures that it names.
    pub fn parse(text: &str, pictures: ReadPicture) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Finding::new(Code::OverLimit, "an edit file is limited to 4 MiB").into());
        }
        let list = text.trim_start_matches('\u{feff}').trim_start().strip_prefix('[');
        if list.is_some_and(|list| list.trim_start().starts_with(['{', ']'])) {
            return Self::parse(
                &format!("{{\"{LIST}\":{}}}", text.trim_start_matches('\u{feff}')),
                pictures,
            );
        }
        let (source, mut pictures) = (Source::new(text), Pictures::new(pictures));
        let values = source.parse()?;
        let mut file = Keys::new(&values, |key| source.position_of(key));
        let (size, margin) = (file.optional("size", size)?, file.optional("margin", keys::margin)?);
        let entries = file.optional(LIST, entries)?.unwrap_or_default();
        file.finish("an edit file")?;

        let places = source.entries_of(LIST);
        let edits = entries.into_iter().enumerate().map(|(index, values)| {
            let written = places.get(index);
            let mut keys = Keys::new(values, |key| Some(source.position(written?.offset_of(key))));
            let (kind, action) = action::read(&mut keys, &mut pictures)?;
            let margin = keys.optional("margin", keys::margin)?.or(margin);
            keys.finish(&format!("a `{kind}` edit"))?;
            let text = written.map(|entry| source.position(entry.start));
            Ok(Edit {
                kind,
                action,
                size,
                margin,
                location: Location { file: None, number: index + 1, text },
            })
        });
        edits.collect::<Result<_>>().map(Self)
    }

    /// Gives the name of their file, for errors and outcomes to repeat.
    pub fn from_file(mut self, name: &str) -> Self {
        self.0.iter_mut().for_each(|edit| edit.location.file = Some(name.to_owned()));
        self
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Reads an edit file that names no pictures.
impl FromStr for Edits {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &|_| Err(Error::unsuitable("no pictures were given")))
    }
}

/// The edits of several files, in order.
impl FromIterator<Self> for Edits {
    fn from_iter<I: IntoIterator<Item = Self>>(files: I) -> Self {
        Self(files.into_iter().flat_map(|file| file.0).collect())
    }
}

fn entries(value: &Value) -> Result<Vec<&keys::Values>, String> {
    let entries = value.as_array().filter(|list| list.len() <= MOST_EDITS);
    let entries = entries.and_then(|list| list.iter().map(Value::as_object).collect());
    entries
        .ok_or_else(|| format!("a list of up to {MOST_EDITS} edits, each headed [[edit]] in TOML"))
}

fn size(value: &Value) -> Result<Size, String> {
    let sides = value.as_str().and_then(|text| text.split_once(['x', 'X', '×']));
    let size = sides.and_then(|(width, height)| {
        limits::checked_size(width.trim().parse().ok()?, height.trim().parse().ok()?).ok()
    });
    size.ok_or_else(|| "a map's size, such as \"2000x1500\"".into())
}
