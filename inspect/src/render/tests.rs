//! The views, on small worlds whose every tile is known.

use std::collections::HashSet;

use sov_savefmt::{
    Biome, FormatVersion, Grid, Layers, Point, Reading, Rgb, Size, TileRun, World, keys,
};

use super::color::{BLACK, INVALID, RIVER, WHITE};
use super::samples::{generated_save, lopsided_save, lopsided_world};
use super::*;
use crate::export::{Target, export};

fn drawn(world: &World, view: View) -> Picture {
    render(&Scene::of_world(world), view, &Options::default()).unwrap()
}

fn colors(picture: &Picture) -> Grid<Rgb> {
    picture.converted(|color| color).unwrap()
}

fn distinct(picture: &Picture) -> HashSet<Rgb> {
    colors(picture).into_vec().into_iter().collect()
}

#[test]
fn the_games_views_have_the_games_colours() {
    let world = lopsided_world();
    for (view, x, y, color) in [
        (View::Elevation, 0, 0, BLACK),
        (View::Elevation, 39, 23, [191; 3]),
        (View::Temperature, 5, 0, [35, 78, 150]),
        (View::Temperature, 5, 23, [210, 62, 52]),
        (View::Humidity, 0, 5, [120, 89, 52]),
        (View::Humidity, 39, 5, [44, 118, 182]),
        (View::Biome, 0, 0, [0, 44, 84]),
        (View::Biome, 39, 0, [98, 150, 82]),
        (View::Biome, 30, 0, [28, 80, 180]),
        (View::Biome, 30, 23, [52, 118, 210]),
        (View::Strategic, 0, 0, [0, 33, 63]),
        (View::Strategic, 24, 17, [220, 160, 60]),
        (View::Strategic, 28, 17, WHITE),
    ] {
        assert_eq!(drawn(&world, view).color_at(x, y).unwrap(), color, "{view} at {x},{y}");
    }
}

#[test]
fn a_nation_is_one_flat_colour_and_darker_at_its_border() {
    let world = lopsided_world();
    let political = drawn(&world, View::Political);
    let tint = Scene::of_world(&world).nation_style(0).color;
    let inside = political.color_at(22, 4).unwrap();
    assert_eq!(inside, Territories::fill(tint));
    for (x, y) in [(39, 0), (15, 23), (39, 23)] {
        assert_eq!(political.color_at(x, y).unwrap(), themes::BLANK_LAND);
    }
    for (x, y) in [(20, 4), (24, 4), (22, 2), (22, 6)] {
        assert!(
            political
                .color_at(x, y)
                .unwrap()
                .iter()
                .zip(inside)
                .all(|(&edge, inside)| edge < inside)
        );
    }
}

#[test]
fn gold_and_tiny_nations_show_at_any_scale() {
    let recipe = sov_worldgen::Recipe::classic(Size::new(1200, 1200));
    let mut world = sov_worldgen::generate(&42.into(), &recipe, &|_| {}).unwrap();
    world.resource_type.tiles_mut().fill(0);
    world.resource_type[Point::new(601, 333)] = sov_savefmt::Resource::Gold as u8;
    let count = |view, color: Rgb| {
        let picture = thumbnail(&Scene::of_world(&world), view, 400).unwrap();
        colors(&picture).tiles().iter().filter(|&&pixel| pixel == color).count()
    };
    assert!(count(View::Resource, color::resource_color(sov_savefmt::Resource::Gold)) > 30);
    assert!(world.nations.len() > 3);
    assert!(world.nations.iter().all(|nation| count(View::Political, nation.color) > 30));
}

#[test]
fn relief_is_lit_from_the_north_west_over_a_deepening_sea() {
    let mut world = lopsided_world();
    let brightness = |world: &World, x, y| -> u32 {
        drawn(world, View::Relief).color_at(x, y).unwrap().map(u32::from).iter().sum()
    };
    assert!(brightness(&world, 0, 0) < brightness(&world, 10, 0));
    let facing = brightness(&world, 35, 5);
    (0..24).for_each(|y| world.elevation.row_mut(y)[20..].reverse());
    assert!(brightness(&world, 35, 5) < facing);
}

