//! Holes against natural and painted zeros, in every layer.

use sov_inspect::repair::{Options, repair};
use sov_inspect::validate::{self, validate};
use sov_savefmt::{
    Code, Contents, Finding, FormatVersion, Layer, Meta, Point, Rect, Save, Size, memory,
};
use sov_worldgen::{Recipe, generate_save};

use super::harm::{filled, overwritten};
use super::worlds::{paint, paint_land, place, v1};

/// The game's file, unless the world has `settings` that it must record.
fn world(seed: u64, preset: &str, size: Size, settings: &[(&str, &str)]) -> Save<'static> {
    let mut recipe = Recipe::preset(preset).unwrap().with_size(size);
    settings.iter().for_each(|(key, value)| recipe.set(key, value).unwrap());
    let meta = Meta { id: "id".into(), name: "name".into(), seed: seed.into(), created_at: 1 };
    let version = if settings.is_empty() { FormatVersion::V1 } else { FormatVersion::V2 };
    generate_save(&meta, &recipe, version, &|_| ()).unwrap()
}

/// Settings that fit continents and oceans into a few hundred tiles.
const VARIED: [(&str, &str); 3] = [
    ("elevation.scale", "0.006"),
    ("elevation.continentScale", "0.0015"),
    ("elevation.oceanScale", "0.0009"),
];

fn findings(file: Vec<u8>) -> Vec<Finding> {
    validate(&Contents::new(file).unwrap(), &Default::default()).unwrap()
}

fn findings_of(save: &Save) -> Vec<Finding> {
    findings(v1(save))
}

fn holes_of(save: &Save) -> Vec<Finding> {
    Vec::from_iter(findings_of(save).into_iter().filter(|it| it.code != Code::LayersDisagree))
}

/// Fails unless an edited save has no error, with or without its seed, and `repair` leaves it as it
/// is. Returns whether that calls it right.
#[track_caller]
fn assert_kept(save: &Save, what: &str) -> bool {
    let file = Contents::new(v1(save)).unwrap();
    let repaired = repair(&file, &Options::default()).unwrap();
    let findings = [repaired.account.findings.clone(), validate::findings(&file, None).unwrap()];
    assert!(!findings.concat().iter().any(Finding::is_error), "{what}: {findings:#?}");
    assert!(memory::collect(|out| repaired.write(out)).unwrap() == *file, "{what}");
    repaired.account.is_lossless()
}

#[test]
fn the_generators_zeros_are_no_holes() {
    let oddities: [&[(&str, &str)]; 7] = [
        &[],
        &VARIED,
        &[("map.islandMode", "true")],
        &[("map.seaLevel", "0.95"), ("map.minLandRatio", "0")],
        &[("elevation.oceanStrength", "1.1"), ("elevation.scale", "0.01")],
        &[("temperature.elevationCooling", "2"), ("humidity.elevationDrying", "1.5")],
        &[("rivers.humidityBoost", "0"), ("rivers.primaryScale", "0.005")],
    ];
    let sizes = [(1, 1), (1, 900), (900, 1), (3, 500), (500, 2), (16, 16), (64, 64), (300, 90)];
    let mut seed = 0;
    for settings in oddities {
        for (width, height) in sizes.repeat(4) {
            seed += 1;
            let mut save = world(seed, "classic", Size::new(width, height), settings);
            assert_eq!(findings_of(&save), [], "seed {seed}, {width}x{height}, {settings:?}");
            save.header.remove("generator").unwrap();
            assert_eq!(findings_of(&save), [], "seed {seed}, with its recipe unknown");
        }
    }
}

#[test]
fn no_fresh_world_of_any_preset_or_shape_has_a_finding() {
    let sizes = [(64, 64), (320, 130), (1500, 8), (8, 1500), (900, 32), (257, 1)];
    for preset in sov_worldgen::recipe::PRESETS.iter().map(|preset| preset.name) {
        for (seed, (width, height)) in (0..).zip(sizes) {
            let save = world(seed, preset, Size::new(width, height), &[]);
            let (file, deep) = (
                Contents::new(v1(&save)).unwrap(),
                validate::Options { deep: true, ..Default::default() },
            );
            assert_eq!(findings_of(&save), [], "{preset}, seed {seed}");
            assert_eq!(validate(&file, &deep).unwrap(), [], "{preset}, seed {seed}");
        }
    }
}

