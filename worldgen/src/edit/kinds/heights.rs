//! `heights`: an author's own elevations, from a picture.

use sov_savefmt::{Error, Point, Rect, Result};

use super::relief::set_ground;
use crate::Heightmap;
use crate::earthlike::Greys;
use crate::earthlike::field::{self, Field, mix, ramp};
use crate::edit::area::{self, Outline, Scale, Spot, in_rect, on_map};
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::site::Site;

/// How many tiles wide the picture's detail fades into the land's, at the most.
const BLEND: f32 = 12.0;
/// How far the line along which it does so strays into the picture: this share of the way to the
/// middle, and this many tiles at the most.
const STRAY: (f32, f32) = (0.3, 30.0);
/// How many tiles wide the terraces of a picture with few greys are smoothed over.
const TERRACE: usize = 4;
/// How many times its own size and the map's a picture may be enlarged to.
const LARGEST: usize = 4;

pub(super) fn heights(
    map: &mut Map,
    picture: &Heightmap,
    at: Option<Spot>,
    scale: Scale,
    margin: f32,
) -> Result<Outcome> {
    let corner = at.map_or(Ok(Point::default()), |at| scale.tile(at))?;
    let frame = Rect { origin: corner, size: scale.size(picture.size()) };
    if frame.size.tiles() > LARGEST * map.world.size().tiles().max(picture.size().tiles()) {
        let (drawn, written) = (picture.size(), scale.written);
        return Err(Error::unsuitable(format!(
            "a picture has a pixel a tile, and {drawn} is far larger than {written}"
        )));
    }
    let Greys { grey, step } = picture.elevations(&Default::default(), map.world.sea_level)?;
    let (on_black, opacity) =
        (field::resample(&grey, frame.size)?, field::resample(&picture.coverage()?, frame.size)?);
    let is_painted = |tile: Point| opacity[in_rect(frame, tile)] > 0.02;
    let outline = Outline::of_tiles(area::grown(frame, 0, map.world.size()), is_painted)?;
    let outline = outline.ok_or_else(|| Error::unsuitable("the picture is wholly transparent"))?;
    let site = Site::around(map, &outline, margin)?;
    let (size, before) = (site.rect.size, &site.before.elevation);

    // The land shows through as far as the picture is transparent.
    let grey = field::from_cells(frame.size, |at| {
        let tile = on_map(frame, at);
        let under = if map.world.size().contains(tile) { map.world.elevation[tile] } else { 0.0 };
        on_black[at] + (1.0 - opacity[at]) * under
    })?;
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

    let mut outcome = set_ground(map, &site, &blended(map, &site, &change)?)?;
    if area::grown(frame, 0, map.world.size()) != frame {
        outcome.notes.push("a part of the picture lies off the map".into());
    }
    Ok(outcome)
}

/// The site's elevation with a `change` that ends at the picture's edge.
///
/// Any step that the picture makes there is spread over a ragged slope on both sides of the edge.
fn blended(map: &Map, site: &Site, change: &Field) -> Result<Field> {
    let (size, apron) = (site.rect.size, 0.7 * site.margin);
    let blend = (0.2 * site.thickness).min(BLEND).min(site.margin);
    let stray = (STRAY.0 * site.thickness).min(STRAY.1).min(0.5 * site.margin);
    let rim = field::from_cells(size, |at| {
        f32::from(u8::from((0.0..blend + 1.0).contains(&site.depth[at])))
    })?;
    let at_rim = field::from_cells(size, |at| change[at] * rim[at])?;
    let widths = [0.2, 0.8].map(|share| ((share * apron) as usize).max(2));
    let blurs = |field| -> Result<_> {
        Ok([field::blurred(field, widths[0])?, field::blurred(field, widths[1])?])
    };
    let (sums, weights) = (blurs(&at_rim)?, blurs(&rim)?);
    let noise = site.noise(map, "heights", site.margin, site.roughness)?;
    field::from_cells(size, |at| {
        let near_first = |fields: &[Field; 2]| fields[0][at] + 0.02 * fields[1][at];
        let step = near_first(&sums) / (near_first(&weights) + 1e-6);
        let noise = noise[at] / (1.0 + noise[at] * noise[at]).sqrt();
        let depth = site.depth[at] - stray * (0.5 + 0.5 * noise);
        let detail = ramp(-0.01, blend, depth) * f32::from(u8::from(site.depth[at] > 0.0));
        let slope =
            ramp(-apron - 0.01, blend, depth - 0.6 * noise * (blend - depth).clamp(0.0, apron));
        let change = mix(step, change[at], detail) - step * (1.0 - slope);
        (site.before.elevation[at] + change * site.fade(at)).clamp(0.0, 1.0)
    })
}
