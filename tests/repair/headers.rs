//! `header-length`, `header-damaged` and `layer-size`, and files that cannot be repaired.

use fastrand::Rng;
use sov_savefmt::{Save, Size, keys};

use super::harm::{LFS_POINTER, edited, filled, find, overwritten};
use super::worlds::{self, conquered, games, generated, header_end, v1, v2, world};
use super::{Case, assert_covers, bytes_of};

/// The game's own file, with a coast and a hundred points or so.
fn coast() -> Save<'static> {
    games(COAST, Size::new(400, 300))
}
const COAST: u64 = 42;

#[test]
fn a_wrong_length_is_put_right() {
    let mut random = Rng::with_seed(1);
    for (version, file) in [(1, v1(&world(1))), (2, v2(&world(1)))] {
        let near = header_end(&file) as u32 + random.u32(..50);
        for length in [0, near, near - 60, random.u32(..), u32::MAX] {
            let case = Case::new(overwritten(&file, 0, &length.to_le_bytes()));
            assert_eq!(bytes_of(&case.findings(&["header-length"])[0]), 0..4);
            // So small an error could as well be text that the name has gained or lost.
            let name = "name\"Île de Brume\"".len() as u32;
            let plausible = header_end(&file) as u32 - 4 - name..=near;
            case.repair((version == 1 && plausible.contains(&length)).into(), "").is(&file);
            case.with("backup.sov", &file).repair(0, "--backup backup.sov").is(&file);
        }
    }
}

#[test]
fn overwritten_points_are_recomputed() {
    let mut random = Rng::with_seed(2);
    for save in [coast(), conquered(world(1))] {
        let file = v1(&save);
        let points = save.header.document().span(keys::POINTS).unwrap();
        for _ in 0..4 {
            let at = 4 + random.usize(points.start..points.end - 100);
            let garbage: Vec<u8> = (0..100).map(|_| random.u8(128..)).collect();
            let case = Case::new(overwritten(&file, at, &garbage));
            let offset = bytes_of(&case.findings(&["header-damaged"])[0]).start;
            assert!((at..at + 100).contains(&offset));
            assert_eq!(
                case.repair(0, "").is(&file).origins("header.strategicPoints"),
                ["regenerated"]
            );
        }
    }
}

#[test]
fn any_overwritten_stretch_comes_back_or_is_reported() {
    let (save, mut random) = (coast(), Rng::with_seed(3));
    let file = v1(&save);
    let end = header_end(&file);
    for round in 0..24 {
        let at = if round % 2 == 0 { random.usize(..200) } else { random.usize(end - 250..end) };
        let stretch = at..end.min(at + random.usize(8..120));
        let broken = filled(&file, stretch.clone(), [b'#', 0, 0xFF][round % 3]);
        let case = Case::new(broken);
        let output =
            case.scratch.command("repair broken.sov --seed 42 -o mended.sov").output().unwrap();
        let mended = case.scratch.read("mended.sov");
        let in_a_string = stretch.end < find(&file, "\",\"seed\"") + 1 && round % 3 == 0;
        match output.status.code() {
            Some(0) => assert!(mended == file || in_a_string, "{stretch:?}"),
            code => assert!(code == Some(1) && at < find(&file, "\"seed\""), "{stretch:?}"),
        }
        let mended = Save::decode(&mended).unwrap();
        assert_eq!(mended.layers, save.layers, "{stretch:?}");
        assert_eq!(mended.header.points(), save.header.points(), "{stretch:?}");
    }
}

#[test]
fn a_lost_seed_is_asked_for() {
    let save = coast();
    let (file, seed) = (v1(&save), find(&v1(&save), "\"seed\""));
    let case = Case::new(filled(&file, seed..seed + 12, 0xFF)).with("backup.sov", &file);
    case.refuses("", &["--seed"]);
    case.refuses("--seed 43", &["seed is refused"]);
    case.repair(0, "--seed 42").is(&file);
    case.repair(0, "--backup backup.sov").is(&file);
}