#[test]
fn painted_zeros_are_never_erased() {
    let (size, mut random) = (Size::new(400, 150), fastrand::Rng::with_seed(1));
    for seed in 0..6 {
        let generated = world(seed, "classic", size, &VARIED);
        for layer in Layer::ALL {
            let (x, y) = (random.usize(..100), random.usize(..100));
            let line = Rect::new(x, y, random.usize(70..300), 1);
            let band = Rect::new(0, y, size.width, random.usize(1..20));
            let stroke = |_| {
                Rect::new(
                    random.usize(..100),
                    random.usize(..100),
                    random.usize(70..300),
                    random.usize(1..50),
                )
            };
            for area in [line, band, size.bounds()].into_iter().chain([(); 6].map(stroke)) {
                let (mut save, what) = (generated.clone(), format!("seed {seed}, {layer}, {area}"));
                paint(&mut save, layer, area, &vec![0; layer.tile_bytes()]);
                let is_right = assert_kept(&save, &what);
                // In the other layers, the zeros around a stroke can make it byte for byte a hole.
                assert!(
                    is_right && holes_of(&save).is_empty()
                        || !layer.is_float()
                        || area == size.bounds(),
                    "{what}"
                );
            }
        }
        let mut raised = generated.clone();
        paint(&mut raised, Layer::Elevation, Rect::new(20, 20, 350, 60), &0.6f32.to_le_bytes());
        assert!(
            assert_kept(&raised, "new land with its old biomes") && holes_of(&raised).is_empty()
        );
    }
}

#[test]
fn conquest_by_nation_0_and_mined_out_resources_are_play() {
    let (size, mut random) = (Size::new(400, 150), fastrand::Rng::with_seed(2));
    for seed in 0..12 {
        let generated = world(
            seed,
            ["classic", "earthlike"][seed as usize % 2],
            size,
            &VARIED[..3 - seed as usize % 2 * 3],
        );
        let band = Rect::new(0, random.usize(..100), size.width, random.usize(1..50));
        for area in [size.bounds(), band, Rect::new(random.usize(..100), 40, 290, 70)] {
            for layers in [
                &[Layer::Ownership][..],
                &[Layer::ResourceDensity],
                &[Layer::ResourceType, Layer::ResourceDensity],
            ] {
                let mut save = generated.clone();
                layers.iter().for_each(|&layer| paint_land(&mut save, layer, area, 0));
                assert_kept(&save, &format!("seed {seed}, {layers:?}, {area}"));
            }
        }
        let mut save = generated.clone();
        let densities = save.layers.bytes_mut(Layer::ResourceDensity).unwrap();
        densities.iter_mut().filter(|_| random.u8(..10) < seed as u8).for_each(|it| *it = 0);
        assert_kept(&save, &format!("seed {seed}, scattered mines"));
    }
}

#[test]
fn no_resources_and_nation_0_everywhere_is_not_undone() {
    for (preset, settings) in [("classic", &VARIED[..]), ("earthlike", &[])] {
        let mut save = world(1, preset, Size::new(400, 150), settings);
        for layer in [Layer::ResourceType, Layer::ResourceDensity, Layer::Ownership] {
            paint(&mut save, layer, Rect::new(0, 0, 400, 150), &[0]);
        }
        assert!(!assert_kept(&save, preset));
        // It is also what zeros up to the end of the file look like.
        assert_eq!(Vec::from_iter(holes_of(&save).iter().map(|it| it.code)), [Code::Zeroed]);
    }
}

#[test]
fn soft_edits_of_any_size_are_never_called_damage() {
    let mut random = fastrand::Rng::with_seed(3);
    for (seed, (preset, width)) in
        (0..).zip([("island", 400), ("classic", 512), ("earthlike", 300)])
    {
        let size = Size::new(width, 150);
        let generated = world(seed, preset, size, &[]);
        for round in 0..30 {
            let (mut save, layer) = (generated.clone(), Layer::ALL[round % 3]);
            let middle = [random.usize(..width), [0, 5, 145, random.usize(..150)][round % 4]];
            let radius = [8.0, 30.0, 100.0, 250.0, 9000.0][round % 5];
            let change = random.f32() * 0.6 - 0.3;
            let floats = save.layers.bytes_mut(layer).unwrap().as_chunks_mut().0;
            for (tile, float) in floats.iter_mut().enumerate() {
                let [x, y] = [tile % width, tile / width];
                let distance = (x.abs_diff(middle[0]) as f32).hypot(y.abs_diff(middle[1]) as f32);
                let weight = (1.0 - distance / radius).max(0.0);
                *float =
                    (f32::from_le_bytes(*float) + change * weight).clamp(0.0, 1.0).to_le_bytes();
            }
            let what = format!("{preset}, {layer}, {middle:?}, {radius}, {change}");
            let file = Contents::new(v1(&save)).unwrap();
            let mut findings = repair(&file, &Options::default()).unwrap().account.findings;
            findings.retain(|it| it.code != Code::LayersDisagree);
            assert_eq!(findings, [], "{what}");
        }
    }
}

