//! Opening what a command reads.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use sov_inspect::classify::{FileKind, classify};
use sov_inspect::damage::{check_for_loading, check_for_rewriting};
use sov_inspect::profile::Profile;
use sov_savefmt::files::Access;
use sov_savefmt::{Code, Contents, Error, Finding, Reading, SaveFile};
use sov_worldgen::seed_base;

use super::opened;

/// Whether a path stands for stdin or stdout.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file or stdin, out of its gzip or browser's record. Its `Display` form is its name.
pub struct Input {
    pub path: PathBuf,
    pub contents: Contents,
    kind: OnceLock<Option<FileKind>>,
}

impl Input {
    /// Opens a file however damaged, leaving it to the caller to name it in an error.
    pub fn open_damaged(path: &Path) -> Result<Self, Error> {
        let contents = match is_standard_stream(path) {
            true => Contents::read(std::io::stdin().lock())?,
            false if path.is_dir() && Profile::is_at(path) => {
                return Err(Error::unsuitable(
                    "expected a file, found a browser's profile; `sov extract` copies its saves out",
                ));
            }
            false => Contents::open_with(path, Access::Map)?,
        };
        opened::record(path, Some(&contents));
        Ok(Self { path: path.to_owned(), contents, kind: OnceLock::new() })
    }

    /// Opens a file whose gzip or record, if it has one, is whole.
    pub fn open(path: &Path) -> Result<Self> {
        let input = Self::open_damaged(path).with_context(|| name(path))?;
        input.contents.check().map_err(|finding| input.refusal(finding.into()))?;
        Ok(input)
    }

    pub fn kind(&self) -> Option<FileKind> {
        *self.kind.get_or_init(|| classify(&self.path, &self.contents))
    }

    pub fn is_save(&self) -> bool {
        self.kind() == Some(FileKind::Save)
    }

    /// The file as text.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        sov_savefmt::text::decode(&self.contents).with_context(|| self.to_string())
    }

    /// The file as a save of any version.
    pub fn load(&self) -> Result<SaveFile<'_>> {
        SaveFile::decode(&self.contents, seed_base).map_err(|error| self.refusal(error))
    }

    /// What to warn of before writing `file`, as [`load`](Self::load) gave it, in any other way. It
    /// fails if that could hide damage.
    pub fn check_for_rewriting(&self, file: &SaveFile) -> Result<Vec<Finding>> {
        check_for_rewriting(&self.contents, file, file.form.version())
            .map_err(|error| self.refusal(error))
    }

    /// Names the file in a reader's error, with its cause, and says what to try.
    pub fn refusal(&self, error: Error) -> anyhow::Error {
        let error = error.code().and_then(|_| self.cause()).map_or(error, Error::from);
        match error.code() {
            None | Some(Code::TooNew | Code::NotASave | Code::OverLimit | Code::LfsPointer) => {
                anyhow!(error).context(self.to_string())
            }
            _ if self.contents.iter().all(|&byte| byte == 0) => anyhow!("{self}: {error}"),
            Some(_) => anyhow!(
                "{self}: {error}\n`sov inspect` shows the damage, and `sov repair` mends it"
            ),
        }
    }

    /// What happened to the file, if the reader finds its structure damaged.
    fn cause(&self) -> Option<Finding> {
        match check_for_loading(&self.contents, &Reading::new(&self.contents)) {
            // A gzipped list or state file is no save, and that is not what is wrong with it.
            Err(Error::Refused(cause)) if cause.code != Code::NotASave => Some(cause),
            _ => None,
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&name(&self.path))
    }
}

/// What to call an input in a message.
pub fn name(path: &Path) -> String {
    if is_standard_stream(path) { "stdin".to_owned() } else { path.display().to_string() }
}
