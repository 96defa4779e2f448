//! Editing worlds. It is apart from `worlds`, so that a game which only generates downloads less.

use js_sys::{Map, Object, Uint8Array};
use sov_savefmt::json::stringify;
use sov_savefmt::{Error, Save};
use sov_worldgen::Recipe;
use sov_worldgen::edit::Edits;
use wasm_bindgen::prelude::*;

use crate::failure::Result;
use crate::header;
use crate::parts::{copy_in, layers_in, layers_out, object};

/// `{header, layers, outcomes, warnings}`: a save after the edits of an edit file's text, and the
/// JSON of what each changed and of the warnings about names. The save is given as to `HeldSave`,
/// and `pictures` has each picture's bytes by name.
#[wasm_bindgen]
pub fn edit(
    fields: &str,
    original: Option<String>,
    fields_as_read: &str,
    map: &Object,
    edits: &str,
    pictures: &Map,
    recipe_text: Option<String>,
) -> Result<Object> {
    let edits = Edits::parse(edits, &|name| match pictures.get(&name.into()) {
        bytes if bytes.is_undefined() => Err(Error::Misuse("`pictures` lacks that name".into())),
        bytes => copy_in(bytes.unchecked_ref::<Uint8Array>()),
    })?;
    let header = header::edited(original.as_deref(), fields_as_read, fields)?;
    let layers = layers_in(map, header.size())?;
    let before = Save::new(header, layers);
    let read = |text: String| {
        let mut recipe = Recipe::default();
        recipe.merge_text(&text).map(|()| recipe)
    };
    let recipe = recipe_text.map(read).transpose()?;
    let edited = sov_inspect::edit::edit(&before, &edits, recipe.as_ref())?;
    Ok(object([
        ("header", edited.save.header.document().text().into()),
        ("layers", layers_out(&edited.save.layers).into()),
        ("outcomes", stringify(&edited.outcomes)?.into()),
        ("warnings", stringify(&edited.warnings)?.into()),
    ]))
}