#[test]
fn a_plateau_with_hard_edges_is_no_sign_of_damage() {
    let mut save = world(1, "classic", Size::new(400, 150), &VARIED);
    paint(&mut save, Layer::Temperature, Rect::new(0, 0, 400, 60), &[0; 4]);
    let temperatures = save.layers.bytes_mut(Layer::Temperature).unwrap().as_chunks_mut().0;
    // The cold fades in, as at a pole.
    for (tile, float) in temperatures.iter_mut().enumerate().skip(60 * 400) {
        *float = ((tile / 400 - 59) as f32 / 250.0).to_le_bytes();
    }
    let plateau = Rect::new(150, 20, 50, 20);
    paint(&mut save, Layer::Temperature, plateau, &0.2f32.to_le_bytes());
    let is_suspect = |save: &Save| validate::is_suspect(&Contents::new(v1(save)).unwrap()).unwrap();
    assert!(is_suspect(&save));

    let sea = save.header.sea_level().unwrap() as f32;
    for at in plateau.rows().flat_map(|y| plateau.columns().map(move |x| Point::new(x, y))) {
        let is_land = save.layers.value(Layer::Elevation, at).unwrap() > sea;
        save.layers.set_value(Layer::Elevation, at, if is_land { 1.0 } else { 0.001 }).unwrap();
    }
    assert!(!is_suspect(&save));
}

#[test]
fn repeated_blocks_of_floats_are_found_without_a_deep_check() {
    let (mut random, mut harmful, mut found) = (fastrand::Rng::with_seed(4), 0, 0);
    for (seed, preset) in (0..).zip(["classic", "highlands", "earthlike"]) {
        let save = world(seed, preset, Size::new(300, 200), &[]);
        let file = v1(&save);
        for layer in [Layer::Elevation, Layer::Temperature, Layer::Humidity].repeat(10) {
            let (place, length) = (place(&save, layer), [512, 4096][random.usize(..2)]);
            let [from, to] =
                [(); 2].map(|()| random.usize(place.start..place.end - 5000).next_multiple_of(512));
            let broken = overwritten(&file, to, &file[from..from + length]);
            harmful += usize::from(broken != file);
            found += usize::from(findings(broken).iter().any(Finding::is_error));
        }
    }
    // Polar zeros that land on others, or nearly, show no break.
    assert!(100 * found >= 95 * harmful, "{found} of {harmful}");
}

#[test]
fn an_edit_that_is_byte_for_byte_a_hole_is_named_and_left() {
    let save = aligned(&world(42, "classic", Size::new(256, 100), &[]), Layer::Elevation, 0, 0);
    let backup = Contents::new(v1(&save)).unwrap();
    for area in [Rect::new(0, 40, 256, 3), Rect::new(128, 40, 128, 1)] {
        let mut save = save.clone();
        paint(&mut save, Layer::Humidity, area, &[0; 4]);
        assert!(!assert_kept(&save, "whole sectors"));
        assert_eq!(Vec::from_iter(findings_of(&save).iter().map(|it| it.code)), [Code::Zeroed]);

        let file = Contents::new(v1(&save)).unwrap();
        let kept = repair(&file, &Options { backup: Some(&backup), ..Options::default() }).unwrap();
        assert!(memory::collect(|out| kept.write(out)).unwrap() == *file, "{area}");
        assert!(!kept.account.is_lossless());
    }
}

