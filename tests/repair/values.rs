//! `bad-value`, and `--from-seed`.

use fastrand::Rng;
use sov_savefmt::{Layer, Save, keys};

use super::harm::{flipped, overwritten};
use super::worlds::{SIZE, conquered, place, played, v1, v2, world};
use super::{Case, bytes_of};

fn bad_value(layer: Layer) -> Option<Vec<u8>> {
    match layer {
        Layer::Elevation => Some(f32::NAN.to_le_bytes().into()),
        Layer::Temperature => Some((-0.25f32).to_le_bytes().into()),
        Layer::Humidity => Some(f32::INFINITY.to_le_bytes().into()),
        Layer::ResourceDensity => None,
        _ => Some(vec![200]),
    }
}

#[test]
fn bad_tiles_come_from_the_seed_in_both_versions() {
    let (save, mut random) = (world(1), Rng::with_seed(1));
    for (layer, value) in Layer::ALL.into_iter().filter_map(|it| Some((it, bad_value(it)?))) {
        let tile = random.usize(..SIZE.tiles());
        let at = place(&save, layer).start + tile * value.len();
        let broken = overwritten(&v1(&save), at, &value);
        let case = Case::new(&*broken);
        let finding = &case.findings(&["bad-value"])[0];
        assert_eq!(
            (bytes_of(finding), &finding["layer"]),
            (at..at + value.len(), &layer.key().into())
        );
        assert_eq!(finding["area"]["y"], tile / SIZE.width);

        let code = layer.changes_in_play().into();
        case.repair(code, "").is(&v1(&save));
        Case::new(v2(&Save::decode(&broken).unwrap())).repair(code, "").is(&v2(&save));
    }
}

#[test]
fn foreign_bytes_are_replaced_even_where_they_are_in_range() {
    let (save, mut random) = (world(1), Rng::with_seed(2));
    for layer in [Layer::Elevation, Layer::Temperature, Layer::Humidity, Layer::BiomeIds] {
        let garbage: Vec<u8> = (0..4096).map(|_| random.u8(..)).collect();
        let at = place(&save, layer).start + random.usize(..10_000);
        Case::new(overwritten(&v1(&save), at, &garbage)).repair(0, "").is(&v1(&save));
    }
}

#[test]
fn without_a_source_bad_tiles_come_from_their_neighbours() {
    let mut save = world(1);
    save.header.set(keys::SEED, "not the seed").unwrap();
    let tile = 50 * SIZE.width + 70;
    let file = overwritten(&v1(&save), place(&save, Layer::Elevation).start + 4 * tile, &[0xFF; 4]);
    let file = overwritten(&file, place(&save, Layer::BiomeIds).start + tile, &[99]);
    let mended = Case::new(file).repair(1, "");
    assert_eq!(mended.origins("elevation"), ["kept", "guessed", "kept"]);
    assert!(mended.report["notes"][0].as_str().unwrap().contains("seed is refused"));

    let height = |save: &Save, tile: usize| f32::from_le_bytes(save.layers.elevation()[tile]);
    let mended = Save::decode(&mended.bytes).unwrap();
    let mean = (height(&save, tile - SIZE.width) + height(&save, tile + SIZE.width)) / 2.0;
    assert!((height(&mended, tile) - mean).abs() < 1e-6);
    let biomes = save.layers.bytes(Layer::BiomeIds);
    assert_eq!(mended.layers.bytes(Layer::BiomeIds)[tile], biomes[tile - SIZE.width]);
}

#[test]
fn a_point_off_the_map_is_restored_or_dropped() {
    let save = world(1);
    let with_points = |edit: fn(&mut Vec<sov_savefmt::StrategicPoint>)| {
        let (mut broken, mut points) = (save.clone(), save.header.points().unwrap());
        edit(&mut points);
        broken.header.set(keys::POINTS, &points).unwrap();
        Case::new(v1(&broken))
    };
    let moved = with_points(|points| points[3].x = 9999);
    moved.findings(&["bad-value"]);
    moved.repair(0, "").is(&v1(&save));

    let added =
        with_points(|points| points.push(sov_savefmt::StrategicPoint { y: 120, ..points[0] }));
    assert_eq!(added.repair(1, "").is(&v1(&save)).origins("header.strategicPoints"), ["dropped"]);
}

#[test]
fn a_sea_level_out_of_range_comes_from_the_seed() {
    let mut broken = world(1);
    broken.header.set(keys::SEA_LEVEL, &7).unwrap();
    Case::new(v1(&broken)).repair(0, "").is(&v1(&world(1)));
}

#[test]
fn from_seed_restores_terrain_and_leaves_play_alone() {
    let (save, mut random) = (conquered(world(3)), Rng::with_seed(3));
    let at = place(&save, Layer::Humidity).start + 4 * random.usize(..SIZE.tiles());
    let case = Case::new(flipped(&v1(&save), at));
    assert_eq!(case.repair(1, "").is(&case.broken).losses(), ["humidity"]);
    case.repair(0, "--from-seed").is(&v1(&save));
    for encode in [v1, v2] {
        Case::new(encode(&played(3))).repair(0, "--from-seed").is(&encode(&save));
    }
}
