//! Which backups, seeds and recipes are trusted, and what a healthy save gets.

use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{Layer, Save, Size, keys};
use sov_worldgen::Recipe;

use super::Case;
use super::harm::filled;
use super::worlds::{
    self, RECIPE, SIZE, conquered, delta, games, generated, place, played, v1, v2, world,
};
use crate::support::gzip;

fn half(file: &[u8]) -> Case {
    Case::new(&file[..file.len() / 2])
}

#[test]
fn a_healthy_save_comes_back_unchanged() {
    let mut saves = vec![v1(&games(1, Size::new(1, 1))), v1(&played(1)), v2(&played(1))];
    saves.push(delta(&played(1), &worlds::recipe()));
    for file in saves {
        assert_eq!(
            Case::new(&*file).repair(0, "").is(&file).report["findings"],
            serde_json::json!([])
        );
        Case::new(gzip(&file)).repair(0, "").is(&file);
    }
}

#[test]
fn a_copy_gives_back_everything_and_an_older_backup_all_but_later_play() {
    let save = played(1);
    let mut older = world(1);
    older.header.set(keys::CREATED_AT, &5).unwrap();
    for encode in [v1, v2] {
        let case = half(&encode(&save)).with("copy.sov", v2(&save)).with("older.sov", v1(&older));
        assert_eq!(
            case.repair(0, "--backup copy.sov").is(&encode(&save)).origins("ownership"),
            ["backup"]
        );
        let mended = case.repair(1, "--backup older.sov");
        assert!(mended.losses().contains(&"ownership"));
        let mended = Save::decode(&mended.bytes).unwrap();
        assert_eq!(mended.header, save.header);
        assert!(mended.layers.bytes(Layer::Elevation) == save.layers.bytes(Layer::Elevation));
    }
}

#[test]
fn the_seed_covers_what_a_damaged_backup_lacks() {
    let save = conquered(world(1));
    let (file, humidity) = (v1(&save), place(&save, Layer::Humidity));
    let backup = filled(&file, humidity.end - 9000..humidity.end - 5000, 0);
    let case = Case::new(&file[..humidity.start]).with("backup.sov", backup);
    let mended = case.repair(0, "--backup backup.sov").is(&file);
    assert_eq!(mended.origins("humidity"), ["backup", "regenerated", "backup"]);
}

#[test]
fn a_wrong_seed_recipe_or_backup_is_refused() {
    let save = generated(1, &worlds::recipe(), V1);
    let mut other_recipe = worlds::recipe();
    other_recipe.set("temperature.scale", "0.003").unwrap();
    let mut cousin = generated(1, &other_recipe, V1);
    cousin.header.set(keys::ID, "another").unwrap();
    cousin.header.set(keys::CREATED_AT, &5).unwrap();
    let mut impostor = world(2);
    impostor.header.set(keys::SEED, &1).unwrap();
    for file in [v1(&save), v2(&save)] {
        let case = Case::new(&file[..file.len() * 19 / 20])
            .with("right.toml", RECIPE)
            .with("terrain.toml", RECIPE.replace("0.012", "0.013"))
            .with("rivers.toml", format!("{RECIPE}primaryThreshold = 0.05"))
            .with("other.sov", v1(&world(2)))
            .with("impostor.sov", v1(&impostor))
            .with("cousin.sov", v1(&cousin))
            .with("small.sov", v1(&games(1, Size::new(9, 9))))
            .with("notes.txt", "no save");
        case.refuses("--seed 2 --recipe right.toml", &["seed is refused", "elevation differs"]);
        case.refuses("--from-seed", &["seed is refused", "--recipe"]);
        for recipe in ["terrain.toml", "rivers.toml"] {
            case.refuses(&format!("--recipe {recipe}"), &["recipe is refused"]);
        }
        for backup in ["other.sov", "impostor.sov", "cousin.sov", "small.sov"] {
            case.refuses(&format!("--backup {backup}"), &["backup is refused"]);
        }
        case.refuses("--backup notes.txt", &["backup cannot be used", "not-a-save"]);
        case.repair((file == v1(&save)).into(), "--recipe right.toml").is(&file);
    }
}

