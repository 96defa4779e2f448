//! What a delta is a delta on.

use serde::{Deserialize, Serialize};

use crate::Save;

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

/// The base of a delta, with the name that the delta knows it by.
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

    /// What a delta records of it.
    pub fn name(&self) -> &BaseName {
        &self.name
    }

    /// The save itself.
    pub fn save(&self) -> &Save<'static> {
        &self.save
    }

    /// Gives up the save.
    pub fn into_save(self) -> Save<'static> {
        self.save
    }

    /// Whether most of `save`'s elevation is this base's, so that a delta on it is small.
    pub fn resembles(&self, save: &Save) -> bool {
        let [ours, theirs] = [&self.save, save].map(|save| save.layers.elevation());
        2 * ours.iter().zip(theirs).filter(|(a, b)| a == b).count() >= ours.len()
    }
}
