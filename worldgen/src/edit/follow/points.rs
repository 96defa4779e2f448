//! Strategic points: those that the change undid go, and those that it made come.

use std::collections::HashMap;

use sov_savefmt::{Point, PointKind, Result, StrategicPoint, parallel};

use crate::Generator;
use crate::earthlike::field;
use crate::edit::map::Map;
use crate::edit::rules::Rules;
use crate::edit::site::Site;

/// How near two classic points of a kind can be before they stand for the same place.
const CLASSIC_SPACING: usize = 8;

/// The map's points, given the rules before and after a change.
pub(super) fn following(map: &Map, site: &Site, rules: [&Rules; 2]) -> Result<Vec<StrategicPoint>> {
    let (before, after) = parallel::join(|| rules[0].points(), || rules[1].points());
    let (before, after, world) = (before?, after?, &map.world);
    let spacing = match map.recipe.generator {
        Generator::Classic => CLASSIC_SPACING,
        Generator::Earthlike => {
            (map.recipe.landmarks.spacing as f32 * field::side(world.size())) as usize
        }
    };
    let (was_found, is_found) = (Nearby::of(&before, spacing), Nearby::of(&after, spacing));
    let stands = |point: &StrategicPoint| {
        let is_land = map.sea().is_land(world.elevation[point.position()]);
        match point.kind {
            PointKind::RiverCrossing => is_land && world.river_mask[point.position()] != 0,
            PointKind::Strait => !is_land,
            PointKind::MountainPass | PointKind::Peninsula => is_land,
        }
    };
    let stood = |point: &StrategicPoint| !was_found.has(point) || is_found.has(point);
    let mut points = world.points.clone();
    points.retain(|point| !site.reaches(point.position()) || stands(point) && stood(point));

    let (kept, same) = (Nearby::of(&points, spacing), Nearby::of(&before, 0));
    let is_new = |point: &StrategicPoint| {
        site.reaches(point.position()) && stands(point) && !same.has(point) && !kept.has(point)
    };
    for point in after.into_iter().filter(is_new) {
        // Generators list points kind by kind.
        let place = points.iter().rposition(|other| other.kind <= point.kind);
        points.insert(place.map_or(0, |place| place + 1), point);
    }
    Ok(points)
}

/// Points sorted into squares, to find those near a place quickly.
struct Nearby {
    squares: HashMap<(PointKind, usize, usize), Vec<Point>>,
    distance: usize,
}

impl Nearby {
    fn of(points: &[StrategicPoint], distance: usize) -> Self {
        let (mut squares, side) = (HashMap::<_, Vec<_>>::new(), distance + 1);
        for point in points {
            squares
                .entry((point.kind, point.x / side, point.y / side))
                .or_default()
                .push(point.position());
        }
        Self { squares, distance }
    }

    /// Whether one of the same kind lies within the distance.
    fn has(&self, point: &StrategicPoint) -> bool {
        let around =
            |at: usize| (at / (self.distance + 1)).saturating_sub(1)..=at / (self.distance + 1) + 1;
        let squares =
            around(point.x).flat_map(|x| around(point.y).map(move |y| (point.kind, x, y)));
        let mut near = squares.filter_map(|square| self.squares.get(&square)).flatten();
        near.any(|&at| at.squared_distance(point.position()) <= self.distance.pow(2))
    }
}
