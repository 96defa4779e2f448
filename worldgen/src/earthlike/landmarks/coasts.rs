//! Straits and peninsulas.

use sov_savefmt::{Point, Vector};

use super::{COMPASS, MapReader, Site, ring};

/// The widest strait, in [`MapReader::unit`]s.
const WIDEST_STRAIT: f32 = 44.0;
/// How far around a peninsula the sea is looked for, in [`MapReader::unit`]s.
const PENINSULA_REACH: f32 = 42.0;

/// The middles of narrows that have real land on both sides and open water at both ends.
pub(super) fn straits(map: MapReader) -> Vec<Site> {
    let (size, near) = (map.ground.elevation.size(), map.tiles(2.0) as isize);
    let sides = [(near, 0), (0, near), (-near, 0), (0, -near)].map(|(x, y)| Vector::new(x, y));
    map.scan(2.0, |at| {
        let has_land =
            |&side: &Vector| size.step(at, side).is_some_and(|to| map.ground.is_land(to));
        if map.ground.is_land(at) || !sides.iter().any(has_land) {
            return None;
        }
        let is_shore = |heading| {
            map.toward(at, heading, map.tiles(2.0)).is_some_and(|to| map.ground.is_land(to))
        };
        let across =
            (0..COMPASS.len()).filter(|&heading| is_shore(heading + 8)).filter_map(|heading| {
                Some((heading, map.to_coast(at, heading, map.tiles(WIDEST_STRAIT))?))
            });
        let (heading, width) = across.min_by(|a, b| a.1.total_cmp(&b.1))?;
        strait(map, map.toward(at, heading, (width - 1.0) / 2.0)?, heading, width)
    })
}

fn strait(map: MapReader, at: Point, across: usize, width: f32) -> Option<Site> {
    let open = map.tiles(30.0) + width;
    let is_open = |end: usize| (end - 2..=end + 2).any(|way| map.to_coast(at, way, open).is_none());
    if map.ground.is_land(at) || !is_open(across + 4) || !is_open(across + 12) {
        return None;
    }
    // A gap between two islets is no strait, so both shores need land behind them.
    let solid = map.tiles(40.0);
    let depth_of_land = |heading: usize| {
        let shore = map.toward(at, heading, width / 2.0 + map.tiles(3.0));
        let shore = shore.filter(|&shore| map.ground.is_land(shore))?;
        Some(map.to_coast(shore, heading, solid).unwrap_or(solid) / solid)
    };
    let land = depth_of_land(across)?.min(depth_of_land(across + 8)?);
    let narrowness = 1.0 - width / map.tiles(WIDEST_STRAIT);
    (land >= 0.15).then_some(Site { at, merit: land * (0.4 + 0.6 * narrowness) })
}

/// Land with the sea on most sides, and a way back to the mainland.
pub(super) fn peninsulas(map: MapReader) -> Vec<Site> {
    let reach = map.tiles(PENINSULA_REACH);
    let around = ring(reach);
    map.scan(5.0, |at| {
        if !map.ground.is_land(at) {
            return None;
        }
        let headings = 0..COMPASS.len();
        let is_sea = |&&by: &&Vector| map.step(at, by).is_some_and(|to| !map.ground.is_land(to));
        let at_sea = around.iter().filter(is_sea).count();
        let is_neck = |heading| map.to_coast(at, heading, reach * 1.3).is_none();
        if at_sea < 10 || !headings.clone().any(is_neck) {
            return None;
        }
        // Among equals, the middle of the peninsula is better than its beach.
        let shores = headings.filter_map(|heading| map.to_coast(at, heading, reach));
        let room = shores.fold(reach, f32::min) / reach;
        Some(Site { at, merit: (at_sea - 9) as f32 / 8.0 + room })
    })
}
