//! Verdicts that once went wrong.

use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{Biome, Layer, Meta, Point, Rect, Save, Size, keys};
use sov_worldgen::Recipe;

use super::Case;
use super::harm::{filled, find, overwritten};
use super::worlds::{conquered, games, generated, paint, paint_land, place, v1, v2, world};
use crate::support::Scratch;

pub const SIZE: Size = Size::new(300, 200);

pub fn classic() -> Save<'static> {
    games(42, SIZE)
}

fn earthlike(seed: u64, size: Size) -> Save<'static> {
    generated(seed, &Recipe::preset("earthlike").unwrap().with_size(size), V1)
}

fn with_backup(broken: impl Into<Vec<u8>>, original: &[u8]) -> Case {
    Case::new(broken).with("backup.sov", original)
}

#[test]
fn owned_sea_may_be_a_block_from_elsewhere() {
    let save = earthlike(7, SIZE);
    let (file, owners) = (v1(&save), place(&save, Layer::Ownership));
    let at = owners.start.next_multiple_of(512);
    let case = Case::new(filled(&file, at..at + 512, 1));
    case.scratch.run(1, "repair broken.sov -o kept.sov");
    assert!(case.scratch.read("kept.sov") == case.broken);
}

#[test]
fn a_write_torn_over_another_world_takes_an_older_backup() {
    let (older, other) = (earthlike(7, SIZE), v1(&earthlike(8, SIZE)));
    let mut save = conquered(older.clone());
    save.header.set(keys::ID, &Meta::new_id(1_800_000_000_000, 2)).unwrap();
    save.header.set(keys::CREATED_AT, &1_800_000_000_000_u64).unwrap();
    let file = v1(&save);
    for layer in &Layer::ALL[..3] {
        for offset in [0, 20_000] {
            let at = (place(&save, *layer).start + offset + 100).next_multiple_of(512);
            let case = with_backup([&file[..at], &other[at..]].concat(), &v1(&older));
            let mended = case.repair(1, "--backup backup.sov").bytes;
            assert_eq!(Save::decode(&mended).unwrap().layers, older.layers, "{layer}, {offset}");
        }
    }
}

#[test]
fn a_write_torn_in_the_header_does_not_pass_off_the_earlier_play() {
    let later = earthlike(7, SIZE);
    let mut earlier = conquered(later.clone());
    earlier.header.set_name("Before").unwrap();
    let (later, earlier) = (v1(&later), v1(&earlier));
    for at in [512, 1024, 1536, 2048] {
        Case::new([&later[..at], &earlier[at..]].concat()).repair(1, "");
    }
}

#[test]
fn the_first_sectors_of_an_earlier_save_give_way_to_the_backup() {
    let (mut earlier, file) = (classic(), v1(&classic()));
    earlier.header.set(keys::ID, &Meta::new_id(1_600_000_000_000, 1)).unwrap();
    earlier.header.set(keys::CREATED_AT, &1_600_000_000_000_u64).unwrap();
    let past_the_header = place(&earlier, Layer::Elevation).start.next_multiple_of(512) + 1024;
    for name in ["Before", "Île de Brum", "The evening before the storm"] {
        earlier.header.set_name(name).unwrap();
        for end in [512, 1024, past_the_header] {
            let case = with_backup(overwritten(&file, 0, &v1(&earlier)[..end]), &file);
            assert_eq!(case.repair(1, "--backup backup.sov").is(&file).losses(), ["header"]);
        }
    }
}

#[test]
fn a_hole_does_not_take_the_edits_since_a_backup_with_it() {
    let backup = earthlike(7, SIZE);
    let mut save = conquered(backup.clone());
    paint(&mut save, Layer::Humidity, Rect::new(100, 50, 80, 1), &[0; 4]);
    paint(&mut save, Layer::Temperature, Rect::new(0, 90, 300, 3), &0.5f32.to_le_bytes());
    let file = v1(&save);
    let case = with_backup(filled(&file, 65_536..81_920, 0), &v1(&backup));
    case.repair(1, "--backup backup.sov").is(&file);
}

#[test]
fn inserted_and_dropped_bytes_are_put_back_in_line() {
    let file = v1(&earthlike(7, SIZE));
    let at = file.len() - 110_000;
    let case = with_backup([&file[..at], b"sixteen new ones", &file[at..]].concat(), &file);
    assert_eq!(case.findings(&["shifted"])[0]["offset"], at);
    case.repair(0, "--backup backup.sov").is(&file);
    case.repair(0, "").is(&file);

    let file = v1(&conquered(classic()));
    let dropped = [&file[..300_000], &file[300_004..]].concat();
    let twice = [&dropped[..500_001], b"and more", &dropped[500_001..]].concat();
    for broken in [dropped, twice] {
        let case = with_backup(broken, &file);
        case.repair(0, "--backup backup.sov").is(&file);
        case.repair(0, "").is(&file);
    }
}

