use sov_savefmt::{Biome, Grid, Point, PointKind, Resource, Size, UNCLAIMED, World};

use super::*;
use crate::job::mask::Mask;
use crate::job::patches::Patches;
use crate::stages::Terrain;
use crate::support::random::Stream;
use crate::tests::odd_recipe;
use crate::{Census, generate};

/// The game's worlds at an eighth of their size.
fn miniature() -> Recipe {
    with_frequencies_times(8.0, Recipe::classic(Size::new(250, 251)))
}

fn with_frequencies_times(factor: f64, mut recipe: Recipe) -> Recipe {
    recipe.elevation.scale *= factor;
    recipe.elevation.continent_scale *= factor;
    recipe.elevation.ocean_scale *= factor;
    recipe
}

fn tests(typed: &[&str]) -> Vec<Test> {
    typed.iter().map(|test| test.parse().unwrap()).collect()
}

fn search(recipe: &Recipe, tests: &[Test], seeds: Range<i64>) -> (Vec<Hit>, Vec<Miss>) {
    let mut hits = Vec::new();
    let misses = Search::new(recipe, tests).unwrap().run(seeds, &mut |event| {
        if let Event::Hit(hit) = event {
            hits.push(hit);
        }
        ControlFlow::Continue(())
    });
    (hits, misses.unwrap())
}

/// The land, the grassland and the timber of each seed's whole world.
fn in_full(recipe: &Recipe, seeds: Range<i64>) -> Vec<[f64; 3]> {
    let tiles = recipe.size().tiles() as f64;
    let measures = |seed: i64| {
        let world = generate(&seed_of(seed), recipe, &|_| ()).unwrap();
        let count =
            |grid: &Grid<u8>, id| grid.tiles().iter().filter(|&&it| it == id).count() as f64;
        let grassland = count(&world.biome_ids, Biome::Grassland as u8);
        let timber = count(&world.resource_type, Resource::Timber as u8);
        [Census::of(&world).land as f64 / tiles, grassland / tiles, timber]
    };
    seeds.map(measures).collect()
}

fn check_against_whole_worlds(recipe: &Recipe, seeds: i64) {
    let worlds = in_full(recipe, 0..seeds);
    let timber = format!("resource.timber>{}", recipe.size().tiles() / 12);
    let all = tests(&["land>=0.5", "biome.grassland>0.04", &timber]);
    for chosen in [0..1, 1..2, 2..3, 0..3] {
        let tests = &all[chosen.clone()];
        let hits =
            (0..).zip(&worlds).map(|(seed, it)| Hit { seed, values: it[chosen.clone()].to_vec() });
        let passes = |hit: &Hit| tests.iter().zip(&hit.values).all(|(test, &it)| test.holds(it));
        let expected: Vec<Hit> = hits.filter(passes).collect();
        assert!(!expected.is_empty() && expected.len() < worlds.len());
        assert_eq!(search(recipe, tests, 0..seeds).0, expected);
    }
}

#[test]
fn hits_are_those_of_whole_worlds() {
    check_against_whole_worlds(&miniature(), 40);
}

#[test]
#[ignore = "takes minutes; run it with --release"]
fn hits_are_those_of_500_full_size_worlds() {
    check_against_whole_worlds(&Recipe::default(), 500);
}

/// The parts of a finished world, for the staged ones to be checked against.
struct Whole<'a> {
    job: &'a Job<'a>,
    world: &'a World,
    land: Mask,
    rivers: Mask,
}

impl Whole<'_> {
    fn measure<R>(job: &Job, world: &World, ask: impl FnOnce(&lazy_world::LazyWorld) -> R) -> R {
        let land = Terrain::new(job, &world.elevation, world.sea_level).unwrap().land;
        let rivers = Mask::of(job, &world.river_mask, |river| river != 0).unwrap();
        ask(&lazy_world::LazyWorld::new(job, &Whole { job, world, land, rivers }))
    }
}

impl parts::Parts for Whole<'_> {
    fn sea_level(&self) -> f64 {
        self.world.sea_level
    }
    fn land(&self) -> Result<&Mask> {
        Ok(&self.land)
    }
    fn elevation(&self) -> Result<&Grid<f32>> {
        Ok(&self.world.elevation)
    }
    fn rivers(&self) -> Result<&Mask> {
        Ok(&self.rivers)
    }
    fn biome(&self, biome: Biome) -> Result<Mask> {
        Mask::of(self.job, &self.world.biome_ids, move |id| id == biome as u8)
    }
    fn points(&self, kind: PointKind) -> Result<Vec<Point>> {
        Ok(parts::positions(&self.world.points, kind))
    }
    fn resources(&self) -> Result<&Grid<u8>> {
        Ok(&self.world.resource_type)
    }
    fn nations(&self) -> Result<(usize, &Grid<u8>)> {
        Ok((self.world.nations.len(), &self.world.ownership))
    }
}

