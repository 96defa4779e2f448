//! What names a save.

use crate::Seed;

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
