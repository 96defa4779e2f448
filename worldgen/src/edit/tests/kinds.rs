//! What each kind of edit makes.

use sov_savefmt::{Biome, Government, Layer, Resource, UNCLAIMED};

use super::*;
use crate::edit::area::{nearest, neighbours};
use crate::edit::{derive, distance};

const LARGE: Size = Size::new(600, 600);

/// The tile that is furthest from the coast and from the map's edges, on land or at sea.
fn remotest(world: &World, on_land: bool) -> Point {
    let size = world.size();
    let far = distance::to_nearest(size, |at| {
        is_land(world, at) != on_land || neighbours(size, at).count() < 4
    })
    .unwrap();
    tiles(world).max_by(|&a, &b| far[a].total_cmp(&far[b])).unwrap()
}

fn around(world: &World, centre: Point, radius: usize) -> Vec<Point> {
    tiles(world).filter(|&at| at.squared_distance(centre) <= radius * radius).collect()
}

fn circle(kind: &str, at: Point, radius: usize) -> Value {
    json!({ "do": kind, "at": [at.x, at.y], "radius": radius })
}

fn with(mut edit: Value, key: &str, value: impl Into<Value>) -> Value {
    edit[key] = value.into();
    edit
}

#[test]
fn an_island_is_ragged_and_has_a_shelf_hills_and_streams() {
    let save = generated("earthlike", 7, LARGE);
    let (before, at) = (world(&save), remotest(&world(&save), false));
    let after = world(&edited(&save, &[circle("land", at, 40)]));
    let island: Vec<Point> =
        tiles(&after).filter(|&at| is_land(&after, at) && !is_land(&before, at)).collect();
    assert!((3000..7500).contains(&island.len()), "{}", island.len());
    let offshore: Vec<Point> = island
        .iter()
        .flat_map(|&at| neighbours(LARGE, at))
        .filter(|&at| !is_land(&after, at))
        .collect();
    let radii = offshore.iter().map(|&tile| at.squared_distance(tile).isqrt());
    assert!(radii.clone().max().unwrap() > radii.min().unwrap() + 15);
    assert!(offshore.iter().all(|&at| after.biome_ids[at] == Biome::Ocean as u8));
    assert!(
        island.iter().any(|&at| after.elevation[at] > 0.5)
            && island.iter().any(|&at| after.river_mask[at] != 0)
    );
    assert!(island.iter().all(|&at| after.ownership[at] == UNCLAIMED));
    assert!(island.iter().any(|&at| after.resource_type[at] == Resource::Fish as u8));
}

#[test]
fn a_range_reaches_the_mountain_biome_and_dries_its_lee() {
    let mut recipe = Recipe::preset("pangaea").unwrap().with_size(LARGE);
    // Westerlies blow over the whole map.
    (recipe.climate.north_latitude, recipe.climate.south_latitude) = (50.0, 44.0);
    recipe.mountains.share = 0.0;
    let save = generate_save(&meta(2), &recipe, FormatVersion::V1, &|_| ()).unwrap();
    let (before, at) = (world(&save), remotest(&world(&save), true));
    let after = world(&edited(
        &save,
        &[json!({"do": "mountains", "path": [[at.x, at.y - 50], [at.x, at.y + 50]], "width": 20})],
    ));
    let mountains = around(&after, at, 60)
        .into_iter()
        .filter(|&at| after.biome_ids[at] == Biome::Mountain as u8);
    assert!(mountains.count() > 50);
    let gain = |x: usize| {
        around(&after, Point::new(x, at.y), 12)
            .iter()
            .map(|&at| after.humidity[at] - before.humidity[at])
            .sum::<f32>()
    };
    assert!(gain(at.x + 18) < 0.0 && gain(at.x - 14) > gain(at.x + 18));
    assert!(after.temperature[at] < before.temperature[at]);
}

#[test]
fn ground_that_a_range_leaves_alone_gets_the_weather_of_the_ground_beside_it() {
    let save = generated("pangaea", 2, LARGE);
    let (before, at) = (world(&save), remotest(&world(&save), true));
    let range =
        json!({"do": "mountains", "path": [[at.x, at.y - 50], [at.x, at.y + 50]], "width": 30});
    let after = world(&edited(&save, &[range]));
    let climb = |at: Point| (after.elevation[at] - before.elevation[at]).abs();
    let warming = |at: Point| after.temperature[at] - before.temperature[at];
    let unmoved = Vec::from_iter(around(&after, at, 70).into_iter().filter(|&at| {
        let beside = Point::new(at.x + 1, at.y);
        is_land(&after, at) && climb(at) == 0.0 && climb(beside) < 1e-3 && warming(beside) > 0.005
    }));
    assert!(unmoved.len() > 20, "{}", unmoved.len());
    // A tile that was already as sheltered as can be gains nothing.
    let warmed = unmoved.iter().filter(|&&at| warming(at) > 0.0).count();
    assert!(10 * warmed >= 9 * unmoved.len(), "{warmed} of {}", unmoved.len());
}