fn all_measures(world: &lazy_world::LazyWorld) -> Result<Vec<f64>> {
    let distances =
        ["distance(shore,timber)", "distance(strait,grassland)"].map(|it| it.parse().unwrap());
    Measure::all().chain(distances).map(|it| world.measure(it)).collect()
}

#[test]
fn staged_earthlike_measures_are_the_whole_worlds_in_any_order() {
    for (preset, balance) in [("earthlike", 0.0), ("archipelago", 1.0)] {
        let mut recipe = Recipe::preset(preset).unwrap().with_size(Size::new(260, 180));
        recipe.territory.balance = balance;
        let seed = 3.into();
        let (job, world) = (Job::new(&seed, &recipe), generate(&seed, &recipe, &|_| ()).unwrap());
        let values = Whole::measure(&job, &world, all_measures).unwrap();
        assert_eq!(lazy_world::of_seed(&job, all_measures).unwrap(), values, "{preset}");
        let resources_first = |world: &lazy_world::LazyWorld| {
            world.measure(Measure::Resource(Resource::Iron)).and_then(|_| all_measures(world))
        };
        assert_eq!(lazy_world::of_seed(&job, resources_first).unwrap(), values, "{preset}");
    }
}

#[test]
fn the_measures_of_a_brief_count_what_was_drawn() {
    let (seed, recipe) = (0.into(), Recipe::classic(Size::new(100, 100)));
    let mut world = generate(&seed, &recipe, &|_| ()).unwrap();
    fn paint<T: Copy>(grid: &mut Grid<T>, [x, y, width, height]: [usize; 4], value: T) {
        (y..y + height).for_each(|y| grid.row_mut(y)[x..x + width].fill(value));
    }
    let all = [0, 0, 100, 100];
    // A continent with a sea, a pond and a bay in it; then two islands.
    for (area, height) in [
        (all, 0.0),
        ([0, 0, 60, 60], 0.9),
        ([5, 5, 5, 2], 0.0),
        ([20, 5, 3, 3], 0.0),
        ([0, 30, 9, 9], 0.0),
        ([70, 70, 9, 9], 0.9),
        ([90, 90, 1, 1], 0.9),
    ] {
        paint(&mut world.elevation, area, height);
    }
    for (area, river) in [(all, 0), ([40, 40, 3, 3], 1), ([50, 50, 2, 2], 1)] {
        paint(&mut world.river_mask, area, river);
    }
    world.nations = (0..2)
        .map(|_| crate::next_nation(&seed, &recipe.names, recipe.size(), &[], Point::new(0, 0)))
        .collect();
    for (area, owner) in [(all, UNCLAIMED), ([30, 0, 10, 10], 0), ([40, 0, 4, 10], 1)] {
        paint(&mut world.ownership, area, owner);
    }
    for (area, kind) in
        [(all, Resource::None), ([41, 0, 9, 1], Resource::Gold), ([36, 4, 3, 1], Resource::Iron)]
    {
        paint(&mut world.resource_type, area, kind as u8);
    }
    for (measure, value) in [
        ("inlandSeas", 1.0),
        ("islands", 2.0),
        ("lakes", 1.0),
        ("nationAreaRatio", 2.5),
        ("nationsWith.gold", 1.0),
        ("nationsWith.fur", 0.0),
        ("distance( gold, resource.iron )", 5.0),
        ("distance(gold,fur)", f64::INFINITY),
    ] {
        let found =
            Whole::measure(&Job::new(&seed, &recipe), &world, |it| it.measure(measure.parse()?));
        assert_eq!(found.unwrap(), value, "{measure}");
    }
}

#[test]
fn a_distance_to_what_is_not_there_passes_no_test() {
    let mut recipe = miniature();
    recipe.resources.gold_rarity = 1.0;
    for test in ["distance(gold,ocean)>5", "distance(gold,ocean)<5", "distance(gold,ocean)!=5"] {
        let (hits, misses) = search(&recipe, &tests(&[test]), 0..2);
        assert!(hits.is_empty() && misses[0].value == f64::INFINITY, "{test}");
    }
    assert_eq!(search(&recipe, &tests(&["distance(ocean,shore)>0.5"]), 0..2).0.len(), 2);
}

