//! How each kind of name is set, after the custom of atlases: water in italics, areas in spaced
//! capitals.

use std::cmp::Reverse;

use serde::Serialize;
use sov_savefmt::PlaceKind;

use crate::features::{Place, Shape};

/// A typeface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Face {
    /// Upright, with serifs.
    Regular,
    /// Heavy, with serifs.
    Bold,
    /// Slanted, with serifs.
    Italic,
    /// Without serifs, for ranges, legends and figures.
    Sans,
}

pub(super) struct Style {
    pub face: Face,
    pub is_in_capitals: bool,
    /// The least and the greatest size, as multiples of the ordinary one.
    pub sizes: [f32; 2],
    /// The space between letters where there is room, as a share of the size.
    pub tracking: f32,
    /// How much a slanting label is avoided.
    pub levelness: f32,
    /// How far inside their area the middles of the letters stay, as a share of the size.
    pub margin: f32,
}

const PLAIN: Style = Style {
    face: Face::Regular,
    is_in_capitals: false,
    sizes: [0.92; 2],
    tracking: 0.0,
    levelness: 1.2,
    margin: 0.55,
};

pub(super) const NATION: Style =
    Style { face: Face::Bold, is_in_capitals: true, sizes: [0.9, 1.9], tracking: 0.2, ..PLAIN };

pub(super) fn of(kind: PlaceKind) -> &'static Style {
    match kind {
        PlaceKind::Sea => &Style {
            face: Face::Italic,
            sizes: [0.85, 2.3],
            tracking: 0.22,
            levelness: 2.0,
            margin: 0.9,
            ..PLAIN
        },
        PlaceKind::Lake => {
            &Style { face: Face::Italic, sizes: [0.8, 1.3], tracking: 0.06, ..PLAIN }
        }
        PlaceKind::River => {
            &Style { face: Face::Italic, sizes: [0.82; 2], tracking: 0.05, ..PLAIN }
        }
        PlaceKind::Island => &Style { sizes: [0.82, 2.4], tracking: 0.24, ..PLAIN },
        PlaceKind::Range => &Style {
            // Thin strokes would be lost in the shading of its slopes.
            face: Face::Sans,
            is_in_capitals: true,
            sizes: [0.74, 1.05],
            tracking: 0.16,
            levelness: 0.25,
            // A range has no sharp edge.
            margin: 0.0,
        },
        PlaceKind::Point => &Style { sizes: [0.8; 2], ..PLAIN },
        _ => &PLAIN,
    }
}

/// Sorts authors' names first, then by kind, then the largest first.
pub(super) fn precedence(place: &Place) -> impl Ord + use<> {
    use PlaceKind::*;
    let kind = [Point, Sea, Lake, Range, Island, River].iter().position(|&it| it == place.kind);
    let extent = match &place.shape {
        Shape::Area(area) => area.tiles(),
        Shape::Course(course) => course.widths.iter().sum::<f32>() as usize,
        _ => 0,
    };
    (!place.is_named_by_author, kind, Reverse(extent))
}