#[test]
fn a_drowned_capital_moves_and_the_outcome_says_so() {
    for preset in ["classic", "earthlike"] {
        // Version 1, so that the classic save lists no nations.
        let recipe = Recipe::preset(preset).unwrap().with_size(LARGE);
        let mut save = generate_save(&meta(42), &recipe, FormatVersion::V1, &|_| ()).unwrap();
        let before = crate::generate(&42.into(), &recipe, &|_| ()).unwrap();
        let at = LARGE.point_at(before.nations[0].capital);
        let outcome = apply(&mut save, &[circle("sea", at, 15)]).unwrap().remove(0);
        let (after, nations) = (world(&save), save.header.nations().unwrap().unwrap());
        assert!(
            around(&after, at, 4).iter().all(|&at| !is_land(&after, at)) && outcome.land_lost > 300
        );
        assert!(outcome.notes[0].contains(&format!("{} drowned", nations[0].name)), "{outcome:?}");
        assert_eq!((checks::layers_agree(&after), &nations[1..]), (Ok(()), &before.nations[1..]));
    }
}

#[test]
fn a_river_keeps_near_its_path_and_runs() {
    let save = generated("earthlike", 7, LARGE);
    let at = remotest(&world(&save), true);
    let path = [[at.x, at.y], [at.x - 30, at.y + 20], [at.x - 20, at.y + 50]];
    let after = world(&edited(&save, &[json!({"do": "river", "path": path, "width": 3})]));
    for [x, y] in path {
        assert!(
            around(&after, Point::new(x, y), 9)
                .iter()
                .filter(|&&at| after.river_mask[at] != 0)
                .count()
                > 12
        );
    }
    assert_eq!(checks::stranded_rivers(&after), []);
}

#[test]
fn a_picture_gives_its_own_heights() {
    let save = generated("earthlike", 7, LARGE);
    let at = remotest(&world(&save), false);
    let after = world(&edited(
        &save,
        &[json!({"do": "heights", "picture": "hill.png", "at": [at.x - 20, at.y - 20]})],
    ));
    assert!((after.elevation[at] - 0.9).abs() < 1e-4, "{}", after.elevation[at]);
    assert!([Biome::Mountain, Biome::Glacier].map(|it| it as u8).contains(&after.biome_ids[at]));
    let step = |at: Point| {
        neighbours(LARGE, at)
            .map(|to| (after.elevation[to] - after.elevation[at]).abs())
            .fold(0.0, f32::max)
    };
    let (near, far): (Vec<_>, Vec<_>) =
        tiles(&after).partition(|&tile| tile.squared_distance(at) < 95 * 95);
    let [near, far] = [near, far].map(|tiles| tiles.into_iter().map(step).fold(0.0, f32::max));
    assert!(near < far, "a cliff of {near}, where the steepest elsewhere is {far}");
}

#[test]
fn a_soft_brush_on_a_clear_picture_digs_no_moat() {
    let mut save = generated("earthlike", 7, LARGE);
    let (before, at) = (world(&save), remotest(&world(&save), true));
    let dab = image::GrayAlphaImage::from_fn(60, 60, |x, y| {
        let out = Point::new(x as usize, y as usize).squared_distance(Point::new(30, 30));
        [250, 255_usize.saturating_sub(out / 2) as u8].into()
    });
    let mut file = std::io::Cursor::new(Vec::new());
    dab.write_to(&mut file, image::ImageFormat::Png).unwrap();
    let text = json!({"edit": [{"do": "heights", "picture": "dab", "at": [at.x - 30, at.y - 30]}]})
        .to_string();
    edit(&mut save, &Edits::parse(&text, &|_| Ok(file.get_ref().clone())).unwrap()).unwrap();
    let after = world(&save);
    assert!(after.elevation[at] > 0.95);
    assert!(
        around(&after, at, 30)
            .into_iter()
            .all(|at| after.elevation[at] > before.elevation[at] - 0.05)
    );
}