#[test]
fn a_region_is_that_part_of_the_whole_picture() {
    let world = lopsided_world();
    for region in [Rect::new(21, 3, 19, 21), Rect::new(0, 0, 1, 1), Rect::new(26, 16, 2, 5)] {
        // The atlas is a page, with a margin and labels of its own.
        for view in View::ALL.into_iter().filter(|&view| view != View::Atlas) {
            let options = Options { region: Some(region), ..Options::default() };
            let part = render(&Scene::of_world(&world), view, &options).unwrap();
            let (columns, rows) = (Vec::from_iter(region.columns()), Vec::from_iter(region.rows()));
            let cut = drawn(&world, view).picked(&columns, &rows).unwrap();
            assert_eq!(colors(&part), colors(&cut), "{view} of {region}");
        }
    }
}

#[test]
fn scaling_never_averages_ids() {
    let world = lopsided_world();
    for view in View::ALL.into_iter().filter(|view| !view.is_continuous()) {
        for (scale, size) in [(0.3, Size::new(12, 7)), (2.5, Size::new(100, 60))] {
            let options = Options { scale, ..Options::default() };
            let scaled = render(&Scene::of_world(&world), view, &options).unwrap();
            assert_eq!(scaled.size(), size);
            assert!(distinct(&scaled).is_subset(&distinct(&drawn(&world, view))), "{view}");
        }
    }
}

#[test]
fn shrinking_averages_amounts() {
    let mut world = lopsided_world();
    world.humidity.tiles_mut().iter_mut().enumerate().for_each(|(i, tile)| *tile = (i % 2) as f32);
    let half = thumbnail(&Scene::of_world(&world), View::RawHumidity, 20).unwrap();
    assert_eq!(distinct(&half), HashSet::from([[128; 3]]));
}

#[test]
fn a_legend_is_added_beside_the_map() {
    let world = lopsided_world();
    for view in View::ALL.into_iter().filter(|view| ![View::Political, View::Atlas].contains(view))
    {
        let options = Options { legend: true, ..Options::default() };
        let picture = render(&Scene::of_world(&world), view, &options).unwrap();
        assert!(picture.size().width > 80, "{view}");
        let map = picture.picked(&Vec::from_iter(0..40), &Vec::from_iter(0..24)).unwrap();
        assert_eq!(colors(&map), colors(&drawn(&world, view)), "{view}");
    }
    let key =
        legend_entries::entries(&Scene::of_world(&world), View::Biome, Rect::new(29, 0, 4, 4));
    let woodland =
        legend_entries::Entry::swatch(Biome::Woodland.color(), "woodland", "100.0%".into());
    assert_eq!(key, [woodland, legend_entries::Entry::swatch(RIVER[0], "river", "25.0%".into())]);
}

#[test]
fn any_bytes_draw_in_every_view() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut save = lopsided_save();
    save.layers.each_mut().unwrap().into_iter().for_each(|(_, bytes)| random.fill(bytes));
    for view in View::ALL {
        for scale in [0.001, 1.0, 3.0] {
            let options = Options { scale, legend: true, region: None };
            let picture = render(&Scene::of_save(&save), view, &options).unwrap();
            let decoded = image::load_from_memory(&picture.to_png().unwrap()).unwrap();
            assert_eq!(decoded.into_rgba8().into_raw(), picture.to_rgba().unwrap(), "{view}");
        }
    }
}

#[test]
fn invalid_values_are_magenta() {
    let mut world = lopsided_world();
    world.elevation[Point::new(1, 1)] = f32::NAN;
    world.biome_ids[Point::new(35, 1)] = 26;
    for (view, x) in [(View::Elevation, 1), (View::Relief, 1), (View::Biome, 35)] {
        assert_eq!(drawn(&world, view).color_at(x, 1).unwrap(), INVALID, "{view}");
    }
}

#[test]
fn lost_tiles_are_hatched_in_the_views_that_read_them() {
    let world = lopsided_world();
    let lost = [TileRun { layer: Layer::Humidity, tiles: 45..165 }];
    let scene = Scene::of_world(&world).with_lost(lost.into_iter().collect());
    let hatched = |view| {
        let pixels = colors(&render(&scene, view, &Options::default()).unwrap()).into_vec();
        Vec::from_iter((0..pixels.len()).filter(|&i| [INVALID, BLACK].contains(&pixels[i])))
    };
    assert_eq!(hatched(View::Humidity), Vec::from_iter(45..165));
    assert_eq!(hatched(View::Temperature), [0; 0]);
}

