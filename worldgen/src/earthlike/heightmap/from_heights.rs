//! Land from a heightmap: the author's coast and heights, with valleys cut into them.

use sov_savefmt::{Error, Grid, Result, Size};

use super::greys::Greys;
use super::shore::{crust_at, distance_inland, finer};
use crate::Recipe;
use crate::earthlike::climate::CoarseWeather;
use crate::earthlike::coast::Coast;
use crate::earthlike::drainage::Drainage;
use crate::earthlike::elevation::{self, Sea};
use crate::earthlike::erosion::{self, StreamPower};
use crate::earthlike::field::{self, Enlarged, Field, GridRandom, mix};
use crate::earthlike::land::{self, Land};
use crate::earthlike::landform::{self, LOWEST, Landform};
use crate::earthlike::tectonics::{self, Tectonics};
use crate::job::progress::Stages;

/// Level ground needs some valleys, or its rivers would follow the grid.
const LEAST_VALLEYS: f32 = 0.005;
/// A sea is flat if this share of it lies within this many greys of one depth.
const FLAT_SEA: (f64, f32) = (0.85, 0.012);
/// A hollow no deeper than this holds no lake, however finely the file measures.
const LEAST_HOLLOW: f32 = 0.001;

pub(super) fn land(
    greys: &Greys,
    recipe: &Recipe,
    random: GridRandom,
    stages: &Stages,
) -> Result<Land> {
    let (size, sea) = (recipe.size(), Sea::at(recipe.map.sea_level));
    let base = tectonics::base_size(size);
    let mut crust = field::resample(&greys.grey, size)?;
    let coast = match recipe.heightmap.fit_land_ratio {
        true => field::cutoff(crust.tiles(), recipe.map.land_ratio),
        false => sea.lowest_land.next_down(),
    };
    let drawn_land =
        field::from_cells(greys.grey.size(), |at| f32::from(u8::from(greys.grey[at] > coast)))?;
    let has_flat_sea = is_flat_below(coast, &greys.grey);
    to_crust(&mut crust, coast);
    if has_flat_sea {
        crust = with_drawn_coast(&greys.grey, coast, &drawn_land, size)?;
    }
    if !crust.tiles().iter().any(|&crust| crust > 0.0) {
        return Err(Error::unsuitable(format!(
            "the heightmap would give no land on a {size} map; \
             make the map larger, lower map.seaLevel, or raise map.landRatio if the picture is not level"
        )));
    }
    let coarse = field::resample(&crust, base)?;
    let rise = field::from_cells(base, |at| coarse[at].max(0.0))?;
    let weather = CoarseWeather::over(&rise, &recipe.climate, random.fork(2))?;

    stages.begin("erosion");
    let uplift = field::from_cells(base, |at| 0.03 + rise[at] * (0.3 + rise[at]))?;
    let tectonics = Tectonics { crust: coarse, uplift, sea_floor: Grid::zeroed(base)?, share: 1.0 };
    let mut landform =
        landform::shape(&tectonics, Coast::Drawn(&crust), recipe, size, random.fork(1))?;
    drop(crust);
    let step = greys.step / (1.0 - coast).max(LOWEST);
    let drawn = unterraced(&landform.crust, greys.step)?;
    let valleys = (recipe.heightmap.valleys as f32).max(LEAST_VALLEYS);
    cut_valleys(&mut landform, &drawn, &rise, valleys)?;

    stages.begin("drainage");
    let law = StreamPower::filling(recipe.erosion.concavity, size.tiles());
    let hollows = hollows(&drawn, (2.0 * step).max(LEAST_HOLLOW), random.fork(4))?;
    fill_pools(&mut landform, &hollows, &law, random.fork(4))?;
    let Landform { crust, height: mut elevation, uplift, .. } = landform;
    let (waters, _) =
        land::carve(&mut elevation, uplift, &law, &weather, usize::MAX, random.fork(4))?;
    let mut sea_bed = drawn;
    if has_flat_sea {
        shelve(&mut sea_bed, &drawn_land, tectonics, recipe, random.fork(5))?;
    }
    field::update_rows(&mut elevation, |y, row| {
        for ((cell, &crust), &bed) in row.iter_mut().zip(crust.row(y)).zip(sea_bed.row(y)) {
            let under_water = if has_flat_sea { bed } else { sea.water(-crust) };
            *cell = if crust > 0.0 { sea.land(*cell) } else { under_water };
        }
    });
    let mut outline = field::resample(&drawn_land, base)?;
    outline.tiles_mut().iter_mut().for_each(|cell| *cell -= 0.5);
    Ok(Land { elevation, outline, weather, waters, spare: [crust, sea_bed] })
}

/// Rescales greys to run from 0 to 1 on land, and from 0 to -1 under the sea.
fn to_crust(greys: &mut Field, coast: f32) {
    let (above, below) = ((1.0 - coast).max(LOWEST), coast.max(LOWEST));
    field::update_rows(greys, |_, row| {
        for cell in row {
            *cell = ((*cell - coast) / if *cell > coast { above } else { below }).clamp(-1.0, 1.0);
        }
    });
}

fn is_flat_below(coast: f32, greys: &Field) -> bool {
    let sample = greys.tiles().iter().step_by((greys.size().tiles() >> 17) | 1);
    let sea: Vec<f32> = sample.copied().filter(|&grey| grey <= coast).collect();
    field::Sample::of(&sea, f32::MIN).exceeded_by(0.5).is_some_and(|median| {
        let level = sea.iter().filter(|&&grey| (grey - median).abs() <= FLAT_SEA.1).count();
        level as f64 >= FLAT_SEA.0 * sea.len() as f64
    })
}