#[test]
fn a_digit_that_was_dropped_from_the_header_comes_back() {
    let file = v1(&classic());
    let at = find(&file, "\"seaLevel\":0.37") + "\"seaLevel\":0.".len();
    let case = with_backup([&file[..at], &file[at + 1..]].concat(), &file);
    case.repair(0, "--backup backup.sov").is(&file);
    assert_eq!(case.repair(0, "").is(&file).origins("header.seaLevel"), ["regenerated"]);

    let at = find(&file, "Brume");
    let case = with_backup([&file[..at], &file[at + 1..]].concat(), &file);
    assert_eq!(case.repair(1, "").losses(), ["header, the rest"]);
    case.repair(0, "--backup backup.sov").is(&file);
}

#[test]
fn a_difference_from_a_copy_is_named_and_taken_only_on_request() {
    let (save, file) = (classic(), v1(&classic()));
    let start = place(&save, Layer::Ownership).start.next_multiple_of(4096) + 8192;
    let renamed = overwritten(&file, find(&file, "Brume"), b"Plume");
    for (broken, place) in
        [(filled(&file, start..start + 4096, 7), "ownership, rows"), (renamed, "`name`")]
    {
        let case = with_backup(broken, &file);
        let said = case.scratch.run(1, "repair broken.sov --backup backup.sov -o kept.sov").stdout;
        assert!(
            said.contains(place) && said.contains("--from-backup") && !said.contains("healthy"),
            "{said}"
        );
        assert!(case.scratch.read("kept.sov") == case.broken);
        case.repair(0, "--backup backup.sov --from-backup").is(&file);
        case.refuses("--from-backup", &["--backup"]);
    }
}

#[test]
fn a_damaged_backup_does_not_spoil_a_sound_save() {
    let file = v1(&conquered(classic()));
    for backup in
        [filled(&file, 65_536..69_632, 0), overwritten(&file, 65_536, &file[131_072..135_168])]
    {
        with_backup(&*file, &backup).repair(0, "--backup backup.sov").is(&file);
    }
}

#[test]
fn what_is_in_doubt_in_a_backup_is_a_loss() {
    let mut save = earthlike(7, SIZE);
    let (file, types) = (v1(&save), place(&save, Layer::ResourceType));
    paint(&mut save, Layer::ResourceType, Rect::new(60, 60, 150, 80), &[0]);
    let case = with_backup(&file[..types.start], &v1(&save));
    assert_eq!(case.repair(1, "--backup backup.sov").losses(), ["resourceType"]);
}

#[test]
fn noise_does_not_take_the_play_since_a_backup_with_it() {
    let (backup, mut random) = (earthlike(7, SIZE), fastrand::Rng::with_seed(1));
    let mut save = conquered(backup.clone());
    paint_land(&mut save, Layer::ResourceDensity, Rect::new(0, 100, 300, 50), 9);
    let file = v1(&save);
    for layer in [Layer::BiomeIds, Layer::RiverMask, Layer::ResourceType] {
        let at = place(&save, layer).start.next_multiple_of(512) + 20_480;
        for block in [vec![0xFF; 1024], Vec::from_iter((0..1024).map(|_| random.u8(..)))] {
            let broken = overwritten(&file[..file.len() - 300], at, &block);
            with_backup(broken, &v1(&backup)).repair(1, "--backup backup.sov").is(&file);
        }
    }
}

#[test]
fn a_lost_header_and_a_shift_do_not_disown_the_backup() {
    let file = v1(&classic());
    let at = place(&classic(), Layer::RiverMask).start + 1000;
    let broken = [&filled(&file, 0..8192, 0)[..at], b"sixteen new ones", &file[at..]].concat();
    with_backup(broken, &file).repair(1, "--backup backup.sov").is(&file);
}

#[test]
fn a_block_of_other_rivers_is_no_edit() {
    let save = earthlike(7, SIZE);
    let (file, other) = (v1(&save), earthlike(8, SIZE));
    let (rivers, mut harmful) = (place(&save, Layer::RiverMask), 0);
    for at in (rivers.start.next_multiple_of(512)..rivers.end - 4096).step_by(8192) {
        let block = &other.layers.bytes(Layer::RiverMask)[at - rivers.start..][..4096];
        let case = Case::new(overwritten(&file, at, block));
        if case.broken != file {
            harmful += 1;
            let run = case.scratch.command("repair broken.sov -o out.sov").output().unwrap();
            assert!(run.status.code() == Some(1) || case.scratch.read("out.sov") == file, "{at}");
        }
    }
    assert!(harmful > 3);
}