#[test]
fn what_survives_shows_between_the_stripes() {
    let mut world = lopsided_world();
    world.ownership.tiles_mut().fill(sov_savefmt::UNCLAIMED);
    let whole = colors(&drawn(&world, View::Political)).into_vec();
    world.ownership.tiles_mut().fill(0);
    let lost = [TileRun { layer: Layer::Ownership, tiles: 0..960 }];
    let scene = Scene::of_world(&world).with_lost(lost.into_iter().collect());
    let pixels = colors(&render(&scene, View::Political, &Options::default()).unwrap()).into_vec();
    let changed = pixels.iter().zip(whole).filter(|(pixel, whole)| *pixel != whole);
    assert_eq!(Vec::from_iter(changed.map(|(pixel, _)| *pixel)), [INVALID; 960 / 4]);
}

#[test]
fn lost_tiles_count_for_nothing_in_a_legend() {
    let mut save = lopsided_save();
    let size = save.layers.size();
    for at in (405..960).map(|tile| size.point_at(tile)) {
        save.layers.set_value(Layer::Ownership, at, 1.0).unwrap();
    }
    let lost = [TileRun { layer: Layer::Ownership, tiles: 405..960 }];
    let scene = Scene::of_save(&save).with_lost(lost.into_iter().collect());
    let counts = scene.histogram(Layer::Ownership, scene.size.bounds());
    assert_eq!((counts[0], counts[1], counts[255]), (25, 0, 380));
    assert_eq!(scene.capitals().unwrap().len(), 1);
}

#[test]
fn a_bad_point_costs_only_itself() {
    let mut save = lopsided_save();
    let points = r#"[{"x":-1},{"x":3,"y":4,"type":"strait","value":1}]"#;
    save.header.set_raw(keys::POINTS, points).unwrap();
    let scene = Scene::of_save(&save);
    assert_eq!((scene.points.len(), scene.warnings().len()), (1, 1));
}

#[test]
fn regions_off_the_map_and_absurd_scales_are_refused() {
    let world = lopsided_world();
    let refused = |options| render(&Scene::of_world(&world), View::Biome, &options).is_err();
    for region in [Rect::new(1, 0, 40, 1), Rect::new(0, 0, 0, 1), Rect::new(0, usize::MAX, 1, 2)] {
        assert!(refused(Options { region: Some(region), ..Options::default() }), "{region}");
    }
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e4] {
        assert!(refused(Options { scale, ..Options::default() }), "{scale}");
    }
}

#[test]
fn a_world_that_cannot_be_drawn_is_an_error() {
    let uneven = World { humidity: Grid::zeroed(Size::new(24, 40)).unwrap(), ..lopsided_world() };
    let no_sea = World { sea_level: f64::NAN, ..lopsided_world() };
    let no_tiles = Layers::zeroed(Size::new(0, 5)).unwrap();
    for (scene, words) in [
        (Scene::of_world(&uneven), "a 40x24 world has a 24x40 grid"),
        (Scene::of_world(&no_sea), "NaN"),
        (Scene::of_layers(&no_tiles, 0.3), "0x5 map"),
    ] {
        let drawn = View::ALL.map(|view| thumbnail(&scene, view, 9).unwrap_err());
        let exported = Target::ALL.map(|it| export(&scene, it, &Default::default()).unwrap_err());
        assert!(drawn.iter().chain(&exported).all(|error| error.to_string().contains(words)));
    }
}

#[test]
fn pixels_that_make_no_picture_are_an_error() {
    let size = Size::new(2, 1);
    assert!(Png::grey(size, &[0]).encode().is_err());
    assert!(Png::indexed(size, &[0, 1], &[BLACK]).encode().is_err());
    assert!(Picture::new(Size::new(usize::MAX, 2), BLACK).is_err());
    assert!(Frame::new(Rect::new(0, 0, 0, 1), 1.0).is_err());
}

#[test]
fn a_line_of_any_length_is_clipped() {
    let mut picture = Picture::new(Size::new(9, 9), BLACK).unwrap();
    picture.pen(WHITE).unwrap().line(Point::new(i32::MIN, 4), Point::new(i32::MAX, 4), 3);
    assert_eq!(colors(&picture).into_vec(), [[BLACK; 27], [WHITE; 27], [BLACK; 27]].concat());
}

