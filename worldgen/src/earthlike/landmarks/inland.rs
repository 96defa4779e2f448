//! River crossings and mountain passes.

use sov_savefmt::{Point, Vector};

use super::{MapReader, Site, ring};
use crate::earthlike::field;
use crate::job::mask::Mask;

/// How far around a crossing its banks are looked at, in tiles.
const BANKS: isize = 5;

/// Places where a river runs on between dry banks: the wider the better, and best at a confluence,
/// which commands three banks.
pub(super) fn crossings(map: MapReader, rivers: &Mask) -> Vec<Site> {
    let side = |turn: fn(isize) -> Vector| (-BANKS..BANKS).map(turn);
    let ring: Vec<Vector> = side(|along| Vector::new(along, -BANKS))
        .chain(side(|along| Vector::new(BANKS, along)))
        .chain(side(|along| Vector::new(-along, BANKS)))
        .chain(side(|along| Vector::new(-BANKS, -along)))
        .collect();
    field::collect_rows(map.ground.elevation.size(), |y, sites| {
        let across = rivers.spans(y).filter(|span| span.len() <= BANKS as usize + 1);
        let middles = across.map(|span| Point::new(span.start.midpoint(span.end), y));
        sites.extend(middles.filter_map(|at| crossing(map, rivers, &ring, at)));
    })
}

fn crossing(map: MapReader, rivers: &Mask, ring: &[Vector], at: Point) -> Option<Site> {
    let ground = map.ground;
    let size = ground.elevation.size();
    let (mut wet, mut in_lake) = (0u64, false);
    for &by in ring {
        let bank = size.step(at, by).filter(|&bank| ground.is_land(bank))?;
        let is_river = rivers.has(bank.x, bank.y);
        wet = wet << 1 | u64::from(is_river);
        in_lake |= is_river && ground.elevation[bank] == ground.elevation[at];
    }
    let before = wet >> 1 | (wet & 1) << (ring.len() - 1);
    let arms = (wet & !before).count_ones();
    if arms < 2 || in_lake || wet.count_ones() > 14 {
        return None;
    }
    let water = rivers.count_within(at, 3) as f32 / 36.0;
    let confluence = if arms > 2 { 0.12 } else { 0.0 };
    Some(Site { at, merit: (water + confluence - 0.1) * (1.0 - ground.rise(at)) })
}

/// Saddles in high ground: the land climbs on two sides and falls on the other two, near and far.
pub(super) fn passes(map: MapReader, rivers: &Mask) -> Vec<Site> {
    let (near, far) = (ring(map.tiles(3.0)), ring(map.tiles(8.0) + 2.0));
    map.scan(2.0, |at| {
        let rise = map.ground.rise(at);
        if rise < 0.3 || rivers.has(at.x, at.y) || saddle(map, at, &near) <= 0.0 {
            return None;
        }
        let depth = saddle(map, at, &far);
        (depth > 0.008).then_some(Site { at, merit: 0.7 * depth / (depth + 0.03) + 0.5 * rise })
    })
}

/// The least of the two climbs and two falls to a `ring` of tiles, along the axes that make it greatest.
fn saddle(map: MapReader, at: Point, ring: &[Vector; 16]) -> f32 {
    let climb = |by| map.step(at, by).map_or(0.0, |to| map.ground.rise(to) - map.ground.rise(at));
    let climbs = ring.map(climb);
    let along = |crest: usize| {
        let toward = |turn: usize| climbs[(crest + turn) % 16];
        toward(0).min(toward(8)).min(-toward(4)).min(-toward(12))
    };
    (0..8).map(along).fold(f32::MIN, f32::max)
}
