//! Temperature and humidity after the ground or the rivers have changed.
//!
//! Each gets the difference that the generator's rules make, so whatever else it held stays.

use sov_savefmt::{Point, Result, Size};

use crate::earthlike::climate::{RIDGE_CHILL, RIDGE_DRYING};
use crate::earthlike::field::{self, Enlarged, Field, mix, ramp};
use crate::earthlike::tectonics::BASE_SIDE;
use crate::earthlike::winds;
use crate::edit::map::{Map, part_of};
use crate::edit::site::Site;
use crate::edit::slopes::Slopes;
use crate::job::mask::Mask;
use crate::{Generator, stages};

/// A smaller change in the rain is left out, so that an edit's reach ends where it matters.
const LEAST_RAIN_CHANGE: f32 = 0.01;
/// How far a rain shadow reaches beyond the area's own thickness, on a map of 2000×2000.
const SHADOW: f32 = 90.0;

/// Cools high ground, dries ridges, and moves the rain to the side of a range that faces the wind.
pub(in crate::edit) fn weather_follows_relief(map: &mut Map, site: &Site) -> Result<()> {
    let elevations = [&site.before.elevation, &part_of(&map.world.elevation, site.rect)?];
    let (recipe, slopes) =
        (&map.recipe, [Slopes::of(map, elevations[0])?, Slopes::of(map, elevations[1])?]);
    let rises = slopes.each_ref().map(|slopes| &slopes.rise);
    // Ground that stays as it was becomes a valley too, when the land around it rises.
    let exposures = |at: Point| {
        let [before, after] = slopes.each_ref().map(|slopes| slopes.prominence(at));
        [before, mix(before, after, site.fade(at))]
    };
    let (heights, cooling, drying) = match recipe.generator {
        Generator::Classic => {
            (elevations, recipe.temperature.elevation_cooling, recipe.humidity.elevation_drying)
        }
        Generator::Earthlike => (rises, recipe.climate.elevation_cooling, 0.0),
    };
    let climb = |at: Point| heights[1][at] - heights[0][at];
    let (rain, shadow) = (rain_factors(map, site, rises)?, site.thickness + SHADOW * map.unit());

    site.update(&mut map.world.temperature, |at, warmth| {
        let [before, after] = exposures(at);
        (warmth - climb(at) * cooling as f32 - RIDGE_CHILL * (after - before)).clamp(0.0, 1.0)
    });
    site.update(&mut map.world.humidity, |at, humidity| {
        let [before, after] = exposures(at).map(|exposure| 1.0 - RIDGE_DRYING * exposure);
        let near = ramp(-shadow, -0.5 * shadow, site.depth[at]) * site.fade(at);
        let change = if rises[1][at] > 0.0 { (rain[at] - 1.0) * near } else { 0.0 };
        let change = change - change.clamp(-LEAST_RAIN_CHANGE, LEAST_RAIN_CHANGE);
        (humidity * (after / before) * (1.0 + change) - climb(at) * drying as f32).clamp(0.0, 1.0)
    });
    Ok(())
}

/// What the humidity is multiplied by, going by the rain that the winds bring before and after.
fn rain_factors(map: &Map, site: &Site, rises: [&Field; 2]) -> Result<Field> {
    let (size, climate) = (site.rect.size, &map.recipe.climate);
    let cell = (field::side(map.world.size()) as usize / BASE_SIDE).max(2);
    let cells = Size::new(size.width.div_ceil(cell), size.height.div_ceil(cell));
    let latitude = field::from_cells(cells, |at| {
        let down = (site.rect.origin.y + at.y * cell) as f32 / map.world.size().height as f32;
        mix(climate.north_latitude as f32, climate.south_latitude as f32, down)
    })?;
    let rain = |rise| winds::rainfall(&field::resample(rise, cells)?, &latitude, climate);
    let (before, after) = (rain(rises[0])?, rain(rises[1])?);
    let factors = field::from_cells(cells, |at| (after[at] / before[at]).sqrt().clamp(0.45, 1.4))?;
    Enlarged::smooth(&factors, size)?.to_field()
}

/// Moves the damp that lies along rivers with them, and says whether any changed.
pub(super) fn humidity_follows_rivers(map: &mut Map, site: &Site) -> Result<bool> {
    let (rivers, recipe) = (part_of(&map.world.river_mask, site.rect)?, &map.recipe);
    if rivers == site.before.river_mask {
        return Ok(false);
    }
    let (boost, radius) = match recipe.generator {
        Generator::Classic => (recipe.rivers.humidity_boost, recipe.rivers.humidity_radius),
        Generator::Earthlike => (recipe.waterways.humidity_boost, recipe.waterways.humidity_radius),
    };
    let gains = |rivers| -> Result<Field> {
        let (job, mut gains) = (map.job(site.rect), Field::zeroed(site.rect.size)?);
        stages::moisten(
            &job,
            &mut gains,
            &Mask::of(&job, rivers, |it: u8| it != 0)?,
            boost,
            radius,
        );
        Ok(gains)
    };
    let (before, after) = (gains(&site.before.river_mask)?, gains(&rivers)?);
    site.update(&mut map.world.humidity, |at, held| {
        (held + (after[at] - before[at])).clamp(0.0, 1.0)
    });
    Ok(true)
}