#[test]
fn both_halves_of_a_swap_come_back() {
    let save = earthlike(7, SIZE);
    let file = v1(&save);
    for (layers, length) in [
        ([Layer::RiverMask, Layer::ResourceType], 4096),
        ([Layer::RiverMask, Layer::ResourceDensity], 16_384),
        ([Layer::Elevation, Layer::BiomeIds], 512),
    ] {
        let [a, b] = layers.map(|it| (place(&save, it).start + 24_000).next_multiple_of(512));
        let once = overwritten(&file, a, &file[b..b + length]);
        let case = with_backup(overwritten(&once, b, &file[a..a + length]), &file);
        case.repair(0, "--backup backup.sov").is(&file);
    }
}

#[test]
fn a_hole_beside_a_mine_is_no_play() {
    let mut save = earthlike(7, SIZE);
    for layer in [Layer::ResourceType, Layer::ResourceDensity] {
        paint_land(&mut save, layer, Rect::new(0, 40, 200, 120), 0);
    }
    let (file, densities) = (v1(&save), place(&save, Layer::ResourceDensity));
    for row in [40, 70, 100, 130, 158] {
        let at = (densities.start + row * SIZE.width).next_multiple_of(512);
        let case = Case::new(filled(&file, at..at + 1024, 0));
        case.scratch.run((case.broken != file).into(), "repair broken.sov -o out.sov");
    }
}

#[test]
fn a_flipped_version_is_not_too_new_beside_its_backup() {
    for file in [v1(&classic()), v2(&classic())] {
        let at = find(&file, "\"formatVersion\":") + "\"formatVersion\":".len();
        let case = with_backup(overwritten(&file, at, &[file[at] ^ 4]), &file);
        case.refuses("", &["too-new"]);
        case.repair(0, "--backup backup.sov").is(&file);
    }
}

#[test]
fn a_torn_write_of_version_2_is_not_the_earlier_save() {
    let earlier = generated(7, &Recipe::preset("earthlike").unwrap().with_size(SIZE), V2);
    let mut later = conquered(earlier.clone());
    later.header.set(keys::ID, &Meta::new_id(1_800_000_000_000, 2)).unwrap();
    later.header.set(keys::CREATED_AT, &1_800_000_000_000_u64).unwrap();
    let (earlier, later) = (v2(&earlier), v2(&later));
    let case = with_backup([&later[..4096], &earlier[4096..]].concat(), &later);
    let said = case.repair(1, "").is(&earlier).report["findings"][0]["message"].to_string();
    assert!(said.contains("a later write was torn"), "{said}");
    case.repair(0, "--backup backup.sov").is(&later);
}

#[test]
fn zeros_to_the_end_of_a_full_size_world_are_no_conquest() {
    let file = v1(&earthlike(7, Size::new(2000, 2000)));
    let case = Case::new(filled(&file, 66_650_112..file.len(), 0));
    assert_eq!(case.findings(&["zeroed"])[0]["severity"], "error");
}

#[test]
fn black_paint_and_a_conquered_world_are_no_errors() {
    for (layer, area) in [
        (Layer::Elevation, Rect::new(100, 50, 80, 1)),
        (Layer::Elevation, Rect::new(0, 90, 300, 3)),
        (Layer::Ownership, SIZE.bounds()),
    ] {
        let mut save = classic();
        paint(&mut save, layer, area, &vec![0; layer.tile_bytes()]);
        let case = Case::new(v1(&save));
        case.scratch.run(0, "validate broken.sov --deep");
        case.scratch.run(0, "migrate broken.sov --to 2 -o packed.sov");
        let run = case.scratch.command("repair broken.sov -o kept.sov").output().unwrap();
        let said = String::from_utf8(run.stdout).unwrap();
        assert!(said.contains(layer.key()) && !said.contains("healthy"), "{said}");
        assert!(run.status.success() || layer == Layer::Ownership, "{said}");
        assert!(case.scratch.read("kept.sov") == case.broken);
    }
}

#[test]
fn a_thin_world_and_the_classic_presets_are_valid() {
    let scratch = Scratch::new();
    for flags in [
        "earthlike --seed 0 --size 4000x32",
        "island --seed 1 --size 300x200",
        "highlands --seed 1 --size 300x200",
    ] {
        scratch.run(0, &format!("generate --preset {flags} --force -o world.sov"));
        scratch.run(0, "validate world.sov --strict");
        scratch.run(0, "validate world.sov --deep --strict");
        assert!(scratch.run(0, "repair world.sov --force -o same.sov").stdout.contains("healthy"));
    }
}

