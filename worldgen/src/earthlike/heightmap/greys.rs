//! What a file's numbers mean: its range, where its sea is, and what stands in for no data.

use std::ops::RangeInclusive;

use sov_savefmt::{Error, Remedy, Result};

use super::Heightmap;
use crate::Recipe;
use crate::earthlike::elevation::Sea;
use crate::earthlike::field::{self, Field, mix};
use crate::job::patches::Patches;
use crate::recipe::HeightmapSettings;

/// A patch of no data is a gap in a survey, and not a sea, if it is under this share of the file.
const LARGEST_GAP: f64 = 0.001;
/// A sketch has little between these greys, even as a scan or a JPEG.
const INK: f32 = 0.25;
const PAPER: f32 = 0.85;

/// A heightmap on the scale of the elevation layer.
pub(crate) struct Greys {
    /// From 0 to 1.
    pub grey: Field,
    /// The difference between two neighbouring greys of the file.
    pub step: f32,
}

impl Heightmap {
    /// If the file is read as metres, the heights that become elevations 0 and 1.
    pub fn metres(&self, settings: &HeightmapSettings) -> Option<RangeInclusive<f32>> {
        if self.is_landmask || self.white.is_some() && !settings.metres {
            return None;
        }
        let (least, most) = self.extremes();
        let (least, most) = if settings.invert { (-most, -least) } else { (least, most) };
        Some(given_or(settings.lowest, least.min(0.0))..=given_or(settings.highest, most))
    }

    /// The elevations that the file stands for. It is an error if they would make no land.
    pub(super) fn greys(&self, recipe: &Recipe) -> Result<Greys> {
        let (settings, sea) = (&recipe.heightmap, Sea::at(recipe.map.sea_level));
        let greys = self.elevations(settings, recipe.map.sea_level)?;
        let count =
            |test: &dyn Fn(f32) -> bool| greys.grey.tiles().iter().filter(|&&it| test(it)).count();
        let (land, pixels) = (count(&|grey| sea.is_land(grey)), self.size().tiles());
        if land == 0 && !settings.fit_land_ratio {
            return Err(self.no_land(recipe));
        }
        let (ink, paper) = (count(&|grey| grey < INK), count(&|grey| grey > PAPER));
        if paper * 10 > land * 7 && (ink + paper) * 10 > pixels * 9 && ink > 0 {
            return Err(is_a_sketch(
                "the picture is black and white, so as heights it would be one plateau of mountains",
            ));
        }
        Ok(greys)
    }

    /// The same, whatever they would make. No data is the deepest sea.
    pub(crate) fn elevations(&self, settings: &HeightmapSettings, sea_level: f64) -> Result<Greys> {
        let (sea, metres) = (Sea::at(sea_level), self.metres(settings));
        let shades =
            given_or(settings.lowest, 0.0)..=given_or(settings.highest, self.white.unwrap_or(1.0));
        let (lowest, highest) = metres.clone().unwrap_or(shades).into_inner();
        if highest <= lowest && (settings.lowest, settings.highest) != (0.0, 0.0) {
            return Err(Error::unsuitable(format!(
                "expected heightmap.highest to be above heightmap.lowest, found {highest} and {lowest}"
            )));
        }
        let mut grey = self.values.clone();
        if metres.is_some() {
            fill_gaps(&mut grey)?;
        }
        let elevation = |value: f32| match (metres.is_some(), settings.invert) {
            _ if value.is_nan() => 0.0,
            (true, invert) => match if invert { -value } else { value } {
                height if height > 0.0 => sea.land(height / highest.max(f32::MIN_POSITIVE)),
                height => sea.water(height / lowest.min(-f32::MIN_POSITIVE)),
            },
            (false, false) => ((value - lowest) / (highest - lowest)).clamp(0.0, 1.0),
            (false, true) => ((highest - value) / (highest - lowest)).clamp(0.0, 1.0),
        };
        field::update_rows(&mut grey, |_, row| row.iter_mut().for_each(|it| *it = elevation(*it)));
        let span = if metres.is_some() { highest } else { highest - lowest };
        Ok(Greys { grey, step: (self.step / span.max(f32::MIN_POSITIVE)).clamp(1e-5, 0.05) })
    }

