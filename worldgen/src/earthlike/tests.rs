//! Whole worlds: what they promise, and that they never change.

#[path = "../../examples/earthlike/measures.rs"]
mod measures;
#[path = "../../examples/earthlike/nations.rs"]
mod nations;
#[path = "../../examples/earthlike/rivers.rs"]
mod rivers;

use std::sync::LazyLock;

use image::ExtendedColorType::L8;
use sha2::{Digest, Sha256};
use sov_savefmt::{Biome, Layer, Point, PointKind, Size, UNCLAIMED, World};

use self::measures::is_land;
use super::heightmap::tests::png;
use crate::{Generator, Heightmap, Recipe, generate};

fn recipe(preset: &str, width: usize, height: usize, settings: &str) -> Recipe {
    let mut recipe = Recipe::preset(preset).unwrap().with_size(Size::new(width, height));
    for (key, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        recipe.set(key, value).unwrap();
    }
    recipe
}

fn world(recipe: &Recipe) -> World {
    generate(&42.into(), recipe, &|_| ()).unwrap()
}

/// Large enough to be eroded on a grid finer than the tectonic one.
static USUAL: LazyLock<World> = LazyLock::new(|| world(&recipe("earthlike", 720, 720, "")));

/// An island with a ridge across it and a hollow in the east, on a flat sea floor.
fn painted_grey(at: Point) -> u8 {
    let distance = |x: usize, y: usize| (at.x.abs_diff(x).pow(2) + at.y.abs_diff(y).pow(2)).isqrt();
    match (distance(60, 40), distance(76, 40)) {
        (36.., _) => 20,
        (_, ..6) => 100,
        _ => 140 + 10 * 10usize.saturating_sub(at.x.abs_diff(48)) as u8,
    }
}

fn painted(width: usize, height: usize, settings: &str) -> World {
    let size = Size::new(120, 80);
    let greys: Vec<u8> = (0..size.tiles()).map(|tile| painted_grey(size.point_at(tile))).collect();
    let heightmap = Heightmap::from_png(&png(size, &greys, L8)).unwrap();
    heightmap.generate(&42.into(), &recipe("earthlike", width, height, settings), &|_| ()).unwrap()
}

fn digest(world: &World) -> String {
    let mut hasher = Sha256::new();
    Layer::ALL.into_iter().for_each(|layer| hasher.update(world.layer_bytes(layer)));
    hasher.update(serde_json::to_vec(&(&world.points, &world.nations)).unwrap());
    short(hasher)
}

