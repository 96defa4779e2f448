//! Biomes: the game's table, with ice where it is coldest and marsh only where it is low.

use std::hint::select_unpredictable;

use sov_savefmt::{Biome, Grid, Result};

use super::field;
use crate::job::Job;
use crate::stages::{self, Terrain, Weather};

/// Ice lies below this temperature, where there is more than this humidity to feed it.
const FREEZING: f32 = 0.08;
const SNOWFALL: f32 = 0.22;
/// Above this rise, water drains away too quickly for a marsh.
const MARSH_RISE: f64 = 0.09;

pub(crate) fn biomes(job: &Job, terrain: &Terrain, weather: Weather) -> Result<Grid<u8>> {
    let mut ids = stages::biomes(job, terrain, weather)?;
    let marsh = (terrain.sea + MARSH_RISE * (1.0 - terrain.sea)) as f32;
    field::update_rows(
        &mut ids,
        #[inline(always)]
        move |y, ids| {
            let climate = weather.temperature.row(y).iter().zip(weather.humidity.row(y));
            let tiles = ids.iter_mut().zip(terrain.elevation.row(y)).zip(climate);
            for ((id, &elevation), (&temperature, &humidity)) in tiles {
                let is_ice =
                    (*id >= Biome::Shore as u8) & (temperature < FREEZING) & (humidity > SNOWFALL);
                let thawed =
                    select_unpredictable(elevation > marsh, drained(*id, temperature), *id);
                *id = select_unpredictable(is_ice, Biome::Glacier as u8, thawed);
            }
        },
    );
    Ok(ids)
}

/// The forest that grows in a marsh's climate on a slope.
#[inline(always)]
fn drained(id: u8, temperature: f32) -> u8 {
    let is = |biome: Biome| id == biome as u8;
    let forest = if temperature < 0.4 { Biome::BorealForest } else { Biome::TemperateForest };
    let id = select_unpredictable(is(Biome::Swamp) | is(Biome::Wetland), forest as u8, id);
    select_unpredictable(is(Biome::Mangrove), Biome::Rainforest as u8, id)
}
