//! Generating worlds and drawing them.

use js_sys::{Function, Object, Uint8Array, Uint8ClampedArray};
use serde::Deserialize;
use sov_inspect::render::{self, Options, Scene};
use sov_savefmt::json::{Document, complaint};
use sov_savefmt::{Form, FormatVersion, Header, Meta, Reading, Save, SaveFile, Seed};
use sov_worldgen::{Recipe, Stage, header_of, seed_base_for};
use wasm_bindgen::prelude::*;

use crate::failure::{Result, misuse};
use crate::parts::{base_name_in, contents, layers_in, layers_out, object};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    id: String,
    name: String,
    seed: Seed,
    created_at: u64,
}

/// `{header, gameHeader, layers}` for the JSON of a save's description and a recipe's text.
/// `begin` hears each stage's name and index and the number of stages, and may throw to stop.
#[wasm_bindgen]
pub fn generate(request: &str, recipe_text: &str, begin: &Function) -> Result<Object> {
    let Request { id, name, seed, created_at } = serde_json::from_str(request)
        .map_err(|error| misuse(format!("not a save's description: {}", complaint(&error))))?;
    let seed = match seed {
        Seed::Text(typed) => typed.parse()?,
        number => number,
    };
    let meta = Meta { id, name, seed, created_at };
    let mut recipe = Recipe::default();
    recipe.merge_text(recipe_text)?;

    let report = |Stage { name, index, count }| {
        let (name, index, count) = (name.into(), index.into(), count.into());
        if let Err(thrown) = begin.call3(&JsValue::NULL, &name, &index, &count) {
            wasm_bindgen::throw_val(thrown);
        }
    };
    let world = sov_worldgen::generate(&meta.seed, &recipe, &report)?;
    let header = |version| -> Result<JsValue> {
        Ok(header_of(&world, &meta, &recipe, version)?.document().text().into())
    };
    Ok(object([
        ("header", header(FormatVersion::LATEST)?),
        ("gameHeader", header(FormatVersion::V1)?),
        ("layers", layers_out(&(&world).try_into()?).into()),
    ]))
}

/// The base of this delta on its seed, as a version 1 file.
#[wasm_bindgen(js_name = seedBase)]
pub fn seed_base(delta: &Uint8Array) -> Result<Option<Uint8Array>> {
    let Some(base) = sov_worldgen::seed_base(&Reading::new(&contents(delta)?))? else {
        return Ok(None);
    };
    Ok(Some(base.save().encode(FormatVersion::V1)?.as_slice().into()))
}

/// This self-contained file as a delta on its seed, with the recipe of the JSON `base_name` if it
/// was read from such a delta.
#[wasm_bindgen(js_name = seedDelta)]
pub fn seed_delta(file: &Uint8Array, base_name: Option<String>) -> Result<Uint8Array> {
    let file = contents(file)?;
    let save = Save::decode(&file)?;
    let recipe = match base_name {
        Some(json) => Recipe::of_base(&base_name_in(&json)?, save.header.size())?,
        None => None,
    };
    let form = Form::delta(seed_base_for(&save, recipe.as_ref())?);
    Ok(SaveFile::new(save, form).encode()?.as_slice().into())
}

/// `{data, width, height}`: a view of the world with these header values and layers, as RGBA.
#[wasm_bindgen]
pub fn render(fields: &str, map: &Object, view: &str, scale: f64) -> Result<Object> {
    let (header, view) = (Header::completing(Document::parse(fields.as_bytes())?)?, view.parse()?);
    let layers = layers_in(map, header.size())?;
    let save = Save::new(header, layers);
    let options = Options { scale, ..Options::default() };
    let picture = render::render(&Scene::of_save(&save), view, &options)?;
    Ok(object([
        ("data", Uint8ClampedArray::from(picture.to_rgba()?.as_slice()).into()),
        ("width", picture.size().width.into()),
        ("height", picture.size().height.into()),
    ]))
}