/// `save` with a name of the length that puts a tile `past` bytes after the start of a sector.
fn aligned(save: &Save<'static>, layer: Layer, tile: usize, past: usize) -> Save<'static> {
    let (mut save, at) = (save.clone(), place(save, layer).start + tile * layer.tile_bytes());
    let padding = " ".repeat(past.wrapping_sub(at) % 512);
    save.header.set_name(&format!("name{padding}")).map(|()| save).unwrap()
}

#[test]
fn a_band_of_any_values_is_kept_wherever_the_sectors_fall() {
    let (generated, mut random) =
        (world(5, "highlands", Size::new(256, 100), &[]), fastrand::Rng::with_seed(5));
    for past in (509..516).chain((8..500).step_by(31)) {
        let mut warmer = aligned(&generated, Layer::Temperature, 0, past);
        let floats = warmer.layers.bytes_mut(Layer::Temperature).unwrap().as_chunks_mut().0;
        for float in &mut floats[40 * 256..60 * 256] {
            *float = (f32::from_le_bytes(*float) * 0.9 + 0.05).to_le_bytes();
        }
        assert_kept(&warmer, &format!("warmer, {past}"));

        let mut ore = aligned(&generated, Layer::ResourceDensity, 0, past);
        paint(&mut ore, Layer::ResourceType, Rect::new(0, 40, 256, 4), &[2]);
        let densities = ore.layers.bytes_mut(Layer::ResourceDensity).unwrap();
        densities[40 * 256..44 * 256].fill_with(|| random.u8(40..220));
        assert_kept(&ore, &format!("ore, {past}"));
    }
    let mut dithered = generated.clone();
    dithered.layers.bytes_mut(Layer::Ownership).unwrap().fill_with(|| [1, 40][random.usize(..2)]);
    assert_kept(&dithered, "dithered owners");
}

#[test]
fn another_climate_is_kept_wherever_the_sectors_fall() {
    let cold = [("temperature.elevationCooling", "2")];
    for (seed, settings) in [(168, &[][..]), (168, &cold), (3, &cold)] {
        let generated = world(seed, "classic", Size::new(300, 90), settings);
        for fields in [&[Layer::Temperature][..], &[Layer::Temperature, Layer::Humidity]] {
            for past in (0..512).step_by(37) {
                let mut save = aligned(&generated, Layer::Temperature, 0, past);
                for &layer in fields {
                    for float in save.layers.bytes_mut(layer).unwrap().as_chunks_mut().0 {
                        *float = (f32::from_le_bytes(*float) - 0.15).max(0.0).to_le_bytes();
                    }
                }
                assert_kept(&save, &format!("seed {seed}, {settings:?}, {fields:?}, {past}"));
            }
        }
    }
}

#[test]
fn a_foreign_block_is_no_soft_edit_for_being_nearly_right_at_its_ends() {
    let save = aligned(&world(1, "classic", Size::new(400, 150), &VARIED), Layer::Elevation, 0, 0);
    let (mut broken, block) = (save.clone(), 128 * 101..128 * 161);
    let floats = broken.layers.bytes_mut(Layer::Elevation).unwrap().as_chunks_mut().0;
    for tile in block.clone() {
        let change = (1 + (tile - block.start).min(block.end - tile)) as f32 / 20_000.0;
        floats[tile] = (f32::from_le_bytes(floats[tile]) * (1.0 - change) + change).to_le_bytes();
    }
    let broken = Contents::new(v1(&broken)).unwrap();
    let repaired = repair(&broken, &Options::default()).unwrap();
    assert!(memory::collect(|out| repaired.write(out)).unwrap() == v1(&save));
}

#[test]
fn the_copy_from_before_an_edit_does_not_undo_a_tile_at_the_start_of_a_sector() {
    let generated = world(1, "classic", Size::new(400, 150), &VARIED);
    let tile = generated.layers.bytes(Layer::RiverMask).iter().rposition(|&it| it == 1).unwrap();
    let mut save = aligned(&generated, Layer::RiverMask, tile, 0);
    let backup = Contents::new(v1(&save)).unwrap();
    save.layers.bytes_mut(Layer::RiverMask).unwrap()[tile] = 0;
    let file = Contents::new(v1(&save)).unwrap();
    let repaired = repair(&file, &Options { backup: Some(&backup), ..Options::default() }).unwrap();
    assert!(memory::collect(|out| repaired.write(out)).unwrap() == *file);
}

#[test]
fn two_strokes_that_meet_across_the_edge_are_not_erased() {
    let generated = world(1, "classic", Size::new(400, 150), &VARIED);
    for strokes in [
        [Rect::new(350, 40, 50, 1), Rect::new(0, 41, 50, 1)],
        [Rect::new(0, 40, 400, 3), Rect::new(0, 43, 50, 1)],
        [Rect::new(330, 39, 70, 1), Rect::new(0, 40, 400, 3)],
    ] {
        let mut save = generated.clone();
        strokes.iter().for_each(|&area| paint(&mut save, Layer::Elevation, area, &[0; 4]));
        assert_kept(&save, &format!("{strokes:?}"));
    }
}

#[test]
fn a_stroke_that_steps_up_a_row_is_not_erased() {
    for width in [300, 256] {
        let generated = world(42, "classic", Size::new(width, 200), &[]);
        let half = width / 2;
        let line = [Rect::new(0, 100, half, 1), Rect::new(half, 99, half, 1)];
        let thick = [Rect::new(0, 100, 99, 9), Rect::new(90, 99, width - 90, 9)];
        let posts = [0, width - 1].map(|x| Rect::new(x, 0, 1, 200));
        for strokes in [&line[..], &thick, &[posts[0], Rect::new(0, 100, width, 1), posts[1]]] {
            let mut save = aligned(&generated, Layer::Elevation, 0, 100);
            strokes.iter().for_each(|&area| paint(&mut save, Layer::Elevation, area, &[0; 4]));
            assert_kept(&save, &format!("{width}, {strokes:?}"));
        }
    }
}

#[test]
fn frames_and_sloping_lines_are_not_erased() {
    type Drawing = fn(usize, usize) -> bool;
    let drawings: [(_, _, Size, Layer, Drawing); 4] = [
        (42, "classic", Size::new(300, 200), Layer::Humidity, |x, y| {
            !(4..296).contains(&x) || !(4..196).contains(&y)
        }),
        (204, "highlands", Size::new(333, 111), Layer::Elevation, |x, y| {
            !(3..330).contains(&x) || !(3..108).contains(&y)
        }),
        (58, "earthlike", Size::new(256, 160), Layer::Elevation, |x, y| {
            (22..27).contains(&(y + (x + 64) / 128))
        }),
        (42, "classic", Size::new(300, 200), Layer::Elevation, |x, y| {
            [137, 140].map(|top| top + (x + 75) / 150).contains(&y)
        }),
    ];
    for (seed, preset, size, layer, is_black) in drawings {
        let mut save = aligned(&world(seed, preset, size, &[]), layer, 0, 100);
        let tiles = (0..size.tiles()).map(|tile| size.point_at(tile));
        for at in tiles.filter(|at| is_black(at.x, at.y)) {
            save.layers.set_value(layer, at, 0.0).unwrap();
        }
        assert_kept(&save, &format!("{preset} {seed}, {layer}"));
    }
}

#[test]
fn a_sloping_line_of_one_biome_is_not_erased_in_any_row() {
    let lines = [
        (9101, "classic", Size::new(300, 200), 0..300, 1, 3),
        (9104, "earthlike", Size::new(256, 200), 16..218, -1, 2),
    ];
    for (seed, preset, size, columns, step, thickness) in lines {
        let generated = world(seed, preset, size, &[]);
        let middle = usize::midpoint(columns.start, columns.end);
        for (top, biome) in (1..195_usize).flat_map(|top| [(top, 0), (top, 5)]) {
            let mut save = generated.clone();
            let left = Rect::new(columns.start, top, middle - columns.start, thickness);
            let right =
                Rect::new(middle, top.wrapping_add_signed(step), columns.end - middle, thickness);
            for half in [left, right] {
                paint(&mut save, Layer::BiomeIds, half, &[biome]);
            }
            assert_kept(&save, &format!("{preset}, biome {biome} in row {top}"));
        }
    }
}

#[test]
fn a_moved_hole_that_may_be_a_line_is_still_named() {
    let mut save =
        aligned(&world(42, "classic", Size::new(300, 200), &[]), Layer::Elevation, 0, 100);
    paint(&mut save, Layer::Elevation, Rect::new(50, 40, 128, 1), &[0; 4]);
    assert!(!assert_kept(&save, "a sector's length"));
}

#[test]
fn a_hole_is_restored_after_another_header_has_moved_it() {
    let save = aligned(&world(42, "classic", Size::new(300, 200), &[]), Layer::Elevation, 0, 100);
    let (file, at) = (v1(&save), place(&save, Layer::Elevation).start + 4 * 30_111);
    let broken = Contents::new(filled(&file, at..at + 4096, 0)).unwrap();
    let repaired = repair(&broken, &Options::default()).unwrap();
    assert!(memory::collect(|out| repaired.write(out)).unwrap() == file);
}

#[test]
fn holes_one_above_the_other_are_no_shape() {
    let save = world(1, "classic", Size::new(500, 60), &VARIED);
    let (file, first) = (v1(&save), place(&save, Layer::Elevation).start.next_multiple_of(512));
    for (byte, count) in [(0, 2), (0, 20), (0xFF, 20)] {
        let starts = (first + 20_480..).step_by(3072).take(count);
        let broken = starts.fold(file.clone(), |file, at| filled(&file, at..at + 2560, byte));
        let broken = Contents::new(broken).unwrap();
        let repaired = repair(&broken, &Options::default()).unwrap();
        assert!(memory::collect(|out| repaired.write(out)).unwrap() == file, "{count} of {byte}");
    }
}

#[test]
fn damage_inside_a_wide_edit_does_not_take_the_edit_with_it() {
    let generated = world(1, "classic", Size::new(400, 150), &VARIED);
    for layer in [Layer::Temperature, Layer::Humidity] {
        for area in [Rect::new(0, 50, 400, 40), Rect::new(0, 0, 400, 150)] {
            let mut save = generated.clone();
            paint(&mut save, layer, area, &0.5f32.to_le_bytes());
            assert_kept(&save, &format!("{layer}, {area}"));
            let (file, at) =
                (v1(&save), (place(&save, layer).start + 4 * 400 * 70).next_multiple_of(512));
            for (length, byte) in [(4096, 0), (4096, 0xFF), (4, 0xFF)] {
                let broken = Contents::new(filled(&file, at..at + length, byte)).unwrap();
                let repaired = repair(&broken, &Options::default()).unwrap();
                let mended = memory::collect(|out| repaired.write(out)).unwrap();
                let (before, after) = (..at - 4, at + length + 4..);
                assert!(
                    mended[before] == file[before] && mended[after.clone()] == file[after],
                    "{layer}, {area}, {byte}"
                );
                assert!(!repaired.account.is_lossless());
            }
        }
    }
}

#[test]
fn a_blank_map_has_no_holes() {
    for size in [Size::new(20, 20), Size::new(64, 64), Size::new(300, 7)] {
        let meta = Meta { id: "id".into(), name: "name".into(), seed: 1.into(), created_at: 1 };
        let header = sov_savefmt::Header::new(&meta, size, 0.4, &[]).unwrap();
        let save = Save::new(header, sov_savefmt::Layers::zeroed(size).unwrap());
        assert_eq!(holes_of(&save), [], "{size}");
    }
}

#[test]
fn blank_ownership_is_placed_at_its_own_layer() {
    let size = Size::new(300, 200);
    for seed in [42, 90210] {
        let mut save = world(seed, "classic", size, &[]);
        paint(&mut save, Layer::Ownership, size.bounds(), &[0]);
        let [finding] = &findings_of(&save)[..] else { panic!("expected one finding") };
        assert_eq!((finding.place.layer, finding.is_error()), (Some(Layer::Ownership), false));
    }
}

#[test]
fn a_heightmaps_black_band_is_no_hole() {
    let mut save = world(3, "earthlike", Size::new(200, 200), &[]);
    save.header.set_raw("generator", r#"{"heightmap":true}"#).unwrap();
    paint(&mut save, Layer::Elevation, Rect::new(0, 90, 200, 25), &[0; 4]);
    assert_eq!(holes_of(&save), []);
}

#[test]
fn holes_are_found_in_every_layer() {
    let saves = [1, 2, 3].map(|seed| world(seed, "classic", Size::new(400, 150), &VARIED));
    for layer in Layer::ALL {
        let (mut random, mut harmful, mut found) = (fastrand::Rng::with_seed(layer as u64), 0, 0);
        for save in saves.iter().flat_map(|save| [save; 30]) {
            let (file, place, length) = (v1(save), place(save, layer), random.usize(512..9000));
            let at = random.usize(place.start..place.end - length);
            let holed = filled(&file, at..at + length, 0);
            let covers = |finding: &Finding| {
                let bytes = finding.place.bytes.clone().unwrap();
                finding.code == Code::Zeroed
                    && bytes.start <= at as u64
                    && bytes.end >= (at + length) as u64
            };
            harmful += usize::from(holed != file);
            found += usize::from(findings(holed).iter().any(covers));
        }
        assert!(100 * found >= 90 * harmful, "{layer}: {found} of {harmful}");
    }
}
