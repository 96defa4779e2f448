//! The world that edits work on: taken from a save, and put back once all of them have succeeded.

use std::collections::HashMap;

use bytemuck::Pod;
use serde_json::Value;
use sov_savefmt::{
    Code, Error, Finding, Grid, Header, Layer, Layers, Nation, PlaceName, Point, Rect, Result,
    Save, Seed, StrategicPoint, UNCLAIMED, World, json, keys, parallel,
};

use super::area::nearest;
use crate::earthlike::elevation::Sea;
use crate::earthlike::field::{self, GridRandom};
use crate::generate::grid;
use crate::job::Job;
use crate::{Recipe, next_nation};

pub(super) struct Map {
    pub world: World,
    pub names: Vec<PlaceName>,
    pub seed: Seed,
    pub recipe: Recipe,
    /// Whether the nations must go into the header. The game's files leave them to be worked out
    /// from the seed and the land, which no longer gives them once that has changed.
    pub records_nations: bool,
}

impl Map {
    pub fn of(save: &Save, recipe: &Recipe) -> Result<Self> {
        Self::with_nations_of(save, save, recipe)
    }

    /// If the save lists no nations, they are those that the game founds on the land of `founding`.
    pub fn with_nations_of(save: &Save, founding: &Save, recipe: &Recipe) -> Result<Self> {
        let Save { header, layers, .. } = save;
        let recipe = recipe.clone().with_size(layers.size());
        recipe.check()?;
        let (seed, sea_level) = (header.seed().unwrap_or(0.into()), header.sea_level()?);
        if let Some(fault) = header.check_values().into_iter().find(Finding::is_error) {
            return Err(fault.into());
        }
        if sea_level >= 1.0 {
            return Err(Error::unsuitable("the sea level is 1, which leaves no room for land"));
        }
        let listed = header.nations()?;
        let records_nations = listed.is_some();
        let (floats, bytes) = parallel::join(
            || parallel::try_map(&Layer::ALL[..3], |&layer| checked::<f32>(layers, layer)),
            || parallel::try_map(&Layer::ALL[3..], |&layer| checked::<u8>(layers, layer)),
        );
        let [elevation, temperature, humidity] = floats?.try_into().expect("three float layers");
        let [biome_ids, river_mask, resource_type, resource_density, ownership] =
            bytes?.try_into().expect("five byte layers");
        let nations = match listed {
            Some(nations) => nations,
            None => founded_nations(founding, &ownership, &seed, &recipe)?,
        };
        let world = World {
            sea_level,
            elevation,
            temperature,
            humidity,
            biome_ids,
            river_mask,
            resource_type,
            resource_density,
            ownership,
            points: header.points()?,
            nations,
        };
        Ok(Self { world, names: header.place_names()?, seed, recipe, records_nations })
    }

    pub fn store(self, save: &mut Save) -> Result<()> {
        let (mut header, world) = (save.header.clone(), self.world);
        if header.sea_level()? != world.sea_level {
            header.set_sea_level(world.sea_level)?;
        }
        if header.place_names()? != self.names {
            header.set_place_names(&self.names)?;
        }
        store_points(&mut header, &world.points)?;
        if self.records_nations {
            store_nations(&mut header, &world.nations)?;
        }
        save.layers = world.try_into()?;
        save.header = header;
        Ok(())
    }

    pub fn sea(&self) -> Sea {
        Sea::at(self.world.sea_level)
    }

    /// The seed's random numbers for one purpose.
    pub fn random(&self, label: &str) -> GridRandom {
        GridRandom::of_seed(&self.seed, label)
    }

    /// The job for stages that work on the tiles of `rect`.
    pub fn job(&self, rect: Rect) -> Job<'_> {
        Job { corner: rect.origin, ..Job::new(&self.seed, &self.recipe) }
    }

    /// What the map's lengths scale with: 1 at 2000×2000.
    pub fn unit(&self) -> f32 {
        field::side(self.world.size()) / 2000.0
    }

    /// A copy of the layers in `rect`.
    pub fn part(&self, rect: Rect) -> Result<World> {
        let world = &self.world;
        Ok(World {
            sea_level: world.sea_level,
            elevation: part_of(&world.elevation, rect)?,
            temperature: part_of(&world.temperature, rect)?,
            humidity: part_of(&world.humidity, rect)?,
            biome_ids: part_of(&world.biome_ids, rect)?,
            river_mask: part_of(&world.river_mask, rect)?,
            resource_type: part_of(&world.resource_type, rect)?,
            resource_density: part_of(&world.resource_density, rect)?,
            ownership: part_of(&world.ownership, rect)?,
            points: Vec::new(),
            nations: Vec::new(),
        })
    }

    /// Each nation's number and capital.
    pub fn capitals(&self) -> impl Iterator<Item = (u8, Point)> {
        let capital = |nation: &Nation| self.world.size().point_at(nation.capital);
        (0..UNCLAIMED).zip(self.world.nations.iter().map(capital))
    }
}

