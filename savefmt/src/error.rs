//! Why a job could not be done.

use crate::{Code, Finding};

/// An error, split by cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The input is damaged, too new or past a limit; the finding's code says which.
    #[error(transparent)]
    Refused(#[from] Finding),
    /// The caller asked for something that cannot be.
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
    /// The code of the finding behind a refusal.
    pub fn code(&self) -> Option<Code> {
        match self {
            Self::Refused(finding) => Some(finding.code),
            _ => None,
        }
    }
}

/// A result that fails with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
