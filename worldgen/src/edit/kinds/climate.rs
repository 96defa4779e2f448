//! `climate`: warmer or colder, wetter or drier.

use sov_savefmt::{Point, Result};

use crate::earthlike::field::ramp;
use crate::edit::follow::follow;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::site::Site;

const LOOSENESS: f32 = 0.5;
/// A tile that would get less of the shift gets none. A lone tile that changed in its last bit
/// looks like damage.
const LEAST_WEIGHT: f32 = 0.002;

/// Shifts the climate of an area's site, or of the whole map.
pub(super) fn climate(
    map: &mut Map,
    area: Option<Site>,
    warmth: f64,
    wetness: f64,
) -> Result<Outcome> {
    let inside =
        area.as_ref().map(|site| site.frayed(map, "climate", LOOSENESS, 0.6)).transpose()?;
    let site = &area.map_or_else(|| Site::everywhere(map), Ok)?;
    let (outer, inner) =
        (-(0.5 * site.margin).min(site.thickness) - 0.01, 0.25 * site.thickness.min(site.margin));
    let weight = |at: Point| inside.as_ref().map_or(1.0, |inside| ramp(outer, inner, inside[at]));
    for (layer, shift) in [(&mut map.world.temperature, warmth), (&mut map.world.humidity, wetness)]
    {
        if shift != 0.0 {
            site.update(layer, |at, value| {
                let weight = if weight(at) < LEAST_WEIGHT { 0.0 } else { weight(at) };
                (value + shift as f32 * weight).clamp(0.0, 1.0)
            });
        }
    }
    follow(map, site)
}