#[test]
fn staged_measures_are_the_whole_worlds_and_lie_within_every_sketchs_bounds() {
    for number in 0..60 {
        // Gentle land makes the bounds tight.
        let gentler = *Stream::new(&number.into(), "scale").choose(&[1.0, 0.2, 0.05, 0.01]);
        let recipe = with_frequencies_times(gentler, odd_recipe(number));
        let seed = number.into();
        let (job, world) = (Job::new(&seed, &recipe), generate(&seed, &recipe, &|_| ()).unwrap());
        let values = Whole::measure(&job, &world, all_measures).unwrap();
        assert_eq!(lazy_world::of_seed(&job, all_measures).unwrap(), values, "recipe {number}");
        let prefilter = Prefilter::new(&recipe);
        for bounds in prefilter.bounds(&job) {
            for (measure, &value) in Measure::all().zip(&values) {
                let span = bounds.of(measure);
                assert_eq!(span.nearest(value), value, "recipe {number}: {measure} in {span:?}");
            }
        }
        if let Verdict::Measured(found) =
            prefilter.verdict(&job, &tests(&["land>=0", "seaLevel>=0"]))
        {
            assert_eq!(found, values[..2], "recipe {number}");
        }
    }
}

#[test]
fn sketches_alone_turn_most_seeds_away() {
    let (recipe, tests) = (Recipe::default(), tests(&["land>=0.8"]));
    let prefilter = Prefilter::new(&recipe);
    let fails = |seed: &i64| {
        matches!(prefilter.verdict(&Job::new(&seed_of(*seed), &recipe), &tests), Verdict::Fails(_))
    };
    assert!((0..100).filter(fails).count() >= 95);
}

#[test]
fn with_no_hit_the_nearest_seed_is_named_for_each_test() {
    let (recipe, tests) = (miniature(), tests(&["biome.grassland>0.9", "land>=0.99"]));
    let worlds = in_full(&recipe, 0..30);
    let (seed, most) = (0..).zip(&worlds).max_by(|a, b| a.1[0].total_cmp(&b.1[0])).unwrap();
    let (hits, misses) = search(&recipe, &tests[1..], 0..30);
    assert_eq!((hits, misses), (vec![], vec![Miss { test: tests[1], seed, value: most[0] }]));
    let misses = search(&recipe, &tests, 0..30).1;
    assert_eq!(misses[0].value, worlds[misses[0].seed as usize][1]);
    assert_eq!(misses[1].value, worlds[misses[1].seed as usize][0]);
}

#[test]
fn a_seed_that_another_test_turns_away_can_still_be_the_nearest() {
    let (recipe, tests) = (miniature(), tests(&["land<0.2", "nations>12"]));
    let least = in_full(&recipe, 0..30).iter().map(|world| world[0]).fold(1.0, f64::min);
    assert_eq!(search(&recipe, &tests, 0..30).1[0].value, least);
}

#[test]
fn every_preset_can_be_searched() {
    for preset in crate::recipe::PRESETS {
        let recipe = Recipe::preset(preset.name).unwrap().with_size(Size::new(96, 64));
        let tests = tests(&["land>=0", "biome.grassland<=1", "resource.timber!=-1"]);
        let values = search(&recipe, &tests, 0..2).0.into_iter().map(|hit| hit.values);
        assert!(values.eq(in_full(&recipe, 0..2)), "{}", preset.name);
    }
}

#[test]
fn landmasses_join_through_edges_and_not_corners() {
    let map = "#.#.##.\
               #.#...#\
               ###.#..\
               ....##.";
    let heights = map.bytes().map(|tile| f32::from(tile == b'#')).collect();
    let (elevation, seed, recipe) =
        (Grid::from_vec(Size::new(7, 4), heights).unwrap(), 0.into(), miniature());
    let terrain = Terrain::new(&Job::new(&seed, &recipe), &elevation, 0.5).unwrap();
    let mut sizes = Vec::from_iter(Patches::of(&terrain.land).iter().map(|it| it.tiles));
    sizes.sort();
    assert_eq!(sizes, [1, 2, 3, 7]);
}

#[test]
fn tests_are_read_as_requirements_are() {
    let read =
        |typed: &str| typed.parse::<Test>().map(|it| it.to_string()).map_err(|it| it.to_string());
    assert_eq!(read(" points.strait === 3 ").unwrap(), "points.strait==3");
    assert_eq!(read("land<.5").unwrap(), "land<0.5");
    assert!(read("land=1").unwrap_err().contains("expected =="));
    assert!(read("land").unwrap_err().contains("land>=0.8"));
    assert_eq!(read("distance(biome.desert, strait) <= 9").unwrap(), "distance(desert,strait)<=9");
    assert!(read("distance(dessert,gold)<9").unwrap_err().contains("did you mean `desert`"));
    assert!(read("distance(gold)<9").unwrap_err().contains("two things"));
    let unknown = read("dessert>0").unwrap_err();
    assert!(unknown.contains("largestLandmass") && unknown.contains("biome.desert"));
    assert!(read("grassland>0").unwrap_err().contains("did you mean `biome.grassland`"));
}