#[test]
fn only_an_untouched_render_counts_as_one() {
    let is_render = |file: &[u8]| is_render(std::io::Cursor::new(file));
    let mut picture = drawn(&lopsided_world(), View::Biome);
    let original = picture.to_png().unwrap();
    assert!(is_render(&original));
    assert!(!is_render(&picture.untagged_png().encode().unwrap()));
    assert!(!is_render(b"") && !is_render(&original[..60]));

    // An editor that keeps text chunks: the first file's head on the second's pixels.
    picture.pen(RIVER[0]).unwrap().rect(Rect::new(0, 0, 3, 3));
    let painted = picture.to_png().unwrap();
    let pixels_at = |file: &[u8]| memchr::memmem::find(file, b"IDAT").unwrap() - 4;
    assert!(!is_render(
        &[&original[..pixels_at(&original)], &painted[pixels_at(&painted)..]].concat()
    ));
}

#[test]
fn a_contact_sheet_holds_every_picture_and_label() {
    let cell = |n: u8| (format!("seed {n}"), Picture::new(Size::new(60, 30), [n, 200, 0]).unwrap());
    let sheet = colors(&contact_sheet(&Vec::from_iter((0..7).map(cell))).unwrap()).into_vec();
    let count = |color: Rgb| sheet.iter().filter(|&&pixel| pixel == color).count();
    assert!((0..7).all(|n| count([n, 200, 0]) == 60 * 30));
    let is_lettering = |&&[red, green, blue]: &&Rgb| red == green && red == blue && red > 100;
    assert!(sheet.iter().filter(is_lettering).count() > 7 * 50);
}

#[test]
fn letters_of_three_alphabets_are_told_apart() {
    let written = |text: &str| {
        let mut picture = Picture::new(Size::new(30, 30), BLACK).unwrap();
        picture.pen(WHITE).unwrap().text(Point::new(4, 4), text, Font::LARGE);
        colors(&picture).into_vec()
    };
    let letters = ["", "?", "L", "Ł", "e", "ę", "Ω", "Ж", "龍"];
    assert_eq!(HashSet::from(letters.map(written)).len(), letters.len());
}

#[test]
fn the_atlas_has_a_smooth_coast_at_a_large_scale() {
    let (world, annotations) = (lopsided_world(), Annotations::default());
    let options = Options { scale: 8.0, ..Options::default() };
    let page = Page::new(&Scene::of_world(&world), View::Atlas, &options, &annotations).unwrap();
    let (origin, picture) = (page.map_origin(), page.into_picture().unwrap());
    // The true coast is straight, and its tiles make a step of 8 pixels every 24.
    let coast = |y: usize| {
        let red = |&x: &usize| picture.color_at(origin.x + x, origin.y + y).unwrap()[0];
        let guess = 106 - y / 3;
        (guess - 9..guess + 12).min_by_key(red).unwrap() as f32 + y as f32 / 3.0
    };
    let offsets = Vec::from_iter((32..160).map(coast));
    let spread =
        offsets.iter().fold(0.0, |a, &b| b.max(a)) - offsets.iter().fold(999.0, |a, &b| b.min(a));
    assert!(spread < 3.5, "{offsets:?}");
}

#[test]
fn views_are_named_loosely() {
    assert_eq!("Biome-IDs".parse::<View>().unwrap(), View::BiomeIds);
    assert_eq!("raw-ownership".parse::<View>().unwrap(), View::Ownership);
    assert_eq!("raw-elevation".parse::<View>().unwrap(), View::raw(Layer::Elevation));
    assert!("biomes".parse::<View>().unwrap_err().to_string().contains("political, relief"));
}

#[test]
fn the_layers_that_a_view_names_are_all_that_it_reads() {
    let save = generated_save();
    let file = save.encode(FormatVersion::V2).unwrap();
    for view in View::ALL {
        for legend in [false, true] {
            let options = Options { legend, ..Options::default() };
            let part = partial_save(&Reading::new(&file), &options.layers(view)).unwrap();
            assert!(part.layers != save.layers);
            let [part, whole] =
                [&part, &save].map(|it| render(&Scene::of_save(it), view, &options));
            assert!(colors(&part.unwrap()) == colors(&whole.unwrap()), "{view}");
        }
    }
}
