use sov_savefmt::{Biome, Grid, Resource, Size};

use super::*;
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

#[test]
fn staged_measures_are_the_whole_worlds_and_lie_within_every_sketchs_bounds() {
    for number in 0..60 {
        // Gentle land makes the bounds tight.
        let gentler = *Stream::new(&number.into(), "scale").choose(&[1.0, 0.2, 0.05, 0.01]);
        let recipe = with_frequencies_times(gentler, odd_recipe(number));
        let seed = number.into();
        let (job, world) = (Job::new(&seed, &recipe), generate(&seed, &recipe, &|_| ()).unwrap());
        let all =
            |world: &lazy_world::LazyWorld| Measure::all().map(|it| world.measure(it)).collect();
        let values: Vec<f64> = lazy_world::of_world(&job, &world, all).unwrap();
        assert_eq!(lazy_world::of_seed(&job, all).unwrap(), values, "recipe {number}");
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
    let mut sizes = landmass::landmasses(&terrain);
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
    let unknown = read("dessert>0").unwrap_err();
    assert!(unknown.contains("largestLandmass") && unknown.contains("biome.desert"));
    assert!(read("grassland>0").unwrap_err().contains("did you mean `biome.grassland`"));
}
