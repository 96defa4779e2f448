//! Edits: local changes to any save's world, which the surroundings follow.
//!
//! ```
//! use sov_savefmt::{FormatVersion, Meta, Point, Size};
//! use sov_worldgen::edit::{Edits, edit};
//! use sov_worldgen::{Recipe, generate_save};
//!
//! let meta = Meta { id: "a".into(), name: "Isles".into(), seed: 7.into(), created_at: 0 };
//! let recipe = Recipe::preset("earthlike")?.with_size(Size::new(300, 200));
//! let mut save = generate_save(&meta, &recipe, FormatVersion::V1, &|_| ())?;
//!
//! let edits: Edits = "[[edit]]\ndo = 'land'\nat = [150, 20]\nradius = 12".parse()?;
//! let outcomes = edit(&mut save, &edits)?;
//! assert!(save.tile(Point::new(150, 20))?.elevation > 0.37);
//! assert_eq!(outcomes.len(), 1);
//! # Ok::<(), sov_savefmt::Error>(())
//! ```
//!
//! Each kind of edit changes one thing, such as the elevation, in its *site*: its area and the
//! margin around that. The rivers are then mended, and the other layers follow.

// Each module imports only from those above it.
mod distance;

mod area;
mod file;
mod map;
mod slopes;

mod site;

mod outcome;
mod rules;

mod rivers;

mod follow;

mod kinds;

mod derive;
#[cfg(test)]
mod tests;

use sov_savefmt::{Result, Save, keys};

pub use self::derive::derive;
pub use self::file::{Edits, Kind, ReadPicture};
use self::map::Map;
pub use self::outcome::Outcome;
use crate::{Generator, Recipe};

/// Applies edits in order, and says what each changed. If one fails, the save stays as it was.
///
/// Biomes and resources follow the rules of the recipe that the save records, or else the game's.
pub fn edit(save: &mut Save, edits: &Edits) -> Result<Vec<Outcome>> {
    edit_with(save, edits, &rules_of(save))
}

/// As [`edit`], by the rules of `recipe`. The game's own files do not record theirs.
pub fn edit_with(save: &mut Save, edits: &Edits, recipe: &Recipe) -> Result<Vec<Outcome>> {
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    let mut map = Map::of(save, recipe)?;
    let outcomes = edits.0.iter().map(|edit| {
        let outcome = kinds::apply(&mut map, edit).map_err(|error| edit.location.locate(error))?;
        Ok(Outcome { kind: Some(edit.kind), ..outcome }.written_at(&edit.location))
    });
    let outcomes = outcomes.collect::<Result<_>>()?;
    map.store(save).map(|()| outcomes)
}

/// The recipe whose rules a save follows: [its own](Recipe::of_save), or else the usual one.
pub fn rules_of(save: &Save) -> Recipe {
    let records_one = save.header.raw(keys::GENERATOR).is_some();
    let generator = if records_one { Generator::Earthlike } else { Generator::Classic };
    Recipe::of_save(save).unwrap_or_else(|_| Recipe::of(generator))
}