#[test]
fn a_header_that_is_all_gone_is_worked_out_from_the_layers() {
    for size in [Size::new(400, 300), Size::new(90, 131)] {
        let save = games(COAST, size);
        let file = v1(&save);
        let hole = 0..header_end(&file).next_multiple_of(4096);
        let case = Case::new(filled(&file, hole.clone(), 0)).with("backup.sov", &file);
        assert_covers(&case.findings(&["zeroed", "header-damaged"])[0], &hole);
        case.refuses("", &["--seed"]);
        let mended = case.repair(1, "--seed 42");
        assert!(mended.losses().contains(&"header.name"));
        let mended = Save::decode(&mended.bytes).unwrap();
        assert_eq!((mended.layers, mended.header.points()), (save.layers, save.header.points()));
        case.repair(0, "--backup backup.sov").is(&file);
    }
}

#[test]
fn a_few_zeros_that_run_on_from_the_header_are_not_tiles() {
    let file = v1(&coast());
    let end = header_end(&file);
    Case::new(filled(&file, end - 20..end + 20, 0)).repair(0, "").is(&file);
}

#[test]
fn a_cut_header_gives_its_world() {
    let file = v1(&coast());
    let case = Case::new(&file[..header_end(&file) / 2]);
    case.findings(&["truncated"]);
    case.repair(1, "").is(&file);
}

#[test]
fn state_that_was_in_the_damage_is_a_loss_unless_the_backup_has_it() {
    let mut save = coast();
    save.header.set_raw(keys::STATE, r#"{"flags":{"player":{"gold":12}},"tags":{}}"#).unwrap();
    let (file, at) = (v1(&save), find(&v1(&save), "\"player\""));
    let case = Case::new(filled(&file, at..at + 4, 0)).with("backup.sov", &file);
    assert_eq!(case.repair(1, "").is(&v1(&coast())).losses(), ["header, the rest"]);
    case.repair(0, "--backup backup.sov").is(&file);
}

#[test]
fn version_2_has_a_spare_header() {
    let mut random = Rng::with_seed(4);
    let file = v2(&conquered(world(1)));
    for _ in 0..4 {
        let case = Case::new(filled(&file, 0..random.usize(8..header_end(&file)), 0xFF));
        assert_eq!(bytes_of(&case.findings(&["header-damaged"])[0]).start, 0);
        case.repair(0, "").is(&file);
    }
}

#[test]
fn lengths_that_disagree_are_settled_by_the_file() {
    let file = v1(&generated(1, &worlds::recipe(), sov_savefmt::FormatVersion::V1));
    for (from, to) in [
        ("\"humidity\":76800", "\"humidity\":76804"),
        ("\"ownership\":19200", "\"ownership\":7"),
        ("\"width\":160", "\"width\":161"),
        ("\"width\":160", "\"width\":120"),
        ("\"height\":120", "\"height\":60"),
        ("\"height\":120", "\"height\":9999999"),
    ] {
        let broken = edited(&file, from, to);
        let case = Case::new(&*broken);
        assert_eq!(
            bytes_of(&case.findings(&["layer-size"])[0]).start,
            find(&broken, "{\"elevation\"")
        );
        case.repair(0, "").is(&file);
    }
}

#[test]
fn what_is_no_save_of_ours_is_left_alone() {
    let too_new = edited(&v2(&world(1)), "\"formatVersion\":2", "\"formatVersion\":3");
    for (file, code, advice) in [
        (too_new, "too-new", "upgrade"),
        (LFS_POINTER.into(), "lfs-pointer", "git lfs pull"),
        (LFS_POINTER.replace('\n', "\r\n").into(), "lfs-pointer", "git lfs pull"),
        (Vec::new(), "not-a-save", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".repeat(40), "not-a-save", "PNG"),
        (b"SomeLongWordsThatLookLikeBase64\n".repeat(40), "not-a-save", "SomeLong"),
    ] {
        let case = Case::new(file);
        case.findings(&[code]);
        case.refuses("", &[code, advice]);
        case.scratch.refuses("unpack broken.sov -o folder", &[code, advice]);
    }
}
