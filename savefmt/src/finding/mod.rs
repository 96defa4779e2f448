//! What readers and checks report: a code, a severity, a message and a place.

mod code;
mod error;
pub mod limits;
pub(crate) mod report;

use std::fmt;
use std::ops::Range;

pub use code::{Code, Remedy, Severity};
pub use error::{Error, FileError, Result};
use serde_json::json;

use crate::{Layer, Rect};

/// Something wrong with a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Finding {
    /// The kind of fault.
    pub code: Code,
    /// Whether the file can still be trusted.
    pub severity: Severity,
    /// What was expected, what was found, and what to try.
    pub message: String,
    /// What the caller could do about it. Any one of these may help.
    pub remedies: &'static [Remedy],
    /// Where it is. Boxed to keep results small.
    pub place: Box<Place>,
}

/// Where a finding is, in whichever terms apply.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The bytes of the file.
    pub bytes: Option<Range<u64>>,
    /// The line and column of a text file.
    pub text: Option<TextPosition>,
    /// The layer.
    pub layer: Option<Layer>,
    /// The bounding box of the tiles.
    pub area: Option<Rect>,
    /// How many tiles or entries the finding sums up.
    pub count: Option<u64>,
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextPosition {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

impl TextPosition {
    /// The position of a byte offset in `text`.
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        Self { line, column: before[line_start..].chars().count() + 1 }
    }
}

impl Finding {
    /// An error with no place yet.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self { code, severity, message, remedies: &[], place: Box::default() }
    }

    /// A warning with no place yet.
    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::new(code, message) }
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Says what the caller could do about it.
    pub fn remedied_by(self, remedies: &'static [Remedy]) -> Self {
        Self { remedies, ..self }
    }

    /// Places the finding at a byte range.
    pub fn at_bytes(mut self, bytes: Range<usize>) -> Self {
        self.place.bytes = Some(bytes.start as u64..bytes.end as u64);
        self
    }

    /// Moves the finding's bytes on by `offset`, from a part of a file to the whole of it.
    pub fn shifted(mut self, offset: usize) -> Self {
        if let Some(bytes) = &mut self.place.bytes {
            *bytes = bytes.start + offset as u64..bytes.end + offset as u64;
        }
        self
    }

    /// Places the finding at a line and column.
    pub fn at_text(mut self, position: TextPosition) -> Self {
        self.place.text = Some(position);
        self
    }

    /// Places the finding in an area of a layer.
    pub fn at_tiles(mut self, layer: Layer, area: Rect) -> Self {
        self.place.layer = Some(layer);
        self.place.area = Some(area);
        self
    }

    /// Records how many tiles or entries the finding sums up.
    pub fn counting(mut self, count: usize) -> Self {
        self.place.count = Some(count as u64);
        self
    }
}

/// `code`, `severity`, `message` and `offset` (which may be null), then any other terms of the place.
impl serde::Serialize for Finding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Place { bytes, text, layer, area, count } = &*self.place;
        let mut fields = serde_json::Map::new();
        let always = [
            ("code", json!(self.code)),
            ("severity", json!(self.severity)),
            ("message", json!(self.message)),
            ("offset", json!(bytes.as_ref().map(|bytes| bytes.start))),
        ];
        let optional = [
            ("length", json!(bytes.as_ref().map(|bytes| bytes.end.saturating_sub(bytes.start)))),
            ("line", json!(text.map(|at| at.line))),
            ("column", json!(text.map(|at| at.column))),
            ("layer", json!(layer)),
            ("area", json!(area)),
            ("count", json!(count)),
        ];
        let present = optional.into_iter().filter(|(_, value)| !value.is_null());
        fields
            .extend(always.into_iter().chain(present).map(|(key, value)| (key.to_owned(), value)));
        fields.serialize(serializer)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        match (&self.text, &self.bytes) {
            (Some(at), _) => parts.push(format!("line {}, column {}", at.line, at.column)),
            (None, Some(bytes)) if bytes.end > bytes.start + 1 => {
                parts.push(format!("bytes {}..{}", bytes.start, bytes.end));
            }
            (None, Some(bytes)) => parts.push(format!("byte {}", bytes.start)),
            (None, None) => {}
        }
        parts.extend(self.layer.map(|layer| layer.to_string()));
        parts.extend(
            self.area.map(|area| format!("rows {:?}, columns {:?}", area.rows(), area.columns())),
        );
        f.write_str(&parts.join(", "))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.to_string().as_str() {
            "" => write!(f, "{}: {}", self.code, self.message),
            place => write!(f, "{} at {place}: {}", self.code, self.message),
        }
    }
}