/// The crust at `size`, with the coast halfway between the pixels of land and sea. The grey of a
/// flat sea is no real depth, so it must not move the coast.
fn with_drawn_coast(greys: &Field, coast: f32, drawn_land: &Field, size: Size) -> Result<Field> {
    let mut heights = field::from_cells(greys.size(), |at| greys[at].max(coast))?;
    to_crust(&mut heights, coast);
    let (mut crust, land) = (field::resample(&heights, size)?, Enlarged::fitted(drawn_land, size)?);
    field::update_rows(&mut crust, |y, row| {
        for (cell, land) in row.iter_mut().zip(land.row(y)) {
            *cell = if land > 0.5 { cell.clamp(LOWEST, 1.0) } else { 0.05 * (land - 0.5) };
        }
    });
    Ok(crust)
}

/// Overwrites `bed` with a sea floor for the drawn coast: a shelf, a slope and an abyss.
fn shelve(
    bed: &mut Field,
    drawn_land: &Field,
    tectonics: Tectonics,
    recipe: &Recipe,
    random: GridRandom,
) -> Result<()> {
    let base = tectonics.crust.size();
    let mut crust = distance_inland(&field::resample(drawn_land, finer(base, 2))?)?;
    let uneven = random.fork(0).fractal(crust.size(), 7, 1.6)?;
    for (cell, uneven) in crust.tiles_mut().iter_mut().zip(uneven.tiles()) {
        *cell = crust_at(*cell * (1.0 + 0.035 * uneven).max(0.5));
    }
    let mut recipe = recipe.clone();
    let land = crust.tiles().iter().filter(|&&crust| crust > 0.0).count();
    recipe.map.land_ratio = land as f64 / crust.size().tiles() as f64;
    let tectonics = Tectonics { crust: field::resample(&crust, base)?, ..tectonics };
    // All of it is sea here, since the map's own coast is finer than this one.
    let mut crust = field::resample(&crust, bed.size())?;
    field::update_rows(&mut crust, |_, row| {
        row.iter_mut().for_each(|cell| *cell = cell.min(-0.002))
    });
    elevation::write(bed, &crust, &tectonics, &recipe, random)
}

/// The author's heights without the terraces that steps of grey leave, and 0 at sea.
fn unterraced(crust: &Field, step: f32) -> Result<Field> {
    let mut heights = field::blurred(crust, 6)?;
    field::update_rows(&mut heights, |y, row| {
        for (smooth, &drawn) in row.iter_mut().zip(crust.row(y)) {
            let height = smooth.clamp(drawn - step, drawn + step).max(drawn * 0.5);
            *smooth = if drawn > 0.0 { height.max(LOWEST) } else { 0.0 };
        }
    });
    Ok(heights)
}

/// Replaces the landform's heights by the `drawn` ones, mixed with `share` of the eroded ones.
///
/// `rise` is the author's land on the tectonic grid.
fn cut_valleys(landform: &mut Landform, drawn: &Field, rise: &Field, share: f32) -> Result<()> {
    let (size, base) = (landform.height.size(), rise.size());
    let wanted = field::blurred(rise, 12)?;
    let eroded = field::blurred(&landform.coarse_height(base)?, 12)?;
    let scale = field::from_cells(base, |at| {
        (wanted[at].max(0.0) + LOWEST) / (eroded[at].max(0.0) + LOWEST)
    })?;
    let scale = Enlarged::smooth(&scale, size)?;
    let Landform { height, uplift, .. } = landform;
    field::update_together([height, uplift], |y, [height, uplift]| {
        for (x, (scale, &drawn)) in scale.row(y).zip(drawn.row(y)).enumerate() {
            let valleys = (height[x] * scale).min(drawn * 1.25 + 0.02);
            height[x] = if drawn > 0.0 { mix(drawn, valleys, share).max(LOWEST) } else { 0.0 };
            uplift[x] = (uplift[x] * scale * share).clamp(0.002, 0.05);
        }
    });
    Ok(())
}

/// 1 in the hollows of the `drawn` heights that are deeper than `least` somewhere.
fn hollows(drawn: &Field, least: f32, random: GridRandom) -> Result<Grid<u8>> {
    let (size, (_, pools)) = (drawn.size(), Drainage::of(drawn, random)?);
    let mut is_deep = vec![false; pools.count()];
    for (cell, &height) in drawn.tiles().iter().enumerate() {
        if let Some(pool) = pools.over(cell, height + least) {
            is_deep[pool] = true;
        }
    }
    field::from_cells(size, |at| {
        pools.over(size.index_of(at), drawn[at]).is_some_and(|pool| is_deep[pool]).into()
    })
}

/// Silts up every pool outside the author's `hollows`. Cutting valleys leaves many.
fn fill_pools(
    landform: &mut Landform,
    hollows: &Grid<u8>,
    law: &StreamPower,
    random: GridRandom,
) -> Result<()> {
    let (drainage, pools) = Drainage::of(&landform.height, random)?;
    let catchment = erosion::catchments(&drainage, pools.into_scratch());
    let heights = landform.height.tiles().iter().zip(hollows.tiles()).enumerate();
    let kept: Vec<(usize, f32)> =
        heights.filter(|(_, it)| *it.1 != 0).map(|(cell, it)| (cell, *it.0)).collect();
    law.erode(&mut landform.height, &landform.uplift, &drainage, &catchment, |cell| {
        hollows.tiles()[cell] != 0
    });
    kept.into_iter().for_each(|(cell, height)| landform.height.tiles_mut()[cell] = height);
    Ok(())
}