    /// How opaque each pixel is: 0 where the file has no data.
    pub(crate) fn coverage(&self) -> Result<Field> {
        let has_data = |at| f32::from(u8::from(!self.values[at].is_nan()));
        field::from_cells(self.size(), |at| self.opacity.as_ref().map_or(has_data(at), |it| it[at]))
    }

    /// 1 on the light parts of a sketch, 0 on the dark ones, and between them along an edge.
    pub(super) fn sketch(&self, settings: &HeightmapSettings) -> Result<Field> {
        let (least, most) = self.extremes();
        let white = self.white.unwrap_or(most - least);
        let is_one_shade = most - least <= 0.1 * white || most <= least;
        // On a clear ground, the land is whatever was painted, in any one colour.
        let is_cut_out = is_one_shade && self.values.tiles().iter().any(|value| value.is_nan());
        if is_one_shade && !is_cut_out {
            return Err(Error::unsuitable(
                "the land mask is all one shade, so it has no coast; paint land light and sea dark",
            ));
        }
        let mut land = self.values.clone();
        let lightness = |value: f32| match value {
            _ if is_cut_out => f32::from(u8::from(value.is_nan() == settings.invert)),
            _ if value.is_nan() => 0.0,
            _ if settings.invert => (most - value) / (most - least),
            _ => (value - least) / (most - least),
        };
        field::update_rows(&mut land, |_, row| row.iter_mut().for_each(|it| *it = lightness(*it)));
        Ok(land)
    }

    /// The least and the greatest value, or zeros if there is no data.
    fn extremes(&self) -> (f32, f32) {
        let data = self.values.tiles().iter().filter(|value| !value.is_nan()).map(|&it| (it, it));
        data.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }

    fn no_land(&self, recipe: &Recipe) -> Error {
        let ((least, most), settings) = (self.extremes(), &recipe.heightmap);
        if least == most {
            let has_data = |value: &f32| !value.is_nan();
            let values = self.values.tiles();
            return match values.iter().any(has_data) && !values.iter().all(has_data) {
                true => is_a_sketch("the picture is a shape in one dark shade, so it has no land"),
                false => Error::unsuitable(
                    "the heightmap would give no land: it is blank, or all at one level under \
                     map.seaLevel; export it again, with its heights",
                ),
            };
        }
        let cause = match self.metres(settings) {
            Some(_) => {
                "metres, none of them above the sea at 0; set heightmap.invert=true if they are \
                        depths, or map.landRatio to move the coast"
                    .to_owned()
            }
            None => format!(
                "out of {}, all under the sea at map.seaLevel {}; set heightmap.metres=true if they are \
                 metres, or heightmap.highest={most} to make the highest of them a summit",
                given_or(settings.highest, self.white.unwrap_or(1.0)),
                recipe.map.sea_level
            ),
        };
        Error::unsuitable(format!(
            "the heightmap would give no land: its values are {least} to {most} {cause}"
        ))
    }
}

fn is_a_sketch(cause: &str) -> Error {
    let message =
        format!("{cause}; use it as a land mask, which gets ranges and rivers of its own");
    Error::Unsuitable { message, remedies: &[Remedy::Landmask] }
}

/// A setting, unless it is 0.
fn given_or(setting: f64, otherwise: f32) -> f32 {
    if setting == 0.0 { otherwise } else { setting as f32 }
}

/// Bridges small patches of no data, which would otherwise be shafts down to the sea.
fn fill_gaps(values: &mut Field) -> Result<()> {
    let missing = field::mask(values, f32::is_nan)?;
    let largest = (values.size().tiles() as f64 * LARGEST_GAP).ceil() as usize;
    for (y, columns, patch) in Patches::of(&missing).spans() {
        if !patch.touches_edge && patch.tiles <= largest {
            let row = values.row_mut(y);
            let (west, east, steps) = (row[columns.start - 1], row[columns.end], columns.len() + 1);
            (1..)
                .zip(columns)
                .for_each(|(step, x)| row[x] = mix(west, east, step as f32 / steps as f32));
        }
    }
    Ok(())
}