#[test]
fn biomes_deposits_and_claims_fill_their_areas() {
    let save = generated("earthlike", 7, LARGE);
    let at = remotest(&world(&save), true);
    let edits = [
        with(circle("biome", at, 30), "biome", "taiga"),
        with(with(circle("deposit", at, 10), "resource", "iron"), "density", 99),
        json!({"do": "nation", "nation": "new", "name": "Ys", "color": "#0a0B0c", "government": "Tribal", "capital": [at.x, at.y]}),
        with(circle("claim", at, 30), "nation", " YS"),
    ];
    let after = world(&edited(&save, &edits));
    let (number, nation) = (after.nations.len() - 1, after.nations.last().unwrap());
    assert_eq!(
        (&*nation.name, nation.color, nation.government),
        ("Ys", [10, 11, 12], Government::Tribal)
    );
    for tile in around(&after, at, 15).into_iter().filter(|&at| after.river_mask[at] == 0) {
        assert_eq!(
            (after.biome_ids[tile], usize::from(after.ownership[tile])),
            (Biome::Taiga as u8, number)
        );
        match at.squared_distance(tile) {
            ..25 => assert_eq!(
                (after.resource_type[tile], after.resource_density[tile]),
                (Resource::Iron as u8, 99)
            ),
            225.. => assert_eq!(after.resource_type[tile], Resource::Fur as u8),
            _ => {}
        }
    }
}

#[test]
fn a_snapped_border_settles_on_a_river() {
    let save = generated("earthlike", 7, LARGE);
    let at = remotest(&world(&save), true);
    let save = edited(
        &save,
        &[json!({"do": "river", "path": [[at.x, at.y - 45], [at.x, at.y + 45]], "width": 2})],
    );
    let polygon = [
        [at.x + 4, at.y - 30],
        [at.x + 50, at.y - 30],
        [at.x + 50, at.y + 30],
        [at.x + 4, at.y + 30],
    ];
    let on_river = |snap: bool| {
        let after =
            world(&edited(&save, &[json!({"do": "claim", "polygon": polygon, "snap": snap})]));
        let is_border = |at: Point| {
            neighbours(LARGE, at)
                .any(|to| (after.ownership[to] == UNCLAIMED) != (after.ownership[at] == UNCLAIMED))
        };
        around(&after, at, 25)
            .into_iter()
            .filter(|&at| is_border(at) && after.river_mask[at] != 0)
            .count()
    };
    assert!(on_river(true) > 2 * on_river(false).max(10), "{} {}", on_river(true), on_river(false));
}

#[test]
fn the_sea_and_the_climate_give_the_generators_biomes() {
    let recipe = Recipe::classic(SIZE);
    let save = generate_save(&meta(42), &recipe, FormatVersion::V2, &|_| ()).unwrap();
    let after = edited(
        &save,
        &[
            json!({"do": "flood", "by": 0.01}),
            json!({"do": "climate", "warmth": 0.2, "wetness": -0.2}),
        ],
    );
    let map = Map::of(&after, &recipe).unwrap();
    let rules = crate::edit::rules::Rules::of(&map, SIZE.bounds(), &map.world).unwrap();
    assert!(
        map.world.biome_ids != world(&save).biome_ids
            && map.world.biome_ids == rules.biomes().unwrap()
    );
    assert!(
        map.world.resource_type
            == rules.resources(&map.world.biome_ids, &map.world.resource_type).unwrap().0
    );
}

#[test]
fn generated_gold_goes_with_its_mountains() {
    let save = generated("earthlike", 7, LARGE);
    let gold = |save: &Save| {
        save.layers
            .bytes(Layer::ResourceType)
            .iter()
            .filter(|&&it| it == Resource::Gold as u8)
            .count()
    };
    let everywhere = with(circle("biome", Point::new(300, 300), 2000), "biome", "grassland");
    assert!(gold(&save) > 0);
    assert_eq!(gold(&edited(&save, &[everywhere])), 0);
}

#[test]
fn edits_keep_their_places_and_shapes_at_another_size() {
    let at = remotest(&world(&generated("earthlike", 7, LARGE)), false);
    let text = json!({"size": "600x600", "edit": [circle("land", at, 40)]}).to_string();
    let [large, small] = [LARGE, Size::new(300, 300)].map(|size| {
        let mut save = generated("earthlike", 7, size);
        edit(&mut save, &text.parse().unwrap()).map(|_| world(&save)).unwrap()
    });
    let near = around(&large, at, 55);
    let differing = near
        .iter()
        .filter(|at| is_land(&large, **at) != is_land(&small, Point::new(at.x / 2, at.y / 2)));
    assert!(differing.count() < near.len() / 15);
}

