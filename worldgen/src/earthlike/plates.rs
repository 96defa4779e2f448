//! Drifting plates, and what happens where they meet.

use sov_savefmt::{Point, Size, Vector};

use super::field::{GridRandom, bell, ramp};
use crate::recipe::Plates;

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
#[derive(Default)]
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

    /// The strain at a place. `near` is scratch space.
    pub fn strain(&self, at: Point<f32>, width: f32, near: &mut Vec<(usize, f32)>) -> Strain {
        let width = self.range_width * width;
        self.find_near(at, self.blend.max(width * 7.0), near);
        let mut strain = Strain { buoyancy: self.buoyancy(near), ..Strain::default() };
        for (rank, &(first, first_gap)) in near.iter().enumerate() {
            for &(second, second_gap) in &near[..rank] {
                let (a, b) = (&self.plates[first], &self.plates[second]);
                // Both in range widths: toward the lighter plate, and past the boundary's end.
                let side = if a.buoyancy >= b.buoyancy { 0.5 } else { -0.5 };
                let across = (second_gap - first_gap) * side / width;
                let beyond = first_gap.min(second_gap) * 0.5 / width;
                strain.add_boundary(a, b, across, beyond);
            }
        }
        strain
    }

    /// Lists the plates whose centres are within `reach` of being the nearest, with that gap.
    fn find_near(&self, at: Point<f32>, reach: f32, near: &mut Vec<(usize, f32)>) {
        let distance = |plate: &Plate| {
            let (x, y) = (plate.centre.x - at.x, plate.centre.y - at.y);
            (x * x + y * y).sqrt()
        };
        near.clear();
        near.extend(self.plates.iter().map(distance).enumerate());
        let nearest = near.iter().map(|plate| plate.1).fold(f32::MAX, f32::min);
        near.retain(|plate| plate.1 < nearest + reach);
        near.iter_mut().for_each(|plate| plate.1 -= nearest);
    }

    fn buoyancy(&self, near: &[(usize, f32)]) -> f32 {
        let (mut sum, mut weights) = (0.0, 0.0);
        for &(plate, gap) in near {
            let weight = bell(gap / self.blend);
            sum += weight * self.plates[plate].buoyancy;
            weights += weight;
        }
        sum / weights
    }
}

impl Strain {
    fn add_boundary(&mut self, a: &Plate, b: &Plate, across: f32, beyond: f32) {
        let (x, y) = (b.centre.x - a.centre.x, b.centre.y - a.centre.y);
        let approach = (a.drift.x - b.drift.x) * x + (a.drift.y - b.drift.y) * y;
        let approach = approach / (x * x + y * y).sqrt();
        // Plates that only slide past each other still crumple a little.
        let collision = ramp(-0.5, 1.0, approach);
        let subduction = (a.buoyancy - b.buoyancy).abs() * 0.5;
        let crest = across - 0.5 * subduction;
        let raise = |part: &mut f32, by: f32| *part = part.max(by);
        raise(&mut self.range, collision * bell(crest) * bell(beyond));
        raise(&mut self.swell, collision * bell((crest - 0.5) / 2.4) * bell(beyond / 2.4));
        raise(&mut self.trench, collision * bell((crest + 1.3) / 0.5) * bell(beyond));
        raise(&mut self.rift, ramp(0.3, 1.2, -approach) * bell(across / 2.0) * bell(beyond / 2.0));
    }
}
