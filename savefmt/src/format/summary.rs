//! What a listing shows of a save.

use serde::Serialize;

use crate::json::Document;
use crate::model::{map_size, seed_of};
use crate::{BaseName, FormatVersion, Seed, Size, keys};

/// What can be told from the start of a file. A field that is missing or mistyped is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The key that a store keeps the save under.
    pub id: Option<String>,
    /// The name shown to players.
    pub name: Option<String>,
    /// What the world was generated from.
    pub seed: Option<Seed>,
    /// Milliseconds since 1970.
    pub created_at: Option<u64>,
    /// How the file stores the save.
    pub format_version: FormatVersion,
    /// The map's extent, if it is within the limits.
    #[serde(flatten)]
    pub size: Option<Size>,
    /// A tile is land where its elevation is above this.
    pub sea_level: Option<f64>,
    /// Which save is its base, if it is a delta.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<BaseName>,
}

impl Summary {
    pub(crate) fn of(header: &Document, format_version: FormatVersion) -> Self {
        Self {
            id: header.string(keys::ID),
            name: header.string(keys::NAME),
            seed: seed_of(header),
            created_at: header.whole_number(keys::CREATED_AT),
            format_version,
            size: map_size(header).ok(),
            sea_level: header.number(keys::SEA_LEVEL),
            base: None,
        }
    }
}
