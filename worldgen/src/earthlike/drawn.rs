//! Land from a heightmap: the author's coast and heights, with valleys pressed into them.

use sov_savefmt::{Grid, Result, Size};

use super::climate::Weather;
use super::coast::Coast;
use super::elevation::Sea;
use super::erosion::StreamPower;
use super::field::{self, Dice, Field, Stretched, mix};
use super::heightmap::Heightmap;
use super::land::{self, Land};
use super::tectonics::{self, Tectonics};
use super::terrain::{self, LOWEST, Terrain};
use crate::Recipe;
use crate::progress::Stages;

/// Level ground needs some valleys, or its rivers would follow the grid.
const LEAST_VALLEYS: f32 = 0.005;

pub(super) fn from_heightmap(
    heightmap: &Heightmap,
    recipe: &Recipe,
    dice: Dice,
    stages: &Stages,
) -> Result<Land> {
    let (size, sea) = (recipe.size(), Sea::at(recipe.map.sea_level));
    let crust = crust(heightmap, recipe, size)?;
    let base = tectonics::base_size(size);
    let coarse = field::resample(&crust, base)?;
    let rise = field::from_cells(base, |at| coarse[at].max(0.0))?;
    let weather = Weather::over(&rise, &recipe.climate, dice.fork(2))?;

    stages.begin("erosion");
    let uplift = field::from_cells(base, |at| 0.03 + rise[at] * (0.3 + rise[at]))?;
    let tectonics = Tectonics { crust: coarse, uplift, sea_floor: Grid::zeroed(base)? };
    let mut terrain = terrain::shape(&tectonics, Coast::Drawn(&crust), recipe, size, dice.fork(1))?;
    drop(crust);
    let valleys = (recipe.heightmap.valleys as f32).max(LEAST_VALLEYS);
    press_valleys(&mut terrain, &rise, valleys, heightmap.step)?;

    stages.begin("drainage");
    let law = StreamPower::filling(recipe.erosion.concavity, size.tiles());
    let (waters, spare) = land::carve(&mut terrain, &law, &weather, usize::MAX, dice.fork(4))?;
    let Terrain { crust, height: mut elevation, .. } = terrain;
    field::update_rows(&mut elevation, |y, row| {
        for (cell, &crust) in row.iter_mut().zip(crust.row(y)) {
            *cell = if crust > 0.0 { sea.land(*cell) } else { sea.water(-crust) };
        }
    });
    Ok(Land { elevation, weather, waters, spare: [crust, spare] })
}

/// The picture at `size`: from 0 to 1 on land, and from 0 to -1 under the sea.
fn crust(heightmap: &Heightmap, recipe: &Recipe, size: Size) -> Result<Field> {
    let mut crust = field::resample(&heightmap.grey, size)?;
    let coast = if recipe.heightmap.fit_land_ratio {
        field::cutoff(crust.tiles(), recipe.map.land_ratio)
    } else {
        Sea::at(recipe.map.sea_level).lowest_land.next_down()
    };
    let (above, below) = ((1.0 - coast).max(LOWEST), coast.max(LOWEST));
    field::update_rows(&mut crust, |_, row| {
        for cell in row {
            *cell = ((*cell - coast) / if *cell > coast { above } else { below }).clamp(-1.0, 1.0);
        }
    });
    Ok(crust)
}

/// Replaces the terrain's heights by the author's, mixed with `share` of the eroded ones.
///
/// `rise` is the author's land on the tectonic grid, and `step` the height of its terraces.
fn press_valleys(terrain: &mut Terrain, rise: &Field, share: f32, step: f32) -> Result<()> {
    let (size, base) = (terrain.height.size(), rise.size());
    let drawn = field::blurred(rise, 12)?;
    let eroded = field::blurred(&terrain.coarse_height(base)?, 12)?;
    let scale = field::from_cells(base, |at| {
        (drawn[at].max(0.0) + LOWEST) / (eroded[at].max(0.0) + LOWEST)
    })?;
    let scale = Stretched::smooth(&scale, size)?;
    let smooth = field::blurred(&terrain.crust, 6)?;
    let Terrain { crust, height, uplift } = terrain;
    field::update_together([height, uplift], |y, [height, uplift]| {
        for (x, (scale, &drawn)) in scale.row(y).zip(crust.row(y)).enumerate() {
            let unterraced = smooth.row(y)[x].clamp(drawn - step, drawn + step).max(drawn * 0.5);
            let valleys = (height[x] * scale).min(unterraced * 1.25 + 0.02);
            height[x] = if drawn > 0.0 { mix(unterraced, valleys, share).max(LOWEST) } else { 0.0 };
            uplift[x] = (uplift[x] * scale * share).clamp(0.002, 0.05);
        }
    });
    Ok(())
}
