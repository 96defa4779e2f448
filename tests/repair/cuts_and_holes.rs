//! `truncated`, `zeroed`, `trailing-bytes` and `checksum`.

use fastrand::Rng;
use sov_savefmt::{FormatVersion, Layer, Save, Size};

use super::harm::{filled, flipped, may_be_drawn};
use super::worlds::{self, conquered, games, header_end, place, played, v1, v2, world};
use super::{Case, assert_covers, bytes_of};
use crate::support::gzip;

#[test]
fn a_full_size_world_comes_back_from_any_cut_and_from_lost_returns() {
    let file = v1(&games(42, Size::new(2000, 2000)));
    for percent in [1, 50, 99] {
        let case = Case::new(&file[..file.len() * percent / 100]);
        let mended = case.repair(1, "").is(&file);
        assert_eq!(mended.losses().last(), Some(&"ownership"));
    }
    // Only a map this large has floats that hold two line feeds and a carriage return.
    Case::new(super::harm::to_lf(&file)).repair(0, "").is(&file);
}

#[test]
fn truncated_version_1_is_placed_and_regenerated() {
    let mut random = Rng::with_seed(1);
    for (seed, layer) in (1..).zip(Layer::ALL) {
        let save = world(seed);
        let (file, cut) = (v1(&save), random.usize(place(&save, layer)));
        let case = Case::new(&file[..cut]);
        let finding = &case.findings(&["truncated"])[0];
        let row = (cut - place(&save, layer).start) / layer.tile_bytes() / worlds::SIZE.width;
        assert_eq!(bytes_of(finding), cut..file.len());
        assert_eq!((&finding["layer"], &finding["area"]["y"]), (&layer.key().into(), &row.into()));

        let mended = case.repair(1, "").is(&file);
        assert_eq!(mended.origins(layer.key()), ["kept", "regenerated"]);
        let lost = Layer::ALL.into_iter().filter(|lost| lost.changes_in_play() && *lost >= layer);
        assert_eq!(mended.losses(), lost.map(Layer::key).collect::<Vec<_>>());
    }
}

#[test]
fn truncated_version_2_is_regenerated_and_proven() {
    let mut random = Rng::with_seed(2);
    let save = world(1);
    for file in [v2(&save), worlds::delta(&save, &worlds::recipe())] {
        for _ in 0..5 {
            let cut = random.usize(header_end(&file)..file.len());
            let case = Case::new(&file[..cut]);
            assert_eq!(bytes_of(&case.findings(&["truncated"])[0]).start, cut);
            assert!(case.repair(0, "").is(&file).regions().all(|region| region["proven"] == true));
        }
    }
}

#[test]
fn a_cut_gzip_is_a_cut_save() {
    let file = v1(&world(1));
    let zipped = gzip(&file);
    let case = Case::new(&zipped[..zipped.len() / 2]);
    case.findings(&["truncated"]);
    case.repair(1, "").is(&file);
}

#[test]
fn a_played_world_keeps_what_survived_and_is_told_what_did_not() {
    let (save, fresh) = (played(3), v1(&world(3)));
    let (file, cut) = (v1(&save), place(&save, Layer::Ownership).start + 60 * worlds::SIZE.width);
    let mended = Case::new(&file[..cut]).repair(1, "").is(&[&file[..cut], &fresh[cut..]].concat());
    assert_eq!(mended.losses(), ["ownership"]);
    let lost = mended.regions().find(|region| !region["loss"].is_null()).unwrap();
    assert_eq!((&lost["area"]["y"], &lost["area"]["height"]), (&60.into(), &60.into()));

    // The hole may have taken an edit, and here it did.
    let start = place(&save, Layer::Elevation).start + 4 * 25 * worlds::SIZE.width + 40;
    let hole = start..start + 2048;
    let expected = [&file[..hole.start], &fresh[hole.clone()], &file[hole.end..]].concat();
    let mended = Case::new(filled(&file, hole, 0)).repair(1, "").is(&expected);
    assert_eq!(mended.losses(), ["elevation"]);
}

#[test]
fn a_digest_tells_which_layers_of_a_played_world_are_not_back() {
    let save = conquered(world(3));
    for (file, keep) in [(v2(&save), 3), (worlds::delta(&save, &worlds::recipe()), 0)] {
        let cut = header_end(&file) + 8 + file.len() * keep / 10;
        let mended = Case::new(&file[..cut]).repair(1, "");
        assert_eq!(mended.losses(), ["ownership"]);
        assert_eq!(
            sov_worldgen::load(&sov_savefmt::Reading::new(&mended.bytes)).unwrap(),
            world(3)
        );
    }
}

#[test]
fn zeroed_version_1_is_placed_and_regenerated() {
    let mut random = Rng::with_seed(3);
    let save = world(2);
    let file = v1(&save);
    for layer in Layer::ALL.into_iter().flat_map(|it| [it; 2]) {
        let (place, length) = (place(&save, layer), random.usize(512..5000));
        let mut starts = std::iter::repeat_with(|| random.usize(place.start..place.end - length));
        let start = starts.find(|&at| filled(&file, at..at + length, 0) != file).unwrap();
        let case = Case::new(filled(&file, start..start + length, 0)).with("backup.sov", &file);
        // Rivers that were lost whole leave no sign, so only a comparison finds them.
        let flags = if layer == Layer::RiverMask { "--deep" } else { "" };
        let validate = format!("validate broken.sov {flags} --strict --format json");
        let finding = &case.scratch.run(1, &validate).json()["files"][0]["findings"][0];
        assert_eq!(finding["code"], "zeroed");
        assert_covers(finding, &(start..start + length));
        assert_eq!(finding["layer"], layer.key());
        if !layer.is_float() && may_be_drawn(&save, layer, &case.broken) {
            assert_eq!(finding["severity"], "warning");
            case.scratch.run(1, "repair broken.sov -o kept.sov");
            case.repair(0, "--backup backup.sov --from-backup").is(&file);
        } else {
            case.repair(layer.changes_in_play().into(), "").is(&file);
        }
    }
}

