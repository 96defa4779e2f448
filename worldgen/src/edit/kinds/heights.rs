//! `heights`: an author's own elevations, from a picture.

use sov_savefmt::{Error, Point, Rect, Result};

use super::relief::set_ground;
use crate::earthlike::field::{self, mix, ramp};
use crate::edit::area::{self, Outline, Scale, Spot, in_rect, on_map};
use crate::edit::file::Picture;
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::site::Site;

/// How many tiles in from its edge a picture holds in full, at the most.
const BLEND: f32 = 14.0;
/// How many tiles wide the terraces of a picture with few greys are smoothed over.
const TERRACE: usize = 4;

pub(super) fn heights(
    map: &mut Map,
    picture: &Picture,
    at: Option<Spot>,
    scale: Scale,
    margin: f32,
) -> Result<Outcome> {
    let corner = at.map_or(Ok(Point::default()), |at| scale.tile(at))?;
    let frame = Rect { origin: corner, size: scale.size(picture.grey.size()) };
    let (grey, opacity) = (
        field::resample(&picture.grey, frame.size)?,
        field::resample(&picture.opacity, frame.size)?,
    );
    let is_opaque = |tile: Point| opacity[in_rect(frame, tile)] > 0.5;
    let outline = Outline::of_tiles(area::grown(frame, 0, map.world.size()), is_opaque)?;
    let outline = outline.ok_or_else(|| Error::unsuitable("the picture is wholly transparent"))?;
    let site = Site::around(map, &outline, margin)?;
    let (size, before, step) = (site.rect.size, &site.before.elevation, picture.step);

    let smooth = field::blurred(&grey, TERRACE)?;
    let change = field::from_cells(size, |at| {
        if site.depth[at] < 0.0 {
            return 0.0;
        }
        let pixel = in_rect(frame, on_map(site.rect, at));
        // A pixel that was not painted since it was made from this land changes nothing.
        let is_same = (grey[pixel] - before[at]).abs() <= 0.51 * step;
        if is_same {
            0.0
        } else {
            smooth[pixel].clamp(grey[pixel] - step / 2.0, grey[pixel] + step / 2.0) - before[at]
        }
    })?;

    // The change near the edge goes on outside it, and dies away there along a ragged line.
    let (blend, apron) = ((0.3 * site.thickness).min(BLEND).min(site.margin), 0.8 * site.margin);
    let rim = field::from_cells(size, |at| {
        f32::from(u8::from((0.0..blend + 1.0).contains(&site.depth[at])))
    })?;
    let at_rim = field::from_cells(size, |at| change[at] * rim[at])?;
    let widths = [0.15, 0.7].map(|share| ((share * apron) as usize).max(2));
    let blurs = |field| -> Result<_> {
        Ok([field::blurred(field, widths[0])?, field::blurred(field, widths[1])?])
    };
    let (sums, weights) = (blurs(&at_rim)?, blurs(&rim)?);
    let noise = site.noise(map, "heights", apron.max(8.0), site.roughness)?;
    let elevation = field::from_cells(size, |at| {
        let near_first = |fields: &[field::Field; 2]| fields[0][at] + 0.02 * fields[1][at];
        let carried = near_first(&sums) / (near_first(&weights) + 1e-6);
        let stray = 1.0 + 0.45 * noise[at].clamp(-1.0, 1.0);
        let outside = carried
            * ramp(-apron - 0.01, blend, site.depth[at].min(0.0) * stray + site.depth[at].max(0.0))
            * site.fade(at);
        let inside = if site.depth[at] < 0.0 {
            0.0
        } else {
            ramp(-0.01, blend, site.depth[at] * stray.max(1.0))
        };
        (before[at] + mix(outside, change[at], inside)).clamp(0.0, 1.0)
    })?;
    let mut outcome = set_ground(map, &site, &elevation)?;
    if area::grown(frame, 0, map.world.size()) != frame {
        outcome.notes.push("a part of the picture lies off the map".into());
    }
    Ok(outcome)
}
