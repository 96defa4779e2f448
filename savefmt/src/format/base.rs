//! The base of a delta: the save that a delta stores its differences from.

use serde::{Deserialize, Serialize};

use crate::Save;

/// How a delta says which save is its base.
///
/// A delta is a version 2 file that holds only what differs from another save, its base. The caller
/// finds or generates that save, and hands it to the reader.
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

/// The base of a delta, together with the name that the delta records for it.
#[derive(Clone, Debug)]
pub struct Base {
    name: BaseName,
    save: Save<'static>,
}

impl Base {
    /// `save` as the base called `name`.
    pub fn new(name: BaseName, save: Save<'static>) -> Self {
        Self { name, save }
    }

    /// The name that a delta records for it.
    pub fn name(&self) -> &BaseName {
        &self.name
    }

    /// The save itself.
    pub fn save(&self) -> &Save<'static> {
        &self.save
    }

    /// Whether most of `save`'s elevation is this base's, so that a delta on it is small.
    pub fn resembles(&self, save: &Save) -> bool {
        let [ours, theirs] = [&self.save, save].map(|save| save.layers.elevation());
        2 * ours.iter().zip(theirs).filter(|(a, b)| a == b).count() >= ours.len()
    }
}
