//! Default items with a moved list over them. Items come back as JSON.

use std::collections::BTreeMap;

use serde::Deserialize;
use sov_savefmt::items::{
    Edit, Item, ItemList, ItemWorld, Land, LandKey, Lands, SURFACE, Spelling,
};
use sov_savefmt::json::{complaint, stringify};
use sov_savefmt::{Finding, Point, Rect};
use wasm_bindgen::prelude::*;

use super::edits;
use crate::failure::{Result, misuse};

#[derive(Deserialize)]
struct NewItem {
    #[serde(default)]
    id: String,
    list: Option<String>,
    parent: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    qty: Option<f64>,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
}

/// A running game's items.
#[wasm_bindgen]
pub struct HeldItems {
    lands: Lands,
    has_all_lands: bool,
    world: ItemWorld<'static>,
}

#[wasm_bindgen]
impl HeldItems {
    /// Reads a moved list, or starts an empty one. Unless `has_all_lands`, more lands may exist
    /// than are ever added.
    #[wasm_bindgen(constructor)]
    pub fn new(moved: Option<String>, has_all_lands: bool, id_salt: f64) -> Result<Self> {
        let lands = Lands::default();
        let world = ItemWorld::new(Some(&lands), read(moved)?).watched(id_salt as u64);
        let world = if has_all_lands { world } else { world.among_other_lands() };
        Ok(Self { lands, has_all_lands, world })
    }

    /// Adds or replaces lands, each named `X_Y` or as its file is, and given as its file's text.
    #[wasm_bindgen(js_name = addLands)]
    pub fn add_lands(&mut self, names: Vec<String>, texts: Vec<String>) -> Result<()> {
        let known = self.lands.lands().iter().map(|land| (land.key, land.clone()));
        let mut lands: BTreeMap<_, _> = known.collect();
        for (name, text) in names.iter().zip(&texts) {
            let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let key = LandKey::from_file_name(file_name).map_or_else(|| name.parse(), Ok)?;
            let named =
                |it: Finding| Finding { message: format!("land {key}: {}", it.message), ..it };
            lands.insert(key, Land::parse(key, text).map_err(named)?);
        }
        self.lands = Lands::new(lands.into_values().collect());
        self.world.set_lands(&self.lands);
        Ok(())
    }

    /// Takes another moved list, in the spelling that the running game reads.
    pub fn replace(&mut self, moved: &str) -> Result<()> {
        let named = ItemList::parse(moved)?.spelt(Spelling::Named)?;
        self.world.rebase(read(Some(named))?, &[])?;
        Ok(())
    }

    /// The edits since the last call.
    #[wasm_bindgen(js_name = takeEdits)]
    pub fn take_edits(&mut self) -> Result<String> {
        edits::write(self.world.take_edits().into_iter().map(|it| (it.id, it.entry)).collect())
    }

    /// Becomes `stored` with `edits` laid over it, and gives the positions of those that it lacked.
    pub fn rebase(&mut self, stored: Option<String>, edits: &str) -> Result<Vec<usize>> {
        let edits = edits::read(edits, |id, entry| Some(Edit { id, entry }))?;
        Ok(self.world.rebase(read(stored)?, &edits)?)
    }

    /// The JSON of the changes since the last update.
    pub fn update(&mut self) -> Result<String> {
        Ok(self.world.update(|changes| stringify(changes))?)
    }

    /// One item, or `null`.
    pub fn get(&self, id: &str) -> Result<String> {
        Ok(stringify(&self.world.get(id))?)
    }

    /// Every item that is not gone.
    pub fn all(&self) -> Result<String> {
        Ok(stringify(&self.world.items().collect::<Vec<_>>())?)
    }

    /// The items of one list.
    pub fn contents(&self, list: &str) -> Result<String> {
        Ok(stringify(&self.world.contents(list).collect::<Vec<_>>())?)
    }

    /// The items that lie in a rectangle.
    pub fn within(&self, x: f64, y: f64, width: f64, height: f64) -> Result<String> {
        Ok(stringify(&self.world.within(Rect::new(x, y, width, height)))?)
    }

    /// What a player in the land `X_Y` needs.
    pub fn around(&self, land: &str) -> Result<String> {
        Ok(stringify(&self.world.around(land.parse()?))?)
    }

    /// Puts an item down.
    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&mut self, id: &str, x: f64, y: f64, layer: Option<String>) -> Result<()> {
        Ok(self.world.move_to(id, Point::new(x, y), layer.as_deref())?)
    }

    /// Puts an item in an inventory.
    #[wasm_bindgen(js_name = putIn)]
    pub fn put_in(&mut self, id: &str, holder: &str) -> Result<()> {
        Ok(self.world.put_in(id, holder)?)
    }

    /// Adds the item that this JSON describes, and returns its id.
    pub fn add(&mut self, item: &str) -> Result<String> {
        let item: NewItem = serde_json::from_str(item)
            .map_err(|error| misuse(format!("not an item: {}", complaint(&error))))?;
        let plain = Item::new(&item.id, item.list.as_deref().unwrap_or(SURFACE), &item.kind);
        let (parent, qty) = (item.parent.as_deref(), item.qty.unwrap_or(plain.qty));
        Ok(self.world.add(Item { parent, qty, ..plain.at(Point::new(item.x, item.y)) })?)
    }

    /// Removes an item with all that it holds, and returns their ids.
    pub fn remove(&mut self, id: &str) -> Result<Vec<String>> {
        Ok(self.world.remove(id)?)
    }

    /// Brings back an item's default.
    pub fn forget(&mut self, id: &str) -> Result<()> {
        Ok(self.world.forget(id)?)
    }

    /// Drops the entries that change nothing, and returns how many.
    pub fn compact(&mut self) -> usize {
        self.world.compact()
    }

    /// The JSON of all that is wrong with the moved list.
    pub fn check(&self) -> Result<String> {
        let lands = self.has_all_lands.then_some(&self.lands);
        Ok(stringify(&ItemList::check(&self.to_text()?, lands))?)
    }

    /// The moved list.
    #[wasm_bindgen(js_name = toText)]
    pub fn to_text(&self) -> Result<String> {
        Ok(self.world.moved().to_text()?.into_owned())
    }
}

fn read(moved: Option<String>) -> Result<ItemList<'static>> {
    Ok(moved.as_deref().map(ItemList::parse).transpose()?.unwrap_or_default().into_owned())
}
