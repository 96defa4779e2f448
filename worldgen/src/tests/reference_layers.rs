//! Every layer against its plain formula, worked out tile by tile with no shortcut.

use sov_savefmt::{Biome, Point, Resource, Seed, Vector, World};

use super::odd_recipe;
use crate::simplex::{Fractal, Octaves};
use crate::{Recipe, generate};

/// A world, with what it was made from. Each check takes the earlier layers as right.
pub(super) struct Made {
    pub(super) seed: Seed,
    pub(super) recipe: Recipe,
    pub(super) world: World,
}

pub(super) const EDGES: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

impl Made {
    pub(super) fn tiles(&self) -> impl Iterator<Item = Point> {
        (0..self.world.size().tiles()).map(|index| self.world.size().point_at(index))
    }

    pub(super) fn height(&self, at: Point) -> f64 {
        self.world.elevation[at].into()
    }

    pub(super) fn is_land(&self, at: Point) -> bool {
        self.height(at) > self.world.sea_level
    }

    pub(super) fn rise(&self, at: Point) -> f64 {
        (self.height(at) - self.world.sea_level) / (1.0 - self.world.sea_level)
    }

    pub(super) fn step(&self, at: Point, (dx, dy): (isize, isize)) -> Option<Point> {
        self.world.size().step(at, Vector::new(dx, dy))
    }

    pub(super) fn square(&self, at: Point, radius: isize) -> impl Iterator<Item = Point> {
        let steps =
            (-radius..=radius).flat_map(move |dy| (-radius..=radius).map(move |dx| (dx, dy)));
        steps.filter_map(move |step| self.step(at, step))
    }

    pub(super) fn rivers_within(&self, at: Point, radius: isize) -> impl Iterator<Item = Point> {
        self.square(at, radius).filter(|&other| self.world.river_mask[other] == 1)
    }

    fn level(&self, label: &str, octaves: Octaves) -> impl Fn(Point) -> f64 + use<> {
        let noise = Fractal::new(&self.seed, label, octaves);
        move |at| noise.level(at.x as f64, at.y as f64)
    }

    fn check_elevation_and_sea(&self) {
        let (map, settings) = (&self.recipe.map, &self.recipe.elevation);
        let local = self.level("elevation", settings.noise());
        let continent = self.level("continent", settings.continent_noise());
        let ocean = self.level("ocean", settings.ocean_noise());
        for at in self.tiles() {
            let raw = local(at) * (1.0 - settings.continent_strength)
                + continent(at) * settings.continent_strength
                - ocean(at) * settings.ocean_strength;
            let (m, n) = (centred(at.x, map.width), centred(at.y, map.height));
            let falloff =
                if map.island_mode { (1.0 - (m * m + n * n).sqrt()).max(0.0) } else { 1.0 };
            let height = libm::pow(raw.clamp(0.0, 1.0), settings.redistribution_power) * falloff;
            assert_eq!(self.world.elevation[at], height as f32, "elevation at {at}");
        }
        let land = self.tiles().filter(|&at| self.height(at) > map.sea_level).count();
        let mut sea = map.sea_level;
        if (land as f64) < ((map.width * map.height) as f64 * map.min_land_ratio).floor() {
            let mut samples: Vec<f64> = self.tiles().step_by(4).map(|at| self.height(at)).collect();
            samples.sort_by(f64::total_cmp);
            let ranked = samples[(samples.len() as f64 * (1.0 - map.min_land_ratio)) as usize];
            sea = sea.min(ranked - 0.001).max(0.05);
        }
        assert_eq!(self.world.sea_level, sea);
    }

    /// By a flood from the water, one step at a time.
    fn inland(&self) -> Vec<f64> {
        let size = self.world.size();
        let mut steps: Vec<_> = self.tiles().map(|at| (!self.is_land(at)).then_some(0.0)).collect();
        let mut queue: std::collections::VecDeque<_> =
            self.tiles().filter(|&at| !self.is_land(at)).collect();
        while let Some(at) = queue.pop_front() {
            for next in EDGES.into_iter().filter_map(|step| self.step(at, step)) {
                if steps[size.index_of(next)].is_none() {
                    steps[size.index_of(next)] = steps[size.index_of(at)].map(|steps| steps + 1.0);
                    queue.push_back(next);
                }
            }
        }
        let largest = steps.iter().flatten().copied().fold(1.0, f64::max);
        steps.iter().map(|steps| narrowed(steps.unwrap_or(0.0) / largest)).collect()
    }

