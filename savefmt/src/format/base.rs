//! What a delta is a delta on.

use serde::{Deserialize, Serialize};

/// Names the base of a delta. The caller finds or makes that save and hands it to the reader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum BaseName {
    /// The game's version 1 save for the header's seed, with an empty id and name and a time of 0.
    Seed {
        /// The classic generator's recipe.
        recipe: serde_json::Value,
    },
    /// Another save in the same store.
    Save {
        /// Its id.
        id: String,
    },
}
