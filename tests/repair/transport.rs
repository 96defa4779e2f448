//! `line-endings`, `text-decoded` and `wrapped`.

use fastrand::Rng;
use sov_savefmt::{Layer, Rect, Save, Size};

use super::harm::{as_latin1, as_utf8, base64, numbered_object, numbers, to_crlf, to_lf};
use super::worlds::{self, conquered, games, header_end, paint, played, v1, v2, world};
use super::{Case, bytes_of};
use crate::support::gzip;

/// A world with a dozen CRLF pairs of its own.
fn large() -> Save<'static> {
    conquered(games(42, Size::new(400, 300)))
}

fn pairs(file: &[u8]) -> usize {
    file.len() - to_lf(file).len()
}

#[track_caller]
fn assert_placed_at_the_first_change(case: &Case, file: &[u8], code: &str) {
    let first = file.iter().zip(&case.broken).position(|(was, is)| was != is);
    assert_eq!(Some(bytes_of(&case.findings(&[code])[0]).start), first);
}

#[test]
fn rewritten_line_endings_are_undone() {
    let save = large();
    let delta = worlds::delta(&save, &sov_worldgen::Recipe::classic(save.layers.size()));
    assert!(pairs(&v1(&save)) > 5 && pairs(&v2(&save)) > 1);
    for file in [v1(&save), v2(&save), delta] {
        for broken in [to_crlf(&file, false), to_crlf(&file, true), to_lf(&file)] {
            let case = Case::new(broken);
            assert_placed_at_the_first_change(&case, &file, "line-endings");
            case.repair(0, "").is(&file);
        }
    }
}

#[test]
fn doubtful_bytes_are_guessed_unless_a_source_or_a_checksum_settles_them() {
    let mut save = large();
    save.header.set(sov_savefmt::keys::SEED, "not the seed").unwrap();
    let file = v1(&save);
    for broken in [to_crlf(&file, true), to_lf(&file)] {
        let case = Case::new(broken).with("backup.sov", &file);
        assert!(case.repair(1, "").is(&file).regions().any(|it| it["origin"] == "guessed"));
        case.repair(0, "--backup backup.sov").is(&file);
    }
    Case::new(to_crlf(&file, false)).repair(0, "").is(&file);
    Case::new(to_lf(&v2(&save))).repair(0, "").is(&v2(&save));
}

#[test]
fn a_pair_in_edited_terrain_or_in_play_comes_back() {
    let mut save = large();
    paint(&mut save, Layer::Elevation, Rect::new(30, 20, 9, 9), b"\r\n\xd0\x3e");
    paint(&mut save, Layer::Ownership, Rect::new(200, 200, 20, 9), &[10]);
    let file = v1(&save);
    // The paint leaves a sea biome on land and an owner on water, which nothing explains.
    let mended = Case::new(to_lf(&file)).repair(1, "").is(&file);
    assert_eq!(mended.losses(), ["elevation", "biomeIds", "ownership"]);

    paint(&mut save, Layer::Ownership, Rect::new(190, 200, 10, 9), &[13]);
    let file = v1(&save);
    Case::new(to_lf(&file)).repair(1, "").is(&file);
}

#[test]
fn line_endings_and_truncated() {
    let (save, mut random) = (games(42, Size::new(400, 300)), Rng::with_seed(1));
    for (file, code) in [(v1(&save), 1), (v2(&save), 0)] {
        for broken in [to_crlf(&file, false), to_crlf(&file, true), to_lf(&file)] {
            let case = Case::new(&broken[..random.usize(broken.len() / 3..broken.len() - 1000)]);
            case.findings(&["line-endings", "truncated"]);
            case.repair(code, "").is(&file);
        }
    }
}

#[test]
fn latin_1_is_undone() {
    for file in [v1(&played(1)), v2(&played(1))] {
        let case = Case::new(as_latin1(&file));
        assert_eq!(
            Some(bytes_of(&case.findings(&["text-decoded"])[0]).start),
            file.iter().position(|b| *b > 127)
        );
        case.repair(0, "").is(&file);

        let as_windows_does = String::from_utf8(as_latin1(&file)).unwrap().replace('\u{80}', "€");
        Case::new(format!("\u{feff}{as_windows_does}")).repair(0, "").is(&file);
    }
}

#[test]
fn lossy_decoding_is_rebuilt_from_the_header() {
    for seed in 1..4 {
        let file = v1(&conquered(world(seed)));
        let case = Case::new(as_utf8(&file)).with("backup.sov", &file);
        case.findings(&["text-decoded"]);
        let mended = case.repair(1, "").is(&file);
        assert_eq!(
            (mended.origins("ownership"), mended.losses()),
            (vec!["kept"], vec!["resourceDensity"])
        );
        case.repair(0, "--backup backup.sov").is(&file);

        let file = v2(&world(seed));
        let case = Case::new(as_utf8(&file));
        case.findings(&["text-decoded"]);
        case.repair(0, "").is(&file);
    }
    let mended = Case::new(as_utf8(&v1(&played(1)))).repair(1, "");
    assert!(mended.losses().contains(&"elevation"));
}

#[test]
fn a_float_that_spells_the_replacement_character_is_no_edit() {
    let mut save = world(1);
    paint(&mut save, Layer::Humidity, Rect::new(30, 20, 1, 1), b"\xef\xbf\xbd\x3e");
    let file = v1(&save);
    Case::new(as_utf8(&file)).with("backup.sov", &file).repair(0, "--backup backup.sov").is(&file);
}

fn wrappings(file: &[u8]) -> Vec<Vec<u8>> {
    let lines: Vec<_> = base64(file).as_bytes().chunks(76).map(<[u8]>::to_vec).collect();
    vec![
        base64(file).into(),
        lines.join(&b"\r\n"[..]),
        base64(file).replace('+', "-").replace('/', "_").replace('=', "").into(),
        format!("data:application/octet-stream;base64,{}\n", base64(file)).into(),
        base64(&gzip(file)).into(),
        numbers(file).into(),
        format!("\u{feff}[{}]\n", numbers(file).replace(',', ", ")).into(),
        format!(r#"{{"type":"Buffer","data":[{}]}}"#, numbers(file)).into(),
        numbered_object(file).into(),
        gzip(&gzip(file)),
    ]
}

#[test]
fn wrapped_saves_are_unwrapped() {
    let save = games(1, Size::new(40, 30));
    for file in [v1(&save), v2(&save)] {
        for wrapped in wrappings(&file) {
            let case = Case::new(wrapped);
            assert_eq!(bytes_of(&case.findings(&["wrapped"])[0]).start, 0);
            case.repair(0, "").is(&file);
        }
    }
}

#[test]
fn wrapped_and_truncated() {
    let (save, mut random) = (games(1, Size::new(64, 64)), Rng::with_seed(2));
    for (file, code) in [(v1(&save), 1), (v2(&save), 0)] {
        assert!(header_end(&file) < file.len() * 2 / 3);
        for wrapped in wrappings(&file) {
            let case =
                Case::new(&wrapped[..random.usize(wrapped.len() * 2 / 3..wrapped.len() * 9 / 10)]);
            case.findings(&["wrapped", "truncated"]);
            case.repair(code, "").is(&file);
        }
    }
}

#[test]
fn every_command_names_the_cause() {
    let file = v1(&world(1));
    Case::new(base64(&file))
        .scratch
        .refuses("unpack broken.sov -o out", &["wrapped", "sov repair"]);
    let case = Case::new(to_lf(&v2(&world(1))));
    case.scratch.refuses("migrate broken.sov --to 1 -o out.sov", &["line-endings"]);
}