fn short(hasher: Sha256) -> String {
    hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn land_share(world: &World) -> f64 {
    let tiles = world.size().tiles();
    (0..tiles).filter(|&tile| is_land(world, tile)).count() as f64 / tiles as f64
}

/// What must hold of every world, however odd its recipe.
#[track_caller]
fn assert_sound(world: &World, what: &str) {
    for layer in [&world.elevation, &world.temperature, &world.humidity] {
        assert!(layer.tiles().iter().all(|value| (0.0..=1.0).contains(value)), "{what}");
    }
    assert_eq!(rivers::stranded(world), 0, "{what}");
    for tile in (0..world.size().tiles()).filter(|&tile| !is_land(world, tile)) {
        assert_eq!(
            (world.river_mask.tiles()[tile], world.ownership.tiles()[tile]),
            (0, UNCLAIMED),
            "{what}"
        );
    }
    for (number, nation) in (0..).zip(&world.nations) {
        assert_eq!(
            (world.ownership.tiles()[nation.capital], world.river_mask.tiles()[nation.capital]),
            (number, 0),
            "{what}"
        );
    }
    for point in &world.points {
        let tile = world.size().index_of(point.position());
        assert_eq!(is_land(world, tile), point.kind != PointKind::Strait, "{what}");
        assert!(
            point.kind != PointKind::RiverCrossing || world.river_mask.tiles()[tile] == 1,
            "{what}"
        );
        assert!((1.0..=10.0).contains(&point.value), "{what}");
    }
}

#[test]
fn the_first_revision_still_makes_its_worlds() {
    let made = [("earthlike", 720, 720), ("archipelago", 150, 100), ("pangaea", 150, 100)]
        .map(|(preset, width, height)| recipe(preset, width, height, "").at_revision(1).unwrap())
        .map(|recipe| digest(&world(&recipe)));
    assert_eq!(made, ["7102e5e772a291cb", "e06f7cd8f05e9ce0", "4887985bb32199e9"]);
}

#[test]
fn worlds_are_those_of_the_revision() {
    let small = |preset| digest(&world(&recipe(preset, 150, 100, "")));
    let digests =
        [digest(&USUAL), small("archipelago"), small("pangaea"), digest(&painted(150, 100, ""))];
    let pinned = ["99fea630f4881fde", "d0b1c90b01652897", "685105a4c0853894", "4bcb7716f5fd2c2c"];
    assert_eq!(
        (Generator::Earthlike.revision(), digests),
        (2, pinned.map(String::from)),
        "a change needs a new revision"
    );
}

/// Authors have chosen seeds by these layers, so no revision may change them.
#[test]
fn the_land_climate_and_rivers_of_a_seed_never_change() {
    use Layer::*;
    let pinned = [
        ("earthlike", 7, 400, 400, "", "402c525981e13c18"),
        ("earthlike", 1, 300, 200, "climate.warmth=-0.1 map.seaLevel=0.5", "e418dd6b0f17bd35"),
        ("archipelago", 2, 200, 320, "", "d5f98a3936ce4f7f"),
        ("pangaea", 3, 730, 730, "", "f51cb6e519c2c71f"),
    ];
    for (preset, seed, width, height, settings, pinned) in pinned {
        let recipe = recipe(preset, width, height, settings);
        let (world, mut hasher) =
            (generate(&seed.into(), &recipe, &|_| ()).unwrap(), Sha256::new());
        for layer in [Elevation, Temperature, Humidity, BiomeIds, RiverMask] {
            hasher.update(world.layer_bytes(layer));
        }
        assert_eq!(short(hasher), pinned, "{preset} {seed}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_world() {
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| digest(&world(&recipe("earthlike", 300, 260, ""))))
    });
    assert_eq!(one, five);
}

#[track_caller]
fn assert_hold(measures: Vec<measures::Measure>, what: &str) {
    for it in measures {
        assert!(it.holds(), "{what}: {} is {}, not in {:?}", it.name, it.value, it.wanted);
    }
}

#[test]
fn nations_stay_put_at_another_size_and_in_another_climate() {
    let small = world(&recipe("earthlike", 240, 240, ""));
    assert!(nations::kept(&USUAL, &small) >= 0.8);
    let colder = world(&recipe("earthlike", 240, 240, "climate.warmth=-0.1"));
    assert!(nations::kept(&small, &colder) >= 0.9);
    let looks =
        |world: &World| Vec::from_iter(world.nations.iter().map(|it| (it.name.clone(), it.color)));
    assert_eq!(looks(&small), looks(&USUAL));
}

#[test]
fn balanced_nations_start_fair() {
    for (preset, settings) in [
        ("earthlike", ""),
        ("archipelago", ""),
        ("pangaea", "nations.count=5 territory.share=1 climate.wetness=-1"),
    ] {
        let recipe = recipe(preset, 300, 260, &format!("territory.balance=1 {settings}"));
        let world = world(&recipe);
        assert_sound(&world, preset);
        assert_hold(nations::measure(&world, &recipe), preset);
    }
}

#[test]
fn capitals_keep_their_least_distance_even_if_fewer_nations_fit() {
    let world = world(&recipe("earthlike", 200, 200, "nations.minSpacing=70"));
    assert_sound(&world, "distant capitals");
    let capitals = Vec::from_iter(world.nations.iter().map(|it| world.size().point_at(it.capital)));
    assert!((3..24).contains(&capitals.len()));
    for (number, a) in capitals.iter().enumerate() {
        assert!(capitals[..number].iter().all(|&b| a.squared_distance(b) >= 70 * 70));
    }
}