#[test]
fn a_hole_in_the_rivers_shows_beside_another() {
    let recipe = sov_worldgen::Recipe::preset("earthlike").unwrap().with_size(Size::new(300, 200));
    let (classic, earthlike) = (world(2), worlds::generated(7, &recipe, FormatVersion::V1));
    let mut restored = 0;
    for (save, at) in
        [(&classic, 4000), (&earthlike, 14_000), (&earthlike, 24_000), (&earthlike, 34_000)]
    {
        let (file, rivers) = (v1(save), place(save, Layer::RiverMask).start + at);
        let once = filled(&file, rivers..rivers + 4096, 0);
        let case = Case::new(filled(&once, 65_536..69_632, 0));
        if may_be_drawn(save, Layer::RiverMask, &once) {
            let said = case.scratch.run(1, "repair broken.sov -o kept.sov").stdout;
            assert!(said.contains("unless that is an edit: riverMask"), "{said}");
            assert!(case.scratch.read("kept.sov") == once);
            case.repair(0, "--from-seed").is(&file);
            let mended = case.with("backup.sov", &file).repair(1, "--backup backup.sov").is(&file);
            assert_eq!(mended.losses(), ["riverMask"]);
        } else {
            case.repair(0, "").is(&file);
            restored += 1;
        }
    }
    assert!(0 < restored && restored < 4);
}

#[test]
fn zeroed_version_2_loses_only_the_bands_it_hit() {
    let mut random = Rng::with_seed(4);
    let file = v2(&world(2));
    for _ in 0..6 {
        let start = random.usize(header_end(&file) + 8..file.len() - 512);
        let case = Case::new(filled(&file, start..start + 512, 0));
        assert_covers(&case.findings(&["zeroed"])[0], &(start..start + 512));
        let mended = case.repair(0, "").is(&file);
        assert!(mended.regions().filter(|region| region["origin"] == "kept").count() >= 5);
    }
}

#[test]
fn a_payload_of_zeros_comes_back_from_the_header() {
    let file = v1(&world(1));
    let case = Case::new(filled(&file, header_end(&file)..file.len(), 0));
    assert_eq!(bytes_of(&case.findings(&["zeroed"])[0]), header_end(&file)..file.len());
    case.repair(1, "").is(&file);
}

#[test]
fn a_file_of_zeros_has_nothing_to_repair() {
    let case = Case::new(vec![0; 100_000]);
    assert_eq!(bytes_of(&case.findings(&["zeroed"])[0]), 0..100_000);
    case.refuses("", &["zeroed", "nothing to repair"]);
}

#[test]
fn zeroed_and_truncated() {
    let mut random = Rng::with_seed(5);
    for (file, code) in [(v1(&world(4)), 1), (v2(&world(4)), 0)] {
        for _ in 0..4 {
            let start = random.usize(file.len() / 8..file.len() / 4);
            let cut = random.usize(file.len() * 9 / 10..file.len());
            let case = Case::new(&filled(&file, start..start + 1024, 0)[..cut]);
            let findings = case.findings(&["zeroed", "truncated"]);
            assert_covers(&findings[0], &(start..start + 1024));
            assert_eq!(bytes_of(&findings[1]).start, cut);
            case.repair(code, "").is(&file);
        }
    }
}

#[test]
fn trailing_bytes_are_cut() {
    let (short, long) = (games(1, Size::new(40, 30)), world(2));
    for encode in [v1, v2] {
        let (file, old) = (encode(&short), encode(&long));
        let case = Case::new([&file, &old[file.len()..]].concat());
        let finding = &case.findings(&["trailing-bytes"])[0];
        assert_eq!(
            (bytes_of(finding), &finding["severity"]),
            (file.len()..old.len(), &"warning".into())
        );
        assert_eq!(case.repair(0, "").is(&file).origins("trailing bytes"), ["dropped"]);
    }
    let carried = Save { trailing: b"left over".into(), ..short.clone() };
    Case::new(v2(&carried)).repair(0, "").is(&v2(&short));
}

#[test]
fn checksum_damage_is_confined_and_mended() {
    let mut random = Rng::with_seed(6);
    let save = world(5);
    for file in [v2(&save), worlds::delta(&save, &worlds::recipe())] {
        for round in 0..6 {
            let at = random.usize(header_end(&file) + 8..file.len() - 2000.min(file.len() / 3));
            let broken = match round % 3 {
                0 => flipped(&file, at),
                1 => [&file[..at], b"inserted", &file[at..]].concat(),
                _ => [&file[..at], &file[at + 3..]].concat(),
            };
            let case = Case::new(broken);
            if file.len() > 10_000 {
                assert_covers(&case.findings(&["checksum"])[0], &(at..at));
            }
            case.repair(0, "").is(&file);
        }
    }
}
