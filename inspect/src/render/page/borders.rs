//! Nations: a band of colour inside each border, and a line on it.

use sov_savefmt::{Rgb, parallel};

use super::Sheet;
use super::curves::Curves;
use crate::features::line::thinned;
use crate::features::{Features, Position};
use crate::render::View;
use crate::render::color::{WHITE, blend};
use crate::render::drawing::Shape;

pub(super) const BORDER_INK: Rgb = [70, 40, 62];

impl Sheet<'_> {
    /// The bands, and the lines.
    pub(super) fn borders(&self, curves: &Curves, features: &Features) -> (Shape, Shape) {
        let (mut bands, mut lines) = (Vec::new(), Vec::new());
        let outlines = parallel::map(&features.nations, |nation| {
            curves.outline([&nation.area], 0.22 * self.unit())
        });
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
            let (depth, wash) = if self.view == View::Atlas { (0.7, 0.07) } else { (0.25, 0.0) };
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

/// A nation's colour as printer's ink, since the game's would glare.
pub(super) fn softened(color: Rgb) -> Rgb {
    blend(color, [176, 140, 124], 0.3)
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