#[test]
fn a_world_keeps_every_promise() {
    assert_sound(&USUAL, "the usual world");
    let recipe = Recipe::preset("earthlike").unwrap();
    assert_hold(measures::measure(&USUAL, &recipe), "the usual world");
    assert_hold(nations::measure(&USUAL, &recipe), "the usual world");
    assert!(USUAL.biome_ids.tiles().contains(&(Biome::Glacier as u8)));
    assert!((0..USUAL.size().tiles()).any(|tile| rivers::is_lake(&USUAL, tile)));
}

#[test]
fn the_measure_of_rivers_notices_one_that_climbs() {
    let mut dammed = USUAL.clone();
    let is_crossing = |point: &&sov_savefmt::StrategicPoint| point.kind == PointKind::RiverCrossing;
    USUAL
        .points
        .iter()
        .filter(is_crossing)
        .for_each(|point| dammed.elevation[point.position()] = 1.0);
    assert!(rivers::stranded(&dammed) > 100);
}

#[test]
fn a_small_preview_shows_the_same_continents() {
    let preview = world(&recipe("earthlike", 80, 80, ""));
    let agrees = |&tile: &usize| {
        let at = preview.size().point_at(tile);
        let full = USUAL.size().index_of(Point::new(at.x * 9 + 4, at.y * 9 + 4));
        is_land(&preview, tile) == is_land(&USUAL, full)
    };
    assert!((0..6400).filter(agrees).count() > 6200);
}

#[test]
fn any_size_and_share_of_land_ends_cleanly() {
    for (width, height, share) in [
        (1, 1, 1.0),
        (1, 1, 0.0),
        (2, 300, 0.5),
        (300, 1, 0.9),
        (64, 64, 0.0),
        (64, 64, 0.1),
        (64, 64, 1.0),
    ] {
        let what = format!("{width}x{height} with {share} land");
        let world = world(&recipe("earthlike", width, height, &format!("map.landRatio={share}")));
        assert_sound(&world, &what);
        assert!((land_share(&world) - share).abs() <= 0.005, "{what}");
    }
}

#[test]
fn settings_at_their_limits_give_sound_worlds() {
    for settings in [
        "map.seaLevel=0 mountains.share=1 erosion.concavity=0 waterways.share=0.2 waterways.width=10 \
         plates.count=1 plates.warp=1 nations.count=255 territory.share=1 continents.shelf=0",
        "map.seaLevel=0.99999999999 mountains.share=0 erosion.concavity=1 erosion.roughness=3 \
         waterways.share=0 nations.count=0 climate.rainShadow=10 continents.frequency=0",
        "plates.count=200 plates.rangeWidth=0.15 continents.gathering=-10 continents.islands=10 \
         continents.coastRoughness=10 mountains.hills=10 waterways.lakes=500 biomes.shoreBand=-1e9 \
         biomes.mountainElevation=1e9 climate.northLatitude=-75 landmarks.spacing=0",
    ] {
        assert_sound(&world(&recipe("earthlike", 120, 90, settings)), settings);
    }
}

#[test]
fn a_heightmap_keeps_its_coast_and_its_heights() {
    let world = painted(120, 80, "heightmap.valleys=0");
    assert_sound(&world, "a heightmap");
    for tile in 0..world.size().tiles() {
        let grey = painted_grey(world.size().point_at(tile));
        assert_eq!(is_land(&world, tile), grey > 94);
        let moved = world.elevation.tiles()[tile] - f32::from(grey) / 255.0;
        assert!(
            grey <= 100 || world.river_mask.tiles()[tile] == 1 || moved.abs() < 0.01,
            "{moved}"
        );
    }
    assert!(rivers::is_lake(&world, world.size().index_of(Point::new(76, 40))));
}

#[test]
fn a_heightmap_is_stretched_and_flooded_on_request() {
    let world = painted(200, 310, "heightmap.fitLandRatio=true map.landRatio=0.1");
    assert_sound(&world, "a flooded heightmap");
    assert!((land_share(&world) - 0.1).abs() <= 0.005);
}