/// The game's nations for a save's land, as many as `ownership` tells of. A capital that was lost
/// in play gives way to the nearest tile that its nation holds.
fn founded_nations(
    save: &Save,
    ownership: &Grid<u8>,
    seed: &Seed,
    recipe: &Recipe,
) -> Result<Vec<Nation>> {
    let (size, mut recipe) = (ownership.size(), recipe.clone());
    recipe.nations.count =
        ownership.tiles().iter().map(|owner| owner.wrapping_add(1)).fold(0, u8::max).into();
    let mut nations = crate::nations(&save.layers, save.header.sea_level()?, seed, &recipe)?.0;
    for number in 0..recipe.nations.count {
        let founded = size.point_at(nations.get(number).map_or(size.tiles() / 2, |it| it.capital));
        let capital =
            nearest(size, founded, |at| usize::from(ownership[at]) == number).unwrap_or(founded);
        match nations.get_mut(number) {
            Some(nation) => nation.capital = size.index_of(capital),
            None => nations.push(next_nation(seed, &recipe.names, size, &nations, capital)),
        }
    }
    Ok(nations)
}

pub(super) fn part_of<T: Pod + Send + Sync>(grid: &Grid<T>, rect: Rect) -> Result<Grid<T>> {
    let mut part = Grid::zeroed(rect.size)?;
    field::update_rows(&mut part, |y, row| {
        row.copy_from_slice(&grid.row(rect.origin.y + y)[rect.columns()]);
    });
    Ok(part)
}

/// A copy of a layer, unless it has a value that the stages cannot work with.
fn checked<T: Pod + PartialOrd + From<u8>>(layers: &Layers, layer: Layer) -> Result<Grid<T>> {
    let (grid, least, most) = (grid::<T>(layers, layer)?, T::from(0), T::from(layer.max_value()));
    let is_valid = |value: &T| (*value >= least) & (*value <= most);
    let mut rows = (0..grid.size().height).map(|y| (y, grid.row(y)));
    match rows.find(|(_, row)| !row.iter().fold(true, |all, value| all & is_valid(value))) {
        None => Ok(grid),
        Some((y, row)) => {
            let at = Point::new(row.iter().position(|it| !is_valid(it)).unwrap_or(0), y);
            let message = format!("{layer} is out of range at tile {at}; repair the save first");
            Err(Finding::new(Code::BadValue, message).into())
        }
    }
}

/// Points that stay keep their text, with any keys that mean nothing to us.
fn store_points(header: &mut Header, points: &[StrategicPoint]) -> Result<()> {
    let before = header.points()?;
    if before == points {
        return Ok(());
    }
    let key = |point: &StrategicPoint| (point.position(), point.kind, point.value.to_bits());
    let texts: HashMap<_, _> = before.iter().map(key).zip(entries(header, keys::POINTS)).collect();
    let text =
        |point| texts.get(&key(point)).map_or_else(|| json::stringify(point), |&it| Ok(it.into()));
    let texts = points.iter().map(text).collect::<Result<Vec<_>>>()?;
    header.set_raw(keys::POINTS, &format!("[{}]", texts.join(",")))
}

/// Only the fields that changed are written again.
fn store_nations(header: &mut Header, nations: &[Nation]) -> Result<()> {
    let before = header.nations()?;
    if before.as_deref() == Some(nations) {
        return Ok(());
    }
    let mut records = before.iter().flatten().zip(entries(header, keys::NATIONS));
    let fields = |nation| match serde_json::to_value(nation) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("a nation is an object"),
    };
    let texts = nations.iter().map(|nation| {
        let Some((before, text)) = records.next() else { return json::stringify(nation) };
        let (mut record, before) = (json::Document::parse(text.as_bytes())?, fields(before));
        for (key, value) in fields(nation).iter().filter(|(key, value)| before[*key] != **value) {
            record.set_raw(key, &json::stringify(value)?)?;
        }
        Ok(record.text().to_owned())
    });
    let texts = texts.collect::<Result<Vec<_>>>()?;
    header.set_raw(keys::NATIONS, &format!("[{}]", texts.join(",")))
}

fn entries<'h>(header: &'h Header, key: &str) -> Vec<&'h str> {
    header.raw(key).and_then(json::entries).unwrap_or_default()
}