#[test]
fn a_seed_that_does_not_match_is_passed_over() {
    let file = v1(&generated(1, &worlds::recipe(), V1));
    let mended = half(&file).repair(1, "");
    assert_eq!(mended.origins("ownership"), ["guessed"]);
    assert!(mended.bytes[..file.len() / 2 - 4] == file[..file.len() / 2 - 4]);
}

#[test]
fn a_preset_or_a_sea_level_is_found_without_its_recipe() {
    let mut high_sea = Recipe::classic(SIZE);
    high_sea.set("map.seaLevel", "0.1").unwrap();
    for recipe in [Recipe::preset("island").unwrap().with_size(SIZE), high_sea] {
        let file = v1(&generated(7, &recipe, V1));
        half(&file).repair(1, "").is(&file);
    }
}

#[test]
fn a_delta_on_another_recipe_is_compared_with_its_own() {
    let highlands = Recipe::preset("highlands").unwrap().with_size(SIZE);
    for version in [V1, V2] {
        let case = Case::new(delta(&generated(7, &highlands, version), &Recipe::classic(SIZE)));
        case.scratch.run(0, "validate broken.sov --deep --strict");
        assert_eq!(case.repair(0, "").is(&case.broken).report["notes"], serde_json::json!([]));
    }
}

#[test]
fn an_earthlike_world_is_regenerated_only_by_its_own_revision() {
    let save = generated(1, &Recipe::preset("earthlike").unwrap().with_size(SIZE), V2);
    half(&v1(&save)).repair(1, "").is(&v1(&save));
    half(&v2(&save)).repair(0, "").is(&v2(&save));
    for (key, value, reason) in
        [("revision", 9999.into(), "9999"), ("heightmap", true.into(), "heightmap")]
    {
        let mut generator: serde_json::Value = save.header.parse(keys::GENERATOR).unwrap().unwrap();
        generator[key] = value;
        let mut other = save.clone();
        other.header.set(keys::GENERATOR, &generator).unwrap();
        let mended = half(&v1(&other)).repair(1, "");
        assert_eq!(mended.origins("ownership"), ["guessed"]);
        assert!(mended.report["notes"][0].as_str().unwrap().contains(reason));
    }
}

#[test]
fn the_input_is_never_the_output() {
    let case = half(&v1(&world(1))).with("mended.sov", "somebody's work");
    case.scratch.refuses("repair broken.sov --force -o ./broken.sov", &["also an input"]);
    case.scratch.refuses("repair broken.sov -o mended.sov", &["--force"]);
    assert!(case.scratch.read("broken.sov") == case.broken);
}

#[test]
fn the_account_is_a_table_and_a_pipe_carries_only_the_save() {
    let file = v1(&world(1));
    let case = half(&file);
    let run = case.scratch.pipe(1, "repair - -o -", &case.broken);
    assert!(run.bytes == file);
    let line = run.stderr.lines().find(|line| line.starts_with("ownership")).unwrap();
    let words: Vec<_> = line.split_whitespace().collect();
    assert_eq!(words.join(" "), "ownership 0..120 19200 regenerated any change made in play");
}

#[test]
fn players_text_stays_text() {
    let mut save = world(1);
    save.header.set(keys::SEA_LEVEL, "\x1b[2J\u{9b}\n::error::x").unwrap();
    let run = Case::new(v1(&save)).scratch.run(0, "repair broken.sov -o mended.sov");
    assert!(run.stdout.contains("::error::") && !run.stdout.contains(['\x1b', '\u{9b}']));
    assert!(!run.stdout.lines().any(|line| line.starts_with("::")));
}
