//! Land from a heightmap: the author's coast and heights, with valleys cut into them.

use sov_savefmt::{Grid, Result, Size};

use super::climate::CoarseWeather;
use super::coast::Coast;
use super::elevation::Sea;
use super::erosion::StreamPower;
use super::field::{self, Enlarged, Field, GridRandom, mix};
use super::heightmap::Heightmap;
use super::land::{self, Land};
use super::landform::{self, LOWEST, Landform};
use super::tectonics::{self, Tectonics};
use crate::Recipe;
use crate::job::progress::Stages;

/// Level ground needs some valleys, or its rivers would follow the grid.
const LEAST_VALLEYS: f32 = 0.005;

pub(super) fn from_heightmap(
    heightmap: &Heightmap,
    recipe: &Recipe,
    random: GridRandom,
    stages: &Stages,
) -> Result<Land> {
    let (size, sea) = (recipe.size(), Sea::at(recipe.map.sea_level));
    let crust = crust(heightmap, recipe, size)?;
    let base = tectonics::base_size(size);
    let coarse = field::resample(&crust, base)?;
    let rise = field::from_cells(base, |at| coarse[at].max(0.0))?;
    let weather = CoarseWeather::over(&rise, &recipe.climate, random.fork(2))?;

    stages.begin("erosion");
    let uplift = field::from_cells(base, |at| 0.03 + rise[at] * (0.3 + rise[at]))?;
    let tectonics = Tectonics { crust: coarse, uplift, sea_floor: Grid::zeroed(base)?, share: 1.0 };
    let mut landform =
        landform::shape(&tectonics, Coast::Drawn(&crust), recipe, size, random.fork(1))?;
    drop(crust);
    let valleys = (recipe.heightmap.valleys as f32).max(LEAST_VALLEYS);
    cut_valleys(&mut landform, &rise, valleys, heightmap.step)?;

    stages.begin("drainage");
    let law = StreamPower::filling(recipe.erosion.concavity, size.tiles());
    let (waters, spare) = land::carve(&mut landform, &law, &weather, usize::MAX, random.fork(4))?;
    let Landform { crust, height: mut elevation, .. } = landform;
    field::update_rows(&mut elevation, |y, row| {
        for (cell, &crust) in row.iter_mut().zip(crust.row(y)) {
            *cell = if crust > 0.0 { sea.land(*cell) } else { sea.water(-crust) };
        }
    });
    Ok(Land { elevation, outline: tectonics.crust, weather, waters, spare: [crust, spare] })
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

/// Replaces the landform's heights by the author's, mixed with `share` of the eroded ones.
///
/// `rise` is the author's land on the tectonic grid, and `step` the height of its terraces.
fn cut_valleys(landform: &mut Landform, rise: &Field, share: f32, step: f32) -> Result<()> {
    let (size, base) = (landform.height.size(), rise.size());
    let drawn = field::blurred(rise, 12)?;
    let eroded = field::blurred(&landform.coarse_height(base)?, 12)?;
    let scale = field::from_cells(base, |at| {
        (drawn[at].max(0.0) + LOWEST) / (eroded[at].max(0.0) + LOWEST)
    })?;
    let scale = Enlarged::smooth(&scale, size)?;
    let smooth = field::blurred(&landform.crust, 6)?;
    let Landform { crust, height, uplift, .. } = landform;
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
