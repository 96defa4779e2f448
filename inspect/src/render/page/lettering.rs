//! Labels in their colours, and the marks of capitals.

use sov_savefmt::{PlaceKind, Rgb};

use super::Painter;
use crate::features::labels::{Label, Space, Subject, place_in};
use crate::features::line::centre_of;
use crate::features::{Features, Place, Position};
use crate::render::View;
use crate::render::color::{HALO, INK, WHITE};
use crate::render::drawing::{Align, Shape, Text, circle};

/// The group that a label goes into, and its colour.
fn style_of(kind: Option<PlaceKind>) -> (&'static str, Rgb) {
    match kind {
        None => ("nation-names", [58, 30, 52]),
        Some(PlaceKind::Sea) => ("sea-names", [30, 78, 132]),
        Some(PlaceKind::Lake) => ("lake-names", [16, 66, 126]),
        Some(PlaceKind::River) => ("river-names", [16, 66, 126]),
        Some(PlaceKind::Range) => ("range-names", [56, 26, 6]),
        Some(PlaceKind::Island) => ("island-names", [62, 58, 52]),
        Some(PlaceKind::Capital) => ("capital-names", INK),
        Some(_) => ("point-names", INK),
    }
}

/// A ring with a dot in it.
pub(super) fn capital_mark(at: Position, radius: f32, color: Rgb) -> [Shape; 3] {
    let edge = (0.24 * radius).min(1.6);
    let disc = |radius, color| Shape::fill(circle(at, radius), color);
    [disc(radius, INK), disc(radius - edge, color), disc(0.36 * radius, INK)]
}

impl Painter<'_> {
    /// The mark of each capital in sight, with its pixel.
    pub(super) fn capitals(&self, features: &Features) -> Vec<(Position, [Shape; 3])> {
        let viewport = &self.viewport;
        let capitals = features.nations.iter().filter_map(|nation| {
            let at = nation.capital.filter(|&at| viewport.region.contains(at))?;
            let color = if viewport.is_small(&nation.area) { nation.color } else { WHITE };
            let at = viewport.pixel_of(centre_of(at));
            Some((at, capital_mark(at, viewport.capital_radius(nation), color)))
        });
        capitals.collect()
    }

    pub(super) fn lettering(&self, features: &Features, space: &mut Space) -> Vec<Shape> {
        let (viewport, capitals) = (&self.viewport, self.capitals(features).into_iter());
        // The political view does not show the lie of the land.
        let is_wanted = |place: &Place| {
            let is_physical =
                matches!(place.kind, PlaceKind::Range | PlaceKind::Lake | PlaceKind::River);
            self.view != View::Political || !is_physical || place.is_named_by_author
        };
        let labels = place_in(space, features, viewport, self.measure, is_wanted);
        let kind_of = |label: &Label| match label.subject {
            Subject::Nation(_) => None,
            Subject::Place(index) => Some(features.places[index].kind),
        };
        let groups = PlaceKind::ALL.map(Some).into_iter().chain([None]).map(|kind| {
            let labels = labels.iter().filter(|label| kind_of(label) == kind);
            Shape::group(style_of(kind).0, labels.flat_map(|it| self.texts(it, kind)).collect())
        });
        vec![
            Shape::group("capitals", capitals.flat_map(|it| it.1).collect()),
            Shape::group("labels", groups.collect()),
        ]
    }

    pub(super) fn texts(&self, label: &Label, kind: Option<PlaceKind>) -> Vec<Shape> {
        let ink = style_of(kind).1;
        let (ink, halo) = match (self.view, kind) {
            // The sea is plain and pale in these.
            (View::Atlas | View::Political | View::Resource, Some(PlaceKind::Sea)) => (ink, None),
            // In these it is plain and dark.
            (
                View::Elevation | View::Biome | View::Strategic | View::BiomeIds,
                Some(PlaceKind::Sea),
            ) => ([176, 204, 230], None),
            // Borders often follow a range, and run through its name.
            (_, Some(PlaceKind::Range)) => (ink, Some((HALO, 0.92))),
            (View::Atlas | View::Political, _) => (ink, Some((HALO, 0.8))),
            _ => (ink, Some((HALO, 0.95))),
        };
        let lines = label.lines.iter().map(|line| {
            let text = Text::new(&line.text, line.baseline[0], label.face, label.size, ink);
            let baseline = line.baseline.clone();
            Shape::Text(Text {
                baseline,
                spacing: label.spacing,
                halo,
                align: Align::Middle,
                ..text
            })
        });
        lines.collect()
    }
}
