//! The format versions.

use crate::{Error, Result};

/// A way of storing a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FormatVersion {
    /// What the game reads and writes.
    V1 = 1,
    /// Compressed and checksummed.
    V2 = 2,
}

impl FormatVersion {
    /// Every version, oldest first.
    pub const ALL: [Self; 2] = [Self::V1, Self::V2];
    /// The newest version that this build knows.
    pub const LATEST: Self = Self::ALL[Self::ALL.len() - 1];

    /// The version with this `formatVersion`.
    pub fn from_number(number: u64) -> Option<Self> {
        Self::ALL.into_iter().find(|version| *version as u64 == number)
    }
}

impl std::str::FromStr for FormatVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.trim().parse().ok().and_then(Self::from_number).ok_or_else(|| {
            Error::Misuse(format!("expected a format version from 1 to {}", Self::LATEST))
        })
    }
}

impl std::fmt::Display for FormatVersion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (*self as u8).fmt(f)
    }
}

impl serde::Serialize for FormatVersion {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}