#[test]
fn layers_that_disagree_are_warnings_of_validate_and_pack() {
    let fresh = world(1);
    let tiles =
        || (0..fresh.layers.size().tiles()).map(|index| fresh.layers.size().point_at(index));
    let holding = |layer, id: u8| {
        tiles().find(|&at| fresh.layers.value(layer, at).unwrap() == f32::from(id)).unwrap()
    };
    let (water, forest): (Point, Point) =
        (holding(Layer::BiomeIds, Biome::Ocean as u8), holding(Layer::ResourceType, 1));
    let with = |layer, at, value| {
        let mut save = fresh.clone();
        save.layers.set_value(layer, at, value).map(|()| save).unwrap()
    };
    let with_capital = |tile| {
        let (mut save, mut nations) = (fresh.clone(), fresh.header.nations().unwrap().unwrap());
        nations[1].capital = tile;
        save.header.set(keys::NATIONS, &nations).map(|()| save).unwrap()
    };
    for (save, words) in [
        (with(Layer::BiomeIds, water, 12.0), "a land biome on water"),
        (with(Layer::BiomeIds, forest, 1.0), "a water biome on land"),
        (with(Layer::Ownership, water, 1.0), "an owner on water"),
        (with(Layer::ResourceType, water, 3.0), "a resource on water"),
        (with(Layer::ResourceDensity, forest, 0.0), "a resource of density 0"),
        (with(Layer::ResourceType, forest, 0.0), "a density with no resource"),
        (with_capital(fresh.layers.size().index_of(water)), "a capital at sea"),
        (
            with_capital(fresh.header.nations().unwrap().unwrap()[0].capital),
            "that another nation has",
        ),
    ] {
        let case = Case::new(v1(&save));
        assert!(
            case.findings(&["layers-disagree"])[0]["message"].as_str().unwrap().contains(words)
        );
        case.scratch.run(0, "validate broken.sov");
        case.scratch.run(0, "unpack broken.sov -o folder");
        assert!(case.scratch.run(0, "pack folder -o packed.sov").stderr.contains(words));
    }
}

#[test]
fn damage_that_starts_in_the_header_is_followed_into_the_layers() {
    let (save, other) = (classic(), v1(&games(43, SIZE)));
    let (file, start) = (v1(&save), place(&save, Layer::Elevation).start);
    let (first, end) = (start / 512 * 512, start.next_multiple_of(512));
    with_backup(filled(&file, first..end, 0), &file).repair(0, "--backup backup.sov").is(&file);

    // A block of another save, with the end of its header and then valid floats.
    let block = [&br#"{"x":1}"#.repeat(300)[..end + 1024 - first], &other[end + 1024..end + 4096]];
    let case = with_backup(overwritten(&file, first, &block.concat()), &file);
    case.repair(0, "--backup backup.sov").is(&file);
}

#[test]
fn floats_in_the_midst_of_a_conquest_are_no_play() {
    let mut save = classic();
    paint_land(&mut save, Layer::Ownership, SIZE.bounds(), 3);
    let file = v1(&save);
    let [from, to] = [Layer::Humidity, Layer::Ownership]
        .map(|layer| (place(&save, layer).start + 20_000).next_multiple_of(512));
    let case = with_backup(overwritten(&file, to, &file[from..from + 512]), &file);
    assert_eq!(case.findings(&["overwritten"])[0]["offset"], to);
    case.scratch.run(1, "repair broken.sov -o kept.sov");
    case.repair(0, "--backup backup.sov --from-backup").is(&file);
}

#[test]
fn a_write_torn_over_another_world_in_the_resources_takes_the_backup() {
    let (save, other) = (classic(), v1(&games(43, SIZE)));
    let (file, at) = (v1(&save), place(&save, Layer::ResourceType).start.next_multiple_of(512));
    let case =
        with_backup([&file[..at], &other[other.len() + at + 800 - file.len()..]].concat(), &file);
    case.repair(0, "--backup backup.sov").is(&file);
}

#[test]
fn a_flipped_bit_among_repainted_resources_is_no_tear() {
    let mut save = classic();
    for (layer, id) in
        [(Layer::ResourceType, 2), (Layer::ResourceDensity, 9), (Layer::Ownership, 3)]
    {
        paint_land(&mut save, layer, SIZE.bounds(), id);
    }
    let (file, at) = (v1(&save), place(&save, Layer::ResourceType).start + 45_200);
    let mended = Case::new(overwritten(&file, at, &[file[at] ^ 64])).repair(1, "").bytes;
    assert!(mended[..at] == file[..at] && mended[at + 1..] == file[at + 1..]);
}
