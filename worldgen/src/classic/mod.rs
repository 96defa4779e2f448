//! The classic generator: the game's own worlds, bit for bit.

pub(crate) mod climate;
pub(crate) mod elevation;
mod inland;
mod layer_writer;
mod pow;
pub(crate) mod rivers;
pub(crate) mod sea_level;

use bytemuck::cast_slice;
use sov_savefmt::{Result, World, parallel};

pub(crate) use self::layer_writer::LayerWriter;
use crate::job::Job;
use crate::job::progress::{Progress, Stages};
use crate::stages::{self, Weather};

const STAGES: [&str; 9] = [
    "elevation",
    "sea level",
    "rivers",
    "strategic points",
    "temperature",
    "humidity",
    "biomes",
    "resources",
    "nations",
];

/// Makes a world. The stages that a save's header needs come first, so that `writer` can write each
/// layer while the next is made.
pub(crate) fn generate(job: &Job, progress: Progress, writer: &mut LayerWriter) -> Result<World> {
    let stages = Stages::new(&STAGES, progress);
    let elevation = stages.run("elevation", || elevation::elevation(job))?;
    let terrain = stages.run("sea level", || sea_level::flood(job, &elevation))?;
    // Measuring the distance inland partly takes one thread, so it runs beside the rivers.
    let (climate, rivers) = stages.run("rivers", || {
        parallel::join(|| climate::Climate::new(job, &terrain), || rivers::rivers(job, &terrain))
    });
    let (climate, rivers) = (climate?, rivers?);
    let points =
        stages.run("strategic points", || stages::strategic_points(job.recipe, &terrain, &rivers));

    let temperature = writer
        .start_while(&terrain, &points, || stages.run("temperature", || climate.temperature()))?;
    let (humidity, river_mask) = writer.write_while(&[cast_slice(temperature.tiles())], || {
        stages.begin("humidity");
        Ok((climate.into_humidity(&rivers)?, rivers.to_grid()?))
    })?;
    let weather = Weather { temperature: &temperature, humidity: &humidity };
    let biome_ids = writer.write_while(&[cast_slice(humidity.tiles())], || {
        stages.run("biomes", || stages::biomes(job, &terrain, weather))
    })?;
    let finished = [biome_ids.tiles(), river_mask.tiles()];
    let (settled, resources) = writer.write_while(&finished, || {
        stages.begin("resources");
        Ok(parallel::join(
            || stages::settle(job, &terrain, &rivers, &biome_ids, job.recipe.nations.min_spacing),
            || stages::resources(job, &terrain, &rivers, &biome_ids, &humidity),
        ))
    })?;
    let ((nations, ownership), (resource_type, resource_density)) = (settled?, resources?);
    stages.begin("nations");
    writer.write(&[resource_type.tiles(), resource_density.tiles(), ownership.tiles()])?;

    Ok(World {
        sea_level: terrain.sea,
        elevation,
        temperature,
        humidity,
        biome_ids,
        river_mask,
        resource_type,
        resource_density,
        ownership,
        points,
        nations,
    })
}
