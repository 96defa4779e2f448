//! A command that writes a save again must not hide its damage.

use sov_inspect::damage::{RECORD_KEY, check_for_loading};
use sov_savefmt::{Contents, Layer, Reading, Save};

use super::Case;
use super::harm::{filled, overwritten};
use super::verdicts::{SIZE, classic};
use super::worlds::{games, paint_land, place, v1, v2};
use crate::support::Scratch;

#[test]
fn no_command_hides_a_hole() {
    let file = v1(&classic());
    let case = Case::new(filled(&file, 65_536..81_920, 0));
    for command in [
        "migrate broken.sov --to 2 --in-place",
        "migrate broken.sov --to 2 --base seed -o out.sov",
        "unpack broken.sov -o out",
        "state set broken.sov i.gold=1 --in-place",
    ] {
        case.scratch.refuses(command, &["zeroed", "sov repair"]);
    }
    assert!(
        case.scratch.read("broken.sov") == case.broken && case.scratch.names("") == ["broken.sov"]
    );
    assert!(case.scratch.run(0, "inspect broken.sov").stdout.contains("error: zeroed"));

    let case = Case::new(&*file);
    case.scratch.run(0, "unpack broken.sov -o folder");
    let start = 65_536 - place(&classic(), Layer::Elevation).start;
    let holed = filled(&case.scratch.read("folder/elevation.raw"), start..start + 16_384, 0);
    case.scratch.write("folder/elevation.raw", holed);
    case.scratch.refuses("pack folder --format-version 2 -o out.sov", &["zeroed"]);
    assert!(case.scratch.run(0, "pack folder -o out.sov").stderr.contains("zeroed"));
    case.scratch.run(1, "validate out.sov");
}

#[test]
fn every_command_sees_a_repeated_block() {
    let file = v1(&classic());
    let at = place(&classic(), Layer::Humidity).start.next_multiple_of(4096) + 40_960;
    let case = Case::new(overwritten(&file, at, &file[at - 4096..at]));
    case.findings(&["overwritten"]);
    case.scratch.refuses("migrate broken.sov --to 2 -o out.sov", &["overwritten"]);
    for command in ["render broken.sov -o out.png", "export broken.sov --for godot -o out"] {
        assert!(case.scratch.run(0, command).stderr.contains("overwritten"), "{command}");
    }
}

#[test]
fn a_foreign_block_with_one_bad_value_is_not_rewritten() {
    let (file, other) = (v1(&classic()), v1(&games(11, SIZE)));
    let at = place(&classic(), Layer::Elevation).start + 100_000;
    let (block, from) = (at / 4096 * 4096, other.len() + at / 4096 * 4096 - file.len());
    let broken = overwritten(&file, block, &other[from..from + 4096]);
    let case = Case::new(filled(&broken, at..at + 4, 0xFF));
    case.scratch.refuses("state set broken.sov i.gold=1 -o out.sov", &["overwritten"]);
    case.repair(0, "").is(&file);
}

#[test]
fn a_hole_that_a_checksum_covers_is_still_named() {
    let holed = filled(&v1(&classic()), 65_536..81_920, 0);
    let case = Case::new(v2(&Save::decode(&holed).unwrap()));
    assert_eq!(case.findings(&["zeroed"])[0]["severity"], "warning");
    case.scratch.run(1, "repair broken.sov -o kept.sov");
    assert!(case.scratch.read("kept.sov") == case.broken);
    case.repair(0, "--from-seed").is(&v2(&classic()));
    assert!(case.scratch.run(0, "migrate broken.sov --to 1 -o -").bytes == holed);
}

#[test]
fn a_suspected_block_stays_suspected_in_version_2() {
    let mut save = classic();
    paint_land(&mut save, Layer::Ownership, SIZE.bounds(), 3);
    let file = v1(&save);
    let [from, to] = [Layer::Humidity, Layer::Ownership]
        .map(|layer| (place(&save, layer).start + 20_000).next_multiple_of(512));
    let case = Case::new(overwritten(&file, to, &file[from..from + 512]));
    for form in ["", "--base seed"] {
        let migrate = format!("migrate broken.sov --to 2 {form} -o -");
        let run = case.scratch.run(0, &migrate);
        assert!(run.stderr.contains("overwritten"), "{}", run.stderr);
        let packed = Case::new(run.bytes);
        let finding = &packed.findings(&["overwritten"])[0];
        assert!(finding["severity"] == "warning" && finding["offset"].is_null(), "{finding}");
        packed.scratch.run(1, "repair broken.sov -o kept.sov");
        assert!(packed.scratch.read("kept.sov") == packed.broken);
    }
}

#[test]
fn a_block_that_only_a_comparison_finds_is_still_named_after_a_rewrite() {
    let scratch = Scratch::new();
    for (world, from, to, count) in [
        ("--preset earthlike --seed 31 --size 256x160", 734, 750, 1),
        ("--seed 101 --size 300x200", 1512, 1528, 8),
    ] {
        let file = scratch.run(0, &format!("generate {world} -o -")).bytes;
        let case = Case::new(overwritten(&file, 512 * to, &file[512 * from..512 * (from + count)]));
        case.scratch.run(0, "validate --strict broken.sov");
        case.repair(0, "").is(&file);
        for command in ["state set broken.sov i.gold=1", "migrate broken.sov --to 2"] {
            let rewritten = Case::new(case.scratch.run(0, &format!("{command} -o -")).bytes);
            let said = rewritten.scratch.run(1, "repair broken.sov -o kept.sov").stdout;
            assert!(said.contains("overwritten"), "{world}, {command}: {said}");
        }
    }
}

#[test]
fn a_hole_stays_known_when_its_world_is_saved_again() {
    let file = v1(&classic());
    let holed = Contents::new(filled(&file, 65_536..81_920, 0)).unwrap();
    let holes = check_for_loading(&holed, &Reading::new(&holed)).unwrap();
    let mut save = Save::decode(&holed).unwrap();
    save.header.set_raw(RECORD_KEY, &holes.record.unwrap()).unwrap();
    for encode in [v1, v2] {
        let again = Contents::new(encode(&save)).unwrap();
        assert_eq!(check_for_loading(&again, &Reading::new(&again)).unwrap().findings, []);
        let case = Case::new(&*again);
        assert_eq!(case.findings(&["zeroed"])[0]["severity"], "error");
        case.scratch.run(0, "state set broken.sov i.gold=1 -o played.sov");
        case.repair(0, "").is(&encode(&classic()));
    }
}
