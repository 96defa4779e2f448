//! Why a job could not be done.

use std::path::{Path, PathBuf};

use crate::{Code, Finding, Remedy};

/// An error, split by cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// An input is malformed, damaged, too new or past a limit; the finding's code says which.
    #[error(transparent)]
    Refused(#[from] Finding),
    /// An input cannot serve for this job, as a backup of another world cannot.
    #[error("{message}")]
    Unsuitable {
        /// What is wrong with it, and what to try.
        message: String,
        /// What the caller could do about it. Any one of these may help.
        remedies: &'static [Remedy],
    },
    /// Another program wrote to a file while it was in use. Nothing was replaced.
    #[error("the file changed while it was read; try again")]
    Changed,
    /// The caller made a mistake, such as asking for a tile that is off the map.
    #[error("{0}")]
    Misuse(String),
    /// A buffer could not be allocated.
    #[error("not enough memory: {} MB more were needed", needed.div_ceil(1_000_000))]
    OutOfMemory {
        /// The bytes asked for.
        needed: u64,
    },
}

impl Error {
    /// An [`Unsuitable`](Self::Unsuitable) input, with no remedy but to change it.
    pub fn unsuitable(message: impl Into<String>) -> Self {
        Self::Unsuitable { message: message.into(), remedies: &[] }
    }

    /// The code of the finding behind a refusal.
    pub fn code(&self) -> Option<Code> {
        match self {
            Self::Refused(finding) => Some(finding.code),
            _ => None,
        }
    }

    /// What the caller could do about it. Any one of these may help.
    pub fn remedies(&self) -> &'static [Remedy] {
        match self {
            Self::Refused(Finding { remedies, .. }) | Self::Unsuitable { remedies, .. } => remedies,
            _ => &[],
        }
    }
}

/// A result that fails with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error in a job that reads several files, with the one that it concerns.
#[derive(Debug, thiserror::Error)]
#[error("{}: {error}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub error: Error,
}

impl FileError {
    /// Turns any error into one about `path`, as in `.map_err(FileError::at(path))`.
    pub fn at<E: Into<Error>>(path: impl AsRef<Path>) -> impl FnOnce(E) -> Self {
        move |error| Self { path: path.as_ref().to_owned(), error: error.into() }
    }
}