#[test]
fn painted_elevation_is_followed_nearby_and_other_paint_stays() {
    let unpainted = generated("earthlike", 7, LARGE);
    let (before, mut save) = (world(&unpainted), unpainted.clone());
    let (isle, inland) = (remotest(&before, false), remotest(&before, true));
    let river = nearest(LARGE, inland, |at| before.river_mask[at] != 0).unwrap();
    let mut paint = |layer, centre, radius, value| {
        around(&before, centre, radius)
            .into_iter()
            .for_each(|at| save.layers.set_value(layer, at, value).unwrap());
    };
    paint(Layer::Elevation, isle, 20, 0.5);
    paint(Layer::BiomeIds, isle, 5, f32::from(Biome::Mangrove as u8));
    paint(Layer::Ownership, isle, 8, 2.0);
    paint(Layer::Elevation, river, 8, 0.9);
    derive(&mut save, &unpainted, &rules_of(&unpainted)).unwrap();

    let after = world(&save);
    assert_eq!((checks::layers_agree(&after), checks::stranded_rivers(&after)), (Ok(()), vec![]));
    assert_eq!(
        (after.elevation[isle], after.biome_ids[isle], after.ownership[isle]),
        (0.5, Biome::Mangrove as u8, 2)
    );
    assert_eq!((after.river_mask[river], after.biome_ids[river]), (0, Biome::Mountain as u8));
    let is_near =
        |at: Point| at.squared_distance(isle) <= 84 * 84 || at.squared_distance(river) <= 72 * 72;
    assert!(checks::changed_tiles(&before, &after, &Layer::ALL).into_iter().all(is_near));
}

#[test]
fn classic_rivers_stay_and_a_drawn_one_runs_past_them() {
    let recipe = Recipe::classic(Size::new(500, 500));
    let save = generate_save(&meta(42), &recipe, FormatVersion::V1, &|_| ()).unwrap();
    let (before, sunk) =
        (world(&save), world(&edited(&save, &[circle("sea", Point::new(420, 420), 35)])));
    let is_lost = |at: Point| before.river_mask[at] > sunk.river_mask[at] && is_land(&sunk, at);
    assert!(!tiles(&sunk).any(is_lost));

    let drawn = world(&edited(
        &save,
        &[json!({"do": "river", "path": [[450, 150], [350, 120], [240, 130]]})],
    ));
    assert!(drawn.river_mask[Point::new(450, 150)] != 0);
    assert!(!checks::stranded_rivers(&drawn).contains(&Point::new(450, 150)));
}

#[test]
fn a_range_at_sea_raises_nothing_and_a_capital_there_comes_ashore() {
    let save = generated("earthlike", 7, LARGE);
    let before = world(&save);
    let inland = distance::to_nearest(LARGE, |at| is_land(&before, at)).unwrap();
    let offshore = |far: f32| tiles(&before).find(|&at| inland[at] == far).unwrap();
    assert!(edited(&save, &[circle("mountains", offshore(12.0), 10)]) == save);

    let at = offshore(3.0);
    let after =
        world(&edited(&save, &[json!({"do": "nation", "nation": "2", "capital": [at.x, at.y]})]));
    assert_eq!(LARGE.point_at(after.nations[2].capital).squared_distance(at), 9);
    assert_eq!(checks::layers_agree(&after), Ok(()));
}

#[test]
fn paint_that_a_lower_sea_leaves_dry_keeps_its_owners() {
    let unpainted = generated("earthlike", 7, LARGE);
    let (before, mut save) = (world(&unpainted), unpainted.clone());
    let disc = around(&before, LARGE.point_at(before.nations[0].capital), 10);
    disc.iter().for_each(|&at| save.layers.set_value(Layer::Elevation, at, 0.34).unwrap());
    save.header.set_sea_level(0.33).unwrap();
    derive(&mut save, &unpainted, &rules_of(&unpainted)).unwrap();
    let after = world(&save);
    assert!(after.ownership == before.ownership && after.nations == before.nations);
    assert_eq!((checks::layers_agree(&after), checks::stranded_rivers(&after)), (Ok(()), vec![]));
}