    fn check_climate(&self) {
        let Recipe { temperature: warm, humidity: wet, rivers, map, .. } = &self.recipe;
        let warmth = self.level("temperature", warm.noise());
        let moisture = self.level("humidity", wet.noise());
        for (at, inland) in self.tiles().zip(self.inland()) {
            let mut t = (1.0 - centred(at.y, map.height).abs()) * warm.latitude_strength
                + warmth(at) * (1.0 - warm.latitude_strength)
                - self.height(at) * warm.elevation_cooling;
            t = t.clamp(0.0, 1.0);
            if warm.continental_strength > 0.0 {
                t = (t + (t - 0.5) * warm.continental_strength * inland).clamp(0.0, 1.0);
            }
            assert_eq!(self.world.temperature[at], t as f32, "temperature at {at}");

            let base = moisture(at) * (1.0 - wet.coastal_influence)
                + (1.0 - inland) * wet.coastal_influence
                - self.height(at) * wet.elevation_drying;
            let (base, radius) = (narrowed(base.clamp(0.0, 1.0)), rivers.humidity_radius);
            let humidity = self
                .rivers_within(at, radius as isize)
                .map(|to| ((to.x.abs_diff(at.x).pow(2) + to.y.abs_diff(at.y).pow(2)) as f64).sqrt())
                .filter(|&distance| distance <= radius)
                .map(|distance| base + rivers.humidity_boost * (1.0 - distance / (radius + 0.01)))
                .fold(base, f64::max);
            assert_eq!(self.world.humidity[at], humidity.min(1.0) as f32, "humidity at {at}");
        }
    }

    fn check_rivers(&self) {
        let rivers = &self.recipe.rivers;
        let noise = |label, octaves| Fractal::new(&self.seed, label, octaves);
        let warps = ["river-warpX", "river-warpY"].map(|it| noise(it, Octaves::single(0.002)));
        let primary = noise("river-primary", rivers.primary_noise());
        let secondary = noise("river-secondary", rivers.secondary_noise());
        let is_marked = |at: Point| {
            let (x, y, rise) = (at.x as f64, at.y as f64, self.rise(at));
            let [dx, dy] = warps.each_ref().map(|warp| warp.signed(x, y) * rivers.warp_strength);
            let mut fade = (rise / rivers.shore_taper).min(1.0);
            if rise > rivers.mountain_cutoff {
                fade *= (1.0 - (rise - rivers.mountain_cutoff) / 0.15).max(0.0);
            }
            primary.signed(x + dx, y + dy).abs() < rivers.primary_threshold * fade
                || secondary.signed(x + dx, y + dy).abs() < rivers.secondary_threshold * fade
        };
        let marks: Vec<bool> = self.tiles().map(|at| self.is_land(at) && is_marked(at)).collect();
        let marked = |at| marks[self.world.size().index_of(at)];
        for at in self.tiles() {
            let around: Vec<Point> = EDGES.into_iter().filter_map(|it| self.step(at, it)).collect();
            let kept = around.len() < 4 || around.into_iter().filter(|&it| marked(it)).count() >= 2;
            assert_eq!(self.world.river_mask[at], u8::from(marked(at) && kept), "river at {at}");
        }
    }

    fn check_biomes(&self) {
        let (limits, sea) = (&self.recipe.biomes, self.world.sea_level);
        let variation = self.level("biome-variation", self.recipe.biome_noise.noise());
        for at in self.tiles() {
            let jitter = narrowed(variation(at)) - 0.5;
            let shifted = |value: f32, by: f64| (f64::from(value) + jitter * by).clamp(0.0, 1.0);
            let warmth = shifted(self.world.temperature[at], limits.temp_jitter);
            let moisture = shifted(self.world.humidity[at], limits.humidity_jitter);
            let biome = match self.height(at) {
                e if e < sea && e < sea * limits.deep_ocean_factor => Biome::DeepOcean,
                e if e < sea => Biome::Ocean,
                e if e < sea + limits.shore_band => Biome::Shore,
                e if e > limits.mountain_elevation => Biome::Mountain,
                e if e > limits.alpine_elevation && warmth < 0.45 => Biome::Alpine,
                e if e > limits.highland_elevation => Biome::Highland,
                e => lowland(warmth, moisture, e < sea + 0.05),
            };
            assert_eq!(self.world.biome_ids[at], biome as u8, "biome at {at}");
        }
    }

