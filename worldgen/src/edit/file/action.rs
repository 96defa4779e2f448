//! The kinds of edit, and the keys that each takes.

use std::sync::Arc;

use serde_json::Value;
use sov_savefmt::{Biome, Government, PlaceKind, Resource, Result, Rgb, UNCLAIMED, keyed_enum};

use super::keys::{self, Keys, corners, length, number, one_of, spot, text};
use super::pictures::Pictures;
use crate::Heightmap;
use crate::edit::area::{Area, Spot};

/// The widest river, in tiles.
const WIDEST_RIVER: f64 = 64.0;
const AREA_KEYS: [&str; 4] = ["at", "path", "polygon", "mask"];
const AREAS: &str = "`at` and `radius`, `path` and `width`, `polygon` or `mask`";

keyed_enum! {
    /// What an edit does. The key is the value of its `do`.
    #[non_exhaustive]
    pub enum Kind {
        Land = "land",
        Mountains = "mountains",
        Sea = "sea",
        Heights = "heights",
        River = "river",
        Biome = "biome",
        Deposit = "deposit",
        Claim = "claim",
        Nation = "nation",
        Flood = "flood",
        Climate = "climate",
        Name = "name",
    }
}

#[derive(Clone, Debug)]
pub(in crate::edit) enum Action {
    Land { area: Area, height: Option<f64> },
    Mountains { area: Area, height: Option<f64> },
    Sea { area: Area, depth: Option<f64> },
    Heights { picture: Arc<Heightmap>, at: Option<Spot> },
    River { path: Vec<Spot>, width: Option<f64> },
    Biome { area: Area, biome: Biome },
    Deposit { area: Area, resource: Resource, density: Option<u8> },
    Claim { area: Area, nation: Option<NationRef>, snap: bool },
    Nation { nation: NationRef, change: NationChange },
    Flood { by: f64 },
    Climate { area: Option<Area>, warmth: f64, wetness: f64 },
    Name { at: Spot, name: Option<String>, kind: Option<PlaceKind> },
}

#[derive(Clone, Debug)]
pub(in crate::edit) enum NationRef {
    Number(u8),
    Name(String),
}

#[derive(Clone, Debug)]
pub(in crate::edit) struct NationChange {
    pub name: Option<String>,
    pub color: Option<Rgb>,
    pub government: Option<Government>,
    pub capital: Option<Spot>,
}

pub(super) fn read(keys: &mut Keys, pictures: &mut Pictures) -> Result<(Kind, Action)> {
    let kind = keys.required("do", one_of(&Kind::ALL, key))?;
    let mut area = |keys: &mut Keys| {
        area(keys, pictures)?
            .ok_or_else(|| keys.missing(&AREA_KEYS, &format!("the area is missing; give {AREAS}")))
    };
    let share = |keys: &mut Keys, key| keys.optional(key, number(0.0..=1.0));
    let shift = |keys: &mut Keys, key| keys.optional(key, number(-1.0..=1.0));
    let action = match kind {
        Kind::Land => Action::Land { area: area(keys)?, height: share(keys, "height")? },
        Kind::Mountains => Action::Mountains { area: area(keys)?, height: share(keys, "height")? },
        Kind::Sea => Action::Sea { area: area(keys)?, depth: share(keys, "depth")? },
        Kind::Heights => {
            let name = keys.required("picture", text)?;
            let picture = pictures.get(keys, "picture", name)?;
            Action::Heights { picture, at: keys.optional("at", spot)? }
        }
        Kind::River => Action::River {
            path: keys.required("path", corners(1))?,
            width: keys.optional("width", number(1.0..=WIDEST_RIVER))?,
        },
        Kind::Biome => Action::Biome { area: area(keys)?, biome: keys.required("biome", biome)? },
        Kind::Deposit => Action::Deposit {
            area: area(keys)?,
            resource: keys.required("resource", one_of(&Resource::ALL, key))?,
            density: keys.optional("density", keys::whole(1..=u8::MAX))?,
        },
        Kind::Claim => Action::Claim {
            area: area(keys)?,
            nation: keys.optional("nation", nation)?,
            snap: keys.optional("snap", keys::switch)?.unwrap_or(false),
        },
        Kind::Nation => Action::Nation {
            nation: keys.required("nation", nation)?,
            change: NationChange {
                name: keys.optional("name", text)?,
                color: keys.optional("color", keys::color)?,
                government: keys.optional("government", one_of(&Government::ALL, key))?,
                capital: keys.optional("capital", spot)?,
            },
        },
        Kind::Flood => Action::Flood { by: keys.required("by", number(-1.0..=1.0))? },
        Kind::Climate => Action::Climate {
            area: self::area(keys, pictures)?,
            warmth: shift(keys, "warmth")?.unwrap_or(0.0),
            wetness: shift(keys, "wetness")?.unwrap_or(0.0),
        },
        Kind::Name => Action::Name {
            at: keys.required("at", spot)?,
            name: keys.required("name", |it| match it.as_str() {
                Some("") => Ok(None),
                _ => text(it).map(Some),
            })?,
            kind: keys.optional("kind", one_of(&PlaceKind::ALL, key))?,
        },
    };
    Ok((kind, action))
}

fn area(keys: &mut Keys, pictures: &mut Pictures) -> Result<Option<Area>> {
    let (at, path) = (keys.optional("at", spot)?, keys.optional("path", corners(1))?);
    let (polygon, mask) = (keys.optional("polygon", corners(3))?, keys.optional("mask", text)?);
    Ok(Some(match (at, path, polygon, mask) {
        (None, None, None, None) => return Ok(None),
        (Some(at), None, None, None) => {
            Area::Stroke { path: vec![at], reach: keys.required("radius", length)? }
        }
        (None, Some(path), None, None) => {
            Area::Stroke { path, reach: keys.required("width", length)? / 2.0 }
        }
        (None, None, Some(corners), None) => Area::Polygon(corners),
        (None, None, None, Some(name)) => Area::Mask(pictures.get(keys, "mask", name)?),
        _ => return Err(keys.fault("", format!("an edit has one area; give only one of {AREAS}"))),
    }))
}

fn key(choice: impl ToString) -> [String; 1] {
    [choice.to_string()]
}

fn biome(value: &Value) -> Result<Biome, String> {
    match one_of(&Biome::ALL, |biome| [biome.to_string(), biome.label()])(value)? {
        Biome::DeepOcean | Biome::Ocean => Err("a land biome; a `sea` edit makes water".into()),
        biome => Ok(biome),
    }
}

fn nation(value: &Value) -> Result<NationRef, String> {
    let number = keys::whole(0..=UNCLAIMED - 1)(value).map(NationRef::Number);
    let nation = number.or_else(|_| text(value).map(NationRef::Name));
    nation.map_err(|_| format!("a nation's name, or its number from 0 to {}", UNCLAIMED - 1))
}
