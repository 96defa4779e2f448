//! Nations: a band of colour inside each border, a line on it, and a veil over unclaimed land.

use sov_savefmt::{PlaceKind, Rgb, parallel};

use super::Painter;
use super::curves::{Curves, WASTELAND_SPECK};
use crate::features::line::thinned;
use crate::features::{Area, Features, Place, Position};
use crate::render::View;
use crate::render::color::{WHITE, blend};
use crate::render::drawing::{Paint, Shape};

pub(super) const BORDER_INK: Rgb = [70, 40, 62];
/// It takes the colour out of the relief, and leaves its shading.
const VEIL: Paint = ([222, 221, 220], 0.6);

impl Painter<'_> {
    /// The bands, and the lines.
    pub(super) fn borders(&self, curves: &Curves, features: &Features) -> (Shape, Shape) {
        let (mut bands, mut lines) = (Vec::new(), Vec::new());
        let speck = 0.22 * self.unit();
        let (outlines, veil) = parallel::join(
            || parallel::map(&features.nations, |nation| curves.outline([&nation.area], speck)),
            || self.veil(curves, features, speck),
        );
        bands.extend(veil);
        for (nation, outline) in features.nations.iter().zip(outlines) {
            if outline.rings.is_empty() {
                continue;
            }
            let (mut inland, mut coastal) = (Vec::new(), Vec::new());
            for (line, side) in outline.lines.into_iter().zip(outline.sides) {
                // A band is soft, so it can follow a rougher line.
                if side.is_land { &mut inland } else { &mut coastal }.push(thinned(&line, 0.6));
                // Of two neighbours, one draws the line between them.
                if side.is_land && side.owner.is_none_or(|other| other > nation.number) {
                    lines.push(line);
                }
            }
            let breadth = nation.area.breadth() * self.viewport.scale();
            // In other views the ground's colours are data, so little of it is covered.
            let (depth, wash) = if self.view == View::Atlas { (0.7, 0.14) } else { (0.25, 0.0) };
            let (depth, color) = ((depth * self.unit()).min(0.2 * breadth), softened(nation.color));
            let wash = (wash > 0.0)
                .then(|| Shape::Fill { rings: outline.rings.clone(), paint: (color, wash) });
            let coast = Shape::Stroke {
                lines: coastal,
                paint: (color, 0.45),
                width: 0.7 * depth,
                dash: None,
            };
            let shapes =
                wash.into_iter().chain(band(inland, color, depth)).chain([coast]).collect();
            let name = format!("nation-{}", nation.number);
            bands.push(Shape::Group { name, clip: Some(outline.rings), shapes });
        }
        (Shape::group("nations", bands), Shape::group("borders", self.border_line(lines).into()))
    }

    /// Over unclaimed land, but for the specks of it that the nations' outlines pass over.
    fn veil(&self, curves: &Curves, features: &Features, speck: f32) -> Option<Shape> {
        if self.view != View::Atlas || !veils_unclaimed_land(features) {
            return None;
        }
        let held = Area::union(features.nations.iter().map(|nation| &nation.area));
        let unclaimed = |island: &Area| {
            let mut parts = island.without(&held).parts();
            parts.retain(|part| {
                part.tiles() == island.tiles()
                    || part.breadth() * self.viewport.scale() >= WASTELAND_SPECK * speck
            });
            parts
        };
        let parts = Vec::from_iter(islands(features).flat_map(unclaimed));
        let rings = curves.outline(&parts, speck).rings;
        (!rings.is_empty())
            .then(|| Shape::group("unclaimed", vec![Shape::Fill { rings, paint: VEIL }]))
    }

    pub(super) fn border_line(&self, lines: Vec<Vec<Position>>) -> [Shape; 2] {
        let width = 0.085 * self.unit();
        let dash = Some([3.6 * width, 2.6 * width]);
        [
            Shape::Stroke {
                lines: lines.clone(),
                paint: (WHITE, 0.55),
                width: 1.8 * width,
                dash: None,
            },
            Shape::Stroke { lines, paint: (BORDER_INK, 1.0), width, dash },
        ]
    }
}

fn islands(features: &Features) -> impl Iterator<Item = &Area> {
    features.of_kind(PlaceKind::Island).filter_map(Place::area)
}

/// Where nations are a few spots, nobody takes the rest for one, and a veil would dull the map.
pub(super) fn veils_unclaimed_land(features: &Features) -> bool {
    let held: usize = features.nations.iter().map(|nation| nation.area.tiles()).sum();
    10 * held > islands(features).map(Area::tiles).sum()
}

/// How unclaimed lowland looks.
pub(super) fn unclaimed_sample() -> Rgb {
    blend([176, 190, 148], VEIL.0, VEIL.1)
}

/// A nation's colour as printer's ink: the game's would glare, or be too pale to see on the relief.
pub(super) fn softened(color: Rgb) -> Rgb {
    const LIGHTEST: f32 = 132.0;
    let soft = blend(color, [176, 140, 124], 0.2);
    let [red, green, blue] = soft.map(f32::from);
    let lightness = 0.3 * red + 0.59 * green + 0.11 * blue;
    // Taking as much from each channel darkens it without making it grey.
    soft.map(|channel| channel.saturating_sub((lightness - LIGHTEST) as u8))
}

/// Colour that fades over `depth` pixels to each side of some lines.
pub(super) fn band(lines: Vec<Vec<Position>>, color: Rgb, depth: f32) -> [Shape; 2] {
    [(2.0, 0.24), (1.0, 0.42)].map(|(width, opacity)| Shape::Stroke {
        lines: lines.clone(),
        paint: (color, opacity),
        width: width * depth,
        dash: None,
    })
}
