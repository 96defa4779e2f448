//! Strategic points and capitals against their plain definitions.

use std::collections::BTreeMap;

use sov_savefmt::{Biome, Point, PointKind, StrategicPoint};

use super::reference_layers::{EDGES, Made};
use crate::support::random::Stream;

type Scored = (Point, f64);

impl Made {
    /// The tiles `step` apart, each margin in from the edges across and down.
    fn lattice(&self, across: usize, down: usize, step: usize) -> impl Iterator<Item = Point> {
        let size = self.world.size();
        let line = move |margin, side: usize| (margin..side.saturating_sub(margin)).step_by(step);
        line(down, size.height)
            .flat_map(move |y| line(across, size.width).map(move |x| Point::new(x, y)))
    }

    fn samples(&self, at: Point, radius: usize, step: usize) -> impl Iterator<Item = Point> {
        let on_step = move |to: usize, from: usize| (to + radius - from).is_multiple_of(step);
        self.square(at, radius as isize)
            .filter(move |to| on_step(to.x, at.x) && on_step(to.y, at.y))
    }

    fn crossings(&self) -> impl Iterator<Item = Scored> {
        self.lattice(1, 1, 1).filter(|&at| self.world.river_mask[at] == 1).filter_map(|at| {
            let around = EDGES.map(|step| self.step(at, step).unwrap());
            let banks = |pair: &[Point]| pair.iter().all(|&it| self.is_land(it));
            let wet = |pair: &[Point]| {
                pair.iter().any(|&it| !self.is_land(it) || self.world.river_mask[it] == 1)
            };
            let (across, down) = around.split_at(2);
            (banks(across) && wet(down) || banks(down) && wet(across))
                .then(|| (at, 1.0 - self.rise(at)))
        })
    }

    fn passes(&self) -> impl Iterator<Item = Scored> {
        let (radius, biomes) = (self.recipe.strategic.mountain_pass_radius, &self.recipe.biomes);
        self.lattice(radius, radius, 2).filter(|&at| self.is_land(at)).filter_map(move |at| {
            let (height, top) = (self.height(at), biomes.mountain_elevation);
            let samples = self.samples(at, radius, 3).filter(|&other| other != at);
            let share = share(samples.map(|other| self.height(other) > height + 0.03));
            let qualifies =
                biomes.highland_elevation * 0.85 <= height && height < top && share >= 0.55;
            qualifies.then(|| (at, share * (height / top)))
        })
    }

    fn straits(&self) -> impl Iterator<Item = Scored> {
        let reach = self.recipe.strategic.strait_max_width;
        let down = self.lattice(1, reach, 2).map(|at| (at, (0, 1)));
        let sweeps = down.chain(self.lattice(reach, 1, 2).map(|at| (at, (1, 0))));
        sweeps.filter(|&(at, _)| !self.is_land(at)).filter_map(move |(at, (dx, dy))| {
            let to_land = |sign: isize| {
                let lands = |steps: &isize| self.step(at, (dx * steps * sign, dy * steps * sign));
                (1..=reach as isize).find(|steps| self.is_land(lands(steps).unwrap()))
            };
            let score = 1.0 - (to_land(-1)? + to_land(1)?) as f64 / (reach * 2) as f64;
            (score > 0.0).then_some((at, score))
        })
    }

    fn peninsulas(&self) -> impl Iterator<Item = Scored> {
        let radius = self.recipe.strategic.peninsula_radius;
        self.lattice(radius, radius, 3).filter(|&at| self.is_land(at)).filter_map(move |at| {
            let samples =
                self.samples(at, radius, 2).filter(|&to| squared(at, to) <= radius * radius);
            let score = share(samples.map(|other| !self.is_land(other)));
            let footing = self.square(at, 3).filter(|&it| it != at && self.is_land(it)).count();
            (score >= self.recipe.strategic.peninsula_min_ratio && footing >= 4)
                .then_some((at, score))
        })
    }

    pub(super) fn check_points(&self) {
        let radii = &self.recipe.strategic;
        let points = [
            best(PointKind::RiverCrossing, 3 * radii.river_crossing_radius, self.crossings(), 2.0),
            best(PointKind::MountainPass, 4 * radii.mountain_pass_radius, self.passes(), 0.0),
            best(PointKind::Strait, 4 * radii.strait_max_width, self.straits(), 2.0),
            best(PointKind::Peninsula, 5 * radii.peninsula_radius, self.peninsulas(), 0.0),
        ];
        assert_eq!(self.world.points, points.concat());
    }

    pub(super) fn check_capitals(&self) {
        let site = |at| {
            let appeal = Biome::from_id(self.world.biome_ids[at])?.appeal()?;
            Some((at, appeal + if self.rivers_within(at, 3).count() > 0 { 0.2 } else { 0.0 }))
        };
        let mut sites: Vec<Scored> =
            self.lattice(4, 4, 4).filter(|&at| self.is_land(at)).filter_map(site).collect();
        let mut spawn = Stream::new(&self.seed, "spawn");
        (1..sites.len()).rev().for_each(|index| sites.swap(index, spawn.pick(index + 1)));
        sites.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut capitals, wanted) = (Vec::new(), &self.recipe.nations);
        for (at, _) in sites {
            let far = |&other: &Point| squared(at, other) as f64 >= wanted.min_spacing.powi(2);
            if capitals.len() < wanted.count && capitals.iter().all(far) {
                capitals.push(at);
            }
        }
        let found = self.world.nations.iter().map(|it| self.world.size().point_at(it.capital));
        assert_eq!(found.collect::<Vec<_>>(), capitals);
    }
}

fn squared(a: Point, b: Point) -> usize {
    a.x.abs_diff(b.x).pow(2) + a.y.abs_diff(b.y).pow(2)
}

fn share(hits: impl Iterator<Item = bool>) -> f64 {
    let (hit, all) = hits.fold((0.0, 0.0), |(hit, all), it| (hit + f64::from(it), all + 1.0));
    hit / all
}

fn best(
    kind: PointKind,
    side: usize,
    offers: impl Iterator<Item = Scored>,
    least_value: f64,
) -> Vec<StrategicPoint> {
    let mut cells = BTreeMap::new();
    for (at, score) in offers {
        let holder = cells.entry((at.y / side, at.x / side)).or_insert((at, f32::NEG_INFINITY));
        if score > holder.1.into() {
            *holder = (at, score as f32);
        }
    }
    let value =
        |score| (f64::from(score) * (10.0 - least_value) + least_value).round().clamp(1.0, 10.0);
    let point =
        |(at, score): (Point, f32)| StrategicPoint { x: at.x, y: at.y, kind, value: value(score) };
    cells.into_values().map(point).collect()
}
