//! Drifting plates, and what happens where they meet.

use sov_savefmt::{Point, Size, Vector};

use super::field::{GridRandom, bell, ramp};
use super::smooth_noise::{LANES, Lanes};
use crate::recipe::Plates;
use crate::support::rounding::between;

/// The plates under a map, whose area is 1 and whose centre is the origin.
pub(super) struct Lithosphere {
    plates: Vec<Plate>,
    range_width: f32,
    /// How far the crust of one plate blends into the next.
    blend: f32,
}

struct Plate {
    centre: Point<f32>,
    drift: Vector<f32>,
    /// 1 for continental crust, -1 for ocean floor.
    buoyancy: f32,
}

/// What the plates do at one place. Each part is about 1 at its strongest.
#[derive(Clone, Copy)]
pub(super) struct Strain {
    /// Positive on continental plates, negative on oceanic ones.
    pub buoyancy: f32,
    /// The crest of a range or an island arc.
    pub range: f32,
    /// The wide swell behind and around a range.
    pub swell: f32,
    /// Where the heavier plate dives.
    pub trench: f32,
    /// Where plates part: a rift on land, a ridge at sea.
    pub rift: f32,
}

impl Lithosphere {
    /// Scatters plates over a map of `extent` and a margin around it.
    pub fn new(settings: &Plates, extent: Size<f32>, random: GridRandom) -> Self {
        let spacing = 1.0 / (settings.count as f32).sqrt();
        let reach = |side: f32| (side / 2.0 / spacing) as i32 + 2;
        let (columns, rows) = (reach(extent.width), reach(extent.height));
        let shift = |axis: i32| random.fork(9).unit(axis, 0) - 0.5;
        let plate = |(column, row): (i32, i32)| {
            let draw = |number| random.fork(number).unit(column, row) * 2.0 - 1.0;
            let x = column as f32 + (row & 1) as f32 * 0.5 + draw(0) * 0.36 + shift(0);
            let y = row as f32 + draw(1) * 0.36 + shift(1);
            let drift = Vector::new(draw(2), draw(3));
            let speed = (drift.x * drift.x + drift.y * drift.y).sqrt().max(0.3);
            Plate {
                centre: Point::new(x * spacing, y * spacing),
                drift: Vector::new(drift.x / speed, drift.y / speed),
                buoyancy: (draw(4) * 3.0).clamp(-1.0, 1.0),
            }
        };
        let cells = (-rows..=rows).flat_map(|row| (-columns..=columns).map(move |x| (x, row)));
        let range_width = (settings.range_width as f32).min(spacing / 4.0);
        Self { plates: cells.map(plate).collect(), range_width, blend: spacing * 0.5 }
    }

    /// The strain at some places, where ranges have these shares of their usual width.
    #[inline(always)]
    pub fn strains(&self, at: &Lanes<Point<f32>>, widths: Lanes<f32>) -> Lanes<Strain> {
        let widths = widths.map(|share| self.range_width * share);
        let near = self.near(at, widths.map(|width| self.blend.max(width * 7.0)));
        let (mut buoyancy, mut weights) = ([0.0; LANES], [0.0; LANES]);
        let mut parts = [[0.0; LANES]; 4];
        for (rank, first) in near.iter().enumerate() {
            for lane in 0..LANES {
                let weight = bell(first.gaps[lane] / self.blend) * first.is_near[lane];
                buoyancy[lane] += weight * first.plate.buoyancy;
                weights[lane] += weight;
            }
            for second in &near[..rank] {
                add_boundary(first, second, &widths, &mut parts);
            }
        }
        std::array::from_fn(|lane| {
            let [range, swell, trench, rift] = [0, 1, 2, 3].map(|part| parts[part][lane]);
            Strain { buoyancy: buoyancy[lane] / weights[lane], range, swell, trench, rift }
        })
    }

    /// The plates whose centres are within reach of being the nearest to any of the places.
    #[inline(always)]
    fn near(&self, at: &Lanes<Point<f32>>, reaches: Lanes<f32>) -> Vec<Near<'_>> {
        let (xs, ys, mut nearest) = (at.map(|at| at.x), at.map(|at| at.y), [f32::MAX; LANES]);
        let distance = |plate: &Plate, lane: usize| {
            let (x, y) = (plate.centre.x - xs[lane], plate.centre.y - ys[lane]);
            (x * x + y * y).sqrt()
        };
        for plate in &self.plates {
            for (lane, nearest) in nearest.iter_mut().enumerate() {
                *nearest = between(0.0, *nearest, distance(plate, lane));
            }
        }
        let mut near = Vec::new();
        for plate in &self.plates {
            let (mut gaps, mut is_near, mut any) = ([0.0; LANES], [0.0; LANES], false);
            for lane in 0..LANES {
                let distance = distance(plate, lane);
                gaps[lane] = distance - nearest[lane];
                is_near[lane] = if distance < nearest[lane] + reaches[lane] { 1.0 } else { 0.0 };
                any |= is_near[lane] > 0.0;
            }
            if any {
                near.push(Near { plate, gaps, is_near });
            }
        }
        near
    }
}

/// A plate as some places see it.
struct Near<'a> {
    plate: &'a Plate,
    /// How much further its centre is than the nearest one.
    gaps: Lanes<f32>,
    /// 1 where it is near enough to count, else 0.
    is_near: Lanes<f32>,
}

/// Raises the range, swell, trench and rift of each place to what two plates make there.
#[inline(always)]
fn add_boundary(first: &Near, second: &Near, widths: &Lanes<f32>, parts: &mut [Lanes<f32>; 4]) {
    let (a, b) = (first.plate, second.plate);
    let (x, y) = (b.centre.x - a.centre.x, b.centre.y - a.centre.y);
    let approach = (a.drift.x - b.drift.x) * x + (a.drift.y - b.drift.y) * y;
    let approach = approach / (x * x + y * y).sqrt();
    // Plates that only slide past each other still crumple a little.
    let (collision, parting) = (ramp(-0.5, 1.0, approach), ramp(0.3, 1.2, -approach));
    let subduction = (a.buoyancy - b.buoyancy).abs() * 0.5;
    let side = if a.buoyancy >= b.buoyancy { 0.5 } else { -0.5 };
    let [range, swell, trench, rift] = parts;
    for lane in 0..LANES {
        // Both in range widths: toward the lighter plate, and past the boundary's end.
        let across = (second.gaps[lane] - first.gaps[lane]) * side / widths[lane];
        let beyond = between(0.0, first.gaps[lane], second.gaps[lane]) * 0.5 / widths[lane];
        let (crest, counts) =
            (across - 0.5 * subduction, first.is_near[lane] * second.is_near[lane]);
        let raise = |part: &mut f32, by: f32| *part = if by * counts > *part { by } else { *part };
        raise(&mut range[lane], collision * bell(crest) * bell(beyond));
        raise(&mut swell[lane], collision * bell((crest - 0.5) / 2.4) * bell(beyond / 2.4));
        raise(&mut trench[lane], collision * bell((crest + 1.3) / 0.5) * bell(beyond));
        raise(&mut rift[lane], parting * bell(across / 2.0) * bell(beyond / 2.0));
    }
}
