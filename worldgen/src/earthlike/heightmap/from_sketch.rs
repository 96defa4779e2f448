//! Land from a sketch: the author's coast, a little roughened, around relief that plates and rivers make.

use sov_savefmt::{Error, Point, Result, Vector};

use super::shore::{crust_at, distance_inland, finer};
use crate::Recipe;
use crate::earthlike::coast::Coast;
use crate::earthlike::field::{self, Bilinear, Enlarged, Field, GridRandom, mix, ramp};
use crate::earthlike::land::{Land, RoughLand};
use crate::earthlike::tectonics::{self, Tectonics};
use crate::job::progress::Stages;

/// The coast is worked out this many times as finely as the tectonic grid, whatever the map's size.
const FINENESS: usize = 4;

/// `sketch` is above a half on land.
pub(super) fn land(
    sketch: &Field,
    recipe: &Recipe,
    random: GridRandom,
    stages: &Stages,
) -> Result<Land> {
    let base = tectonics::base_size(recipe.size());
    let inland = distance_inland(&field::resample(sketch, finer(base, FINENESS))?)?;
    let coarse = field::resample(&inland, base)?;
    let crust =
        roughened(&inland, &coarse, recipe.continents.coast_roughness as f32, random.fork(9))?;
    let land = crust.tiles().iter().filter(|&&crust| crust > 0.0).count();
    if land == 0 {
        return Err(Error::unsuitable(
            "the land mask would give no land, as its light parts are only specks or thin lines; \
             fill the land in, or set heightmap.invert=true if the land is dark",
        ));
    }
    let mut recipe = recipe.clone();
    recipe.map.land_ratio = land as f64 / crust.size().tiles() as f64;

    let plates = tectonics::tectonics(&recipe, base, random.fork(0))?;
    // Plates know nothing of this coast. So ranges sink toward it, and the interior rises a little.
    let uplift = field::from_cells(base, |at| {
        plates.uplift[at] * mix(0.3, 1.0, ramp(0.0, 9.0, coarse[at]))
            + 0.03 * ramp(4.0, 25.0, coarse[at])
    })?;
    let tectonics = Tectonics { crust: field::resample(&crust, base)?, uplift, ..plates };
    let coast = Coast::Drawn(&crust);
    RoughLand::over(tectonics, coast, &recipe, random, stages)?
        .finish(coast, &recipe, random, stages)
}

/// The crust, with bays and headlands. `coarse` is `inland` on the tectonic grid.
fn roughened(inland: &Field, coarse: &Field, roughness: f32, random: GridRandom) -> Result<Field> {
    let size = inland.size();
    // Across a strait, an isthmus or an islet the distance has a crest, so its slope evens out to
    // nothing. Those are only bent, since bays would cut them through.
    let smooth = field::blurred(coarse, 3)?;
    let openness = field::from_cells(smooth.size(), |at| {
        let beside = |x, y| smooth[smooth.size().step(at, Vector::new(x, y)).unwrap_or(at)];
        let (east, south) = (beside(1, 0) - beside(-1, 0), beside(0, 1) - beside(0, -1));
        mix(0.15, 1.0, ramp(0.4, 0.9, 0.5 * (east * east + south * south).sqrt()))
    })?;
    let openness = Enlarged::smooth(&openness, size)?;
    let bends = |axis| Enlarged::smooth(&random.fork(axis).fractal(coarse.size(), 5, 1.5)?, size);
    let (east, south, bays) = (bends(0)?, bends(1)?, random.fork(2).fractal(size, 6, 1.55)?);
    let shelves = bends(3)?;
    field::from_rows(size, |y, row: &mut [f32]| {
        let (east, south, openness) = (east.to_row(y), south.to_row(y), openness.to_row(y));
        let shelves = shelves.to_row(y);
        let bend = 0.6 * FINENESS as f32 * roughness;
        for (x, crust) in row.iter_mut().enumerate() {
            let from = Point::new(x as f32 + east[x] * bend, y as f32 + south[x] * bend);
            let bay = 0.58 * roughness * openness[x] * bays.row(y)[x];
            let inland = Bilinear::new(size, from).read(inland) + bay;
            // The shelf is wide in some places and narrow in others.
            let steepness = if inland < 0.0 { (1.0 + 0.25 * shelves[x]).max(0.4) } else { 1.0 };
            *crust = crust_at(inland * steepness);
        }
    })
}
