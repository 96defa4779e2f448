//! The small pictures that stand for resources and strategic points.

use sov_savefmt::{Point, PointKind, Resource, Rgb};

use super::color::{HALO, INK, resource_color};
use super::drawing::Shape;
use crate::features::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Symbol {
    Resource(Resource),
    Point(PointKind),
}

impl Symbol {
    pub(super) fn label(self) -> String {
        match self {
            Self::Resource(resource) => resource.key().into(),
            Self::Point(kind) => kind.key().replace('_', " "),
        }
    }

    fn color(self) -> Rgb {
        match self {
            Self::Resource(resource) => resource_color(resource),
            Self::Point(kind) => kind.color(),
        }
    }

    /// Corners within 10 of the centre. Each symbol has its own shape, so that none needs colour.
    #[rustfmt::skip]
    fn corners(self) -> &'static [(i8, i8)] {
        match self {
            // A fir, a block, an anvil, a star, a leaf, a fish and a pelt.
            Self::Resource(Resource::Timber) => &[(0, -11), (5, -3), (3, -3), (8, 6), (2, 6), (2, 10), (-2, 10), (-2, 6), (-8, 6), (-3, -3), (-5, -3)],
            Self::Resource(Resource::Stone) => &[(-9, 6), (-7, -3), (-1, -7), (6, -4), (9, 6)],
            Self::Resource(Resource::Iron) => &[(-11, -6), (9, -6), (9, -2), (3, 0), (3, 3), (7, 7), (-6, 7), (-2, 3), (-2, 0), (-6, -1)],
            Self::Resource(Resource::Gold) => &[(0, -12), (4, -4), (12, -3), (6, 3), (7, 11), (0, 7), (-7, 11), (-6, 3), (-12, -3), (-4, -4)],
            Self::Resource(Resource::Fertile) => &[(8, -9), (8, -1), (5, 5), (0, 7), (-5, 6), (-8, 10), (-9, 9), (-6, 5), (-7, 0), (-5, -5), (0, -8)],
            Self::Resource(Resource::Fish) => &[(-11, 0), (-7, -4), (-2, -5), (2, -4), (6, -1), (10, -5), (10, 5), (6, 1), (2, 4), (-2, 5), (-7, 4)],
            Self::Resource(_) => &[(0, -10), (3, -6), (9, -8), (5, -1), (5, 2), (9, 8), (2, 6), (0, 11), (-2, 6), (-9, 8), (-5, 2), (-5, -1), (-9, -8), (-3, -6)],
            Self::Point(PointKind::RiverCrossing) => &[(-6, -6), (6, -6), (6, 6), (-6, 6)],
            Self::Point(PointKind::MountainPass) => &[(-10, 6), (-5, -7), (0, 1), (5, -7), (10, 6)],
            Self::Point(PointKind::Strait) => &[(-8, -7), (0, -2), (8, -7), (8, 7), (0, 2), (-8, 7)],
            Self::Point(PointKind::Peninsula) => &[(0, -9), (7, 0), (0, 9), (-7, 0)],
        }
    }

    pub(super) fn shapes(self, at: Position, radius: f32) -> [Shape; 3] {
        let along = |at: f32, by: i8| at + f32::from(by) * radius / 10.0;
        let corners = self.corners().iter().chain(&self.corners()[..1]);
        let ring =
            Vec::from_iter(corners.map(|&(x, y)| Point::new(along(at.x, x), along(at.y, y))));
        let edge = |color, width: f32| Shape::stroke(vec![ring.clone()], color, width * radius);
        [edge(HALO, 0.46), edge(INK, 0.24), Shape::fill(ring.clone(), self.color())]
    }
}