    fn check_resources(&self) {
        let (rules, world) = (&self.recipe.resources, &self.world);
        let ore = self.level("ore", Octaves::single(rules.ore_scale));
        let rich = self.level("res-density", Octaves::single(0.01));
        for at in self.tiles() {
            let (biome, ore) = (Biome::from_id(world.biome_ids[at]).unwrap(), ore(at));
            let high = matches!(biome, Biome::Mountain | Biome::Highland);
            let coastal =
                EDGES.iter().any(|&it| self.step(at, it).is_some_and(|it| !self.is_land(it)));
            let beyond = |rarity| (ore - rarity) / (1.0 - rarity);
            let harvest = (rich(at) * 180.0 + 40.0).round();
            let (kind, density) = match biome.resource() {
                _ if !self.is_land(at) => (Resource::None, 0.0),
                _ if high && self.rivers_within(at, 2).count() > 0 && ore > rules.gold_rarity => {
                    (Resource::Gold, beyond(rules.gold_rarity) * 180.0 + 50.0)
                }
                _ if (high || biome == Biome::Badlands) && ore > rules.iron_rarity => {
                    (Resource::Iron, beyond(rules.iron_rarity) * 200.0 + 40.0)
                }
                _ if coastal && biome != Biome::PolarDesert => {
                    (Resource::Fish, rich(at) * 150.0 + 60.0)
                }
                kind if kind == Resource::None || harvest < rules.min_density => {
                    (Resource::None, 0.0)
                }
                Resource::Fertile => {
                    (Resource::Fertile, harvest * (0.5 + f64::from(world.humidity[at]) * 0.5))
                }
                kind => (kind, harvest),
            };
            let found = (world.resource_type[at], world.resource_density[at]);
            assert_eq!(found, (kind as u8, density.round() as u8), "resource at {at}");
        }
    }
}

fn narrowed(value: f64) -> f64 {
    (value as f32).into()
}

fn centred(position: usize, side: usize) -> f64 {
    position as f64 / side as f64 * 2.0 - 1.0
}

/// By the biomes' ids, to stay apart from the generator's own table.
fn lowland(warmth: f64, moisture: f64, near_sea: bool) -> Biome {
    let (limits, ids): (&[f64], &[u8]) = match warmth {
        ..0.2 => (&[0.25, 0.55, 0.8], &[3, 5, 8, 5]),
        ..0.4 => (&[0.2, 0.45, 0.7], &[9, 8, 7, 16]),
        ..0.7 => {
            (&[0.18, 0.32, 0.5, 0.68, 0.82], &[10, 11, 12, 13, 14, if near_sea { 16 } else { 22 }])
        }
        _ => (&[0.18, 0.3, 0.45, 0.6, 0.78, 0.9], &[17, 18, 19, 15, 20, 21, 23]),
    };
    Biome::from_id(ids[limits.partition_point(|&limit| limit <= moisture)]).unwrap()
}

fn check_odd_worlds(numbers: std::ops::Range<u64>) {
    for number in numbers {
        println!("recipe {number}");
        let (seed, recipe) = (number.into(), odd_recipe(number));
        let made = Made { world: generate(&seed, &recipe, &|_| ()).unwrap(), seed, recipe };
        made.check_elevation_and_sea();
        made.check_rivers();
        made.check_climate();
        made.check_biomes();
        made.check_resources();
        made.check_points();
        made.check_capitals();
    }
}

#[test]
fn odd_worlds_follow_the_plain_formulas() {
    check_odd_worlds(0..60);
}

#[test]
#[ignore = "takes a minute"]
fn many_more_odd_worlds_follow_the_plain_formulas() {
    check_odd_worlds(60..2000);
}