/// A world from a 160×120 picture.
fn from_picture(
    grey: impl Fn(f32, f32) -> f32,
    is_landmask: bool,
    settings: &str,
) -> sov_savefmt::Result<World> {
    let size = Size::new(160, 120);
    let points = (0..size.tiles()).map(|tile| size.point_at(tile));
    let greys = Vec::from_iter(
        points.map(|at| (grey(at.x as f32 - 79.5, at.y as f32 - 59.5) * 255.0) as u8),
    );
    let heightmap = Heightmap::read(&png(size, &greys, L8))?;
    let heightmap = if is_landmask { heightmap.into_landmask() } else { heightmap };
    heightmap.generate(&42.into(), &recipe("earthlike", 480, 360, settings), &|_| ())
}

/// Two squares with a strait three pixels wide between them.
fn two_squares(x: f32, y: f32) -> f32 {
    f32::from((2.0..65.0).contains(&(x + 0.5).abs()) && y.abs() < 42.0)
}

#[test]
fn a_heightmap_with_no_hollows_gets_no_lakes_and_keeps_its_sea_floor() {
    let cone = |x: f32, y: f32| 0.9 - (x * x + y * y).sqrt() / 100.0;
    for settings in ["", "heightmap.valleys=1"] {
        let world = from_picture(cone, false, settings).unwrap();
        assert_sound(&world, "a cone");
        assert!(!(0..world.size().tiles()).any(|tile| rivers::is_lake(&world, tile)), "{settings}");
        for tile in (0..world.size().tiles()).filter(|&tile| !is_land(&world, tile)) {
            let at = world.size().point_at(tile);
            let drawn = cone((at.x as f32 - 239.5) / 3.0, (at.y as f32 - 179.5) / 3.0).max(0.0);
            assert!((world.elevation[at] - drawn).abs() < 0.01, "{at}");
        }
    }
}

#[test]
fn a_flat_sea_gets_a_shelf_and_depth() {
    let world = painted(120, 80, "");
    let [shelf, deep] = [22, 2].map(|x| world.biome_ids[Point::new(x, 40)]);
    assert_eq!([shelf, deep], [Biome::Ocean as u8, Biome::DeepOcean as u8]);
}

#[test]
fn a_sketch_keeps_its_shape_and_gets_the_relief_of_a_generated_world() {
    let world = from_picture(two_squares, true, "").unwrap();
    assert_sound(&world, "a sketch");
    let size = world.size();
    let is_as_drawn = |&tile: &usize| {
        let at = size.point_at(tile);
        is_land(&world, tile)
            == (two_squares((at.x / 3) as f32 - 79.5, (at.y / 3) as f32 - 59.5) > 0.0)
    };
    let agreement = (0..size.tiles()).filter(is_as_drawn).count() as f64 / size.tiles() as f64;
    assert!((0.95..0.995).contains(&agreement), "{agreement}");
    let is_open = |y| (225..255).any(|x| !is_land(&world, size.index_of(Point::new(x, y))));
    assert!((0..size.height).all(is_open), "the strait is closed");
    let mut measures = measures::measure(&world, &Recipe::preset("earthlike").unwrap());
    measures
        .retain(|it| ["rivers", "concavity", "mountain", "resources", "owned"].contains(&it.name));
    assert_hold(measures, "a sketch");

    let negative = from_picture(|x, y| 1.0 - two_squares(x, y), true, "heightmap.invert=true");
    assert_eq!(digest(&negative.unwrap()), digest(&world));
}

#[test]
fn a_picture_of_the_wrong_kind_is_refused() {
    let refusal = from_picture(two_squares, false, "").unwrap_err();
    assert_eq!(refusal.remedies(), [sov_savefmt::Remedy::Landmask]);
    assert!(from_picture(|_, _| 1.0, true, "").unwrap_err().to_string().contains("all one shade"));
    assert!(from_picture(|_, _| 0.1, false, "").unwrap_err().to_string().contains("no land"));
}
