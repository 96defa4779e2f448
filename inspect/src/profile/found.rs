//! What is found in a profile, and the bytes of its file.

use std::io::Write;

use serde::Serialize;
use sov_savefmt::{Finding, FormatVersion, Header, Result, Save, Severity, Summary};

use super::{Origin, Status};

/// A save, a moved list or a state that a profile holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The name of its file, after its site's folder and a `/` if there are several sites. It stays
    /// inside any folder that it is joined to. It is `None` if nothing is left to write.
    pub path: Option<String>,
    /// The site that stored it.
    pub origin: Origin,
    /// The id of a save's record, or the key in Local Storage.
    pub key: String,
    /// Whether it is a save.
    #[serde(skip)]
    pub is_save: bool,
    /// Whether the game would still find it.
    pub status: Status,
    /// Its length in the store, out of the browser's compression.
    pub bytes: u64,
    /// What a save's header says, if that survives.
    #[serde(flatten)]
    pub summary: Option<Summary>,
    /// What it has lost. Only warnings, if it was deleted or replaced.
    pub findings: Vec<Finding>,
}

/// The bytes of a file. An autosave is not encoded until they are written.
pub struct Content<'c>(pub(super) Bytes<'c>);

pub(super) enum Bytes<'c> {
    Stored(&'c [u8]),
    /// A version 1 header that records holes, and what follows it.
    NewHeader(Header, &'c [u8]),
    Joined(Box<Save<'static>>, FormatVersion),
}

impl Content<'_> {
    /// Writes the file.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        match &self.0 {
            Bytes::Stored(bytes) => Ok(out.write_all(bytes)?),
            Bytes::NewHeader(header, rest) => {
                header.write_v1_start(out)?;
                Ok(out.write_all(rest)?)
            }
            Bytes::Joined(save, version) => save.write(*version, out),
        }
    }
}

impl Found {
    /// Ends the file's name, once it is known what the file holds.
    pub(super) fn named(mut self, extension: Option<&str>) -> Self {
        self.path = self.path.zip(extension).map(|(stem, extension)| format!("{stem}.{extension}"));
        if self.status.is_old() {
            self.findings.iter_mut().for_each(|it| it.severity = Severity::Warning);
        }
        self
    }
}
