//! Moisture, picked up over the sea and carried by the prevailing winds until it falls as rain.

use sov_savefmt::{Grid, Point, Result, parallel};

use super::field::{self, Field, along, mix, ramp};
use crate::recipe::Climate;

/// By latitude, how readily air gives rain: it rises at the equator and the polar front, and sinks
/// over the deserts and the poles.
const BELTS: [(f32, f32); 6] =
    [(3.0, 1.5), (14.0, 0.95), (26.0, 0.5), (40.0, 0.9), (55.0, 1.1), (80.0, 0.5)];
/// The share of the time that the wind blows against its prevailing direction.
const CONTRARY: f32 = 0.12;

/// How much rain each cell gets, in no particular unit. `rise` is 0 at sea.
pub(crate) fn rainfall(rise: &Field, latitude: &Field, climate: &Climate) -> Result<Field> {
    let ground = field::blurred(rise, 2)?;
    let wind = |eastward| sweep(rise, &ground, latitude, climate, eastward);
    let (westerlies, easterlies) = parallel::join(|| wind(true), || wind(false));
    let (westerlies, easterlies) = (westerlies?, easterlies?);
    field::from_cells(rise.size(), |at| {
        let latitude = latitude[at].abs();
        let westerly = ramp(24.0, 36.0, latitude) - ramp(62.0, 74.0, latitude);
        let rain = mix(easterlies[at], westerlies[at], mix(CONTRARY, 1.0 - CONTRARY, westerly));
        rain * along(&BELTS, latitude)
    })
}

/// The rain from a wind that crosses the whole map, one column after another.
fn sweep(
    rise: &Field,
    ground: &Field,
    latitude: &Field,
    climate: &Climate,
    eastward: bool,
) -> Result<Field> {
    let size = rise.size();
    let shadow = climate.rain_shadow as f32;
    let column = |step: usize| if eastward { step } else { size.width - 1 - step };
    let mut rain = Grid::zeroed(size)?;
    let mut vapour = vec![1.0; size.height];
    for step in 0..size.width {
        let upwind = vapour.clone();
        for (y, vapour) in vapour.iter_mut().enumerate() {
            let at = Point::new(column(step), y);
            // Westerlies veer toward the pole and easterlies toward the equator.
            let northward =
                (latitude[at] / 10.0).clamp(-1.0, 1.0) * if eastward { 0.15 } else { -0.15 };
            let (north, south) =
                (upwind[y.saturating_sub(1)], upwind[(y + 1).min(size.height - 1)]);
            let air = north * (0.3 - northward) + upwind[y] * 0.4 + south * (0.3 + northward);
            let climb =
                (ground[at] - ground[Point::new(column(step.saturating_sub(1)), y)]) * shadow;
            *vapour = if rise[at] > 0.0 {
                air * (1.0 - 0.011 - 1.5 * climb.max(0.0)).max(0.0)
            } else {
                mix(air, 1.0, 0.07)
            };
            rain[at] = (air + 0.03) * (1.0 + 22.0 * climb).clamp(0.45, 2.2);
        }
    }
    Ok(rain)
}
