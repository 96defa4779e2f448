//! What names a save, and what a listing shows of it.

use serde::Serialize;

use super::keys;
use crate::json::{self, Document};
use crate::{BaseName, FormatVersion, Seed, Size};

/// The header fields that say which save this is.
#[derive(Clone, Debug, PartialEq)]
pub struct Meta {
    /// The key that a store keeps the save under.
    pub id: String,
    /// The name shown to players.
    pub name: String,
    /// What the world was generated from.
    pub seed: Seed,
    /// Milliseconds since 1970.
    pub created_at: u64,
}

impl Meta {
    /// The name that the game gives a save by default.
    pub const DEFAULT_NAME: &str = "Autosave";

    /// An id in the game's form, whose last six characters come from `random`.
    pub fn new_id(created_at: u64, random: u64) -> String {
        let digit = |place| char::from_digit((random / 36u64.pow(place) % 36) as u32, 36);
        format!("save-{created_at}-{}", (0..6).filter_map(digit).collect::<String>())
    }
}

/// What can be told from the start of a file. A field that is missing or mistyped is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// What the save is a delta on, if it is one.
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
            size: super::header::map_size(header).ok(),
            sea_level: header.number(keys::SEA_LEVEL),
            base: None,
        }
    }
}

pub(super) fn seed_of(header: &Document) -> Option<Seed> {
    let json = header.raw(keys::SEED)?;
    let number = json.parse().ok().filter(|number: &f64| number.is_finite());
    number.map(Seed::Number).or_else(|| json::string(json).map(Seed::Text))
}
