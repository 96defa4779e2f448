use sov_savefmt::{Remedy, TextPosition, text};

use super::*;
use crate::tests::odd_recipe;

fn read(text: &str) -> Result<Recipe, sov_savefmt::Finding> {
    let mut recipe = Recipe::default();
    recipe
        .merge_text(&text::decode(text.as_bytes())?)
        .and_then(|()| recipe.check())
        .map(|()| recipe)
}

#[test]
fn toml_json_and_set_agree() {
    let mut typed = Recipe::default();
    for (path, value) in [("map.width", "64.0"), (" map.seaLevel ", " .5"), ("names.ends", "a, b")]
    {
        typed.set(path, value).unwrap();
    }
    assert_eq!((typed.map.width, typed.map.sea_level, typed.names.ends.len()), (64, 0.5, 2));
    let toml =
        "\u{feff}\r\nnames.ends = ['a', 'b']\r\n[map]\r\n  width = 64 \r\nseaLevel = 0.5\r\n";
    let json = "\u{feff} {\"map\": {\"width\": 64, \"seaLevel\": 0.5},\r\n\"names\": {\"ends\": [\"a\", \"b\"]}}";
    assert_eq!(read(toml).unwrap(), typed);
    assert_eq!(read(json).unwrap(), typed);
    assert_eq!(read("").unwrap(), Recipe::default());
}

#[test]
fn a_printed_recipe_reads_back_the_same() {
    let mut wordy = Recipe::default();
    wordy.names.titles =
        ["\"", "two\nlines", "back\\slash", "\u{1b}[0m", "龍"].map(Into::into).into();
    let presets = PRESETS.iter().map(|preset| Recipe::preset(preset.name).unwrap());
    for recipe in presets.chain((0..10).map(odd_recipe)).chain([wordy]) {
        assert_eq!(read(&recipe.to_toml()).unwrap(), recipe);
        assert_eq!(read(&recipe.to_json().to_string()).unwrap(), recipe);
        let mut changed = Recipe::of(recipe.generator);
        changed.merge_json(&recipe.changes()).unwrap();
        assert_eq!(changed, recipe);
    }
    assert_eq!(Recipe::default().changes().to_string(), "{}");
}

#[test]
fn the_games_display_keys_are_accepted() {
    let text = "map = { tileSize = 4, chunkSize = 64 }
        rivers = { primaryWidth = 2, secondaryWidth = 1 }
        nations = { territoryAlpha = 0.45, borderDarken = 0.6 }";
    assert_eq!(read(text).unwrap(), Recipe::default());
}

#[test]
fn an_unknown_key_suggests_the_nearest() {
    for (text, nearest) in [
        ("map.sealevel = 0.3", "map.seaLevel"),
        ("map.sea_level = 0.3", "map.seaLevel"),
        ("seaLevel = 0.3", "map.seaLevel"),
        ("elevation.seaLevel = 0.3", "map.seaLevel"),
        ("river.warpStrength = 1", "rivers.warpStrength"),
        ("humidity.ocatves = 2", "humidity.octaves"),
        ("preset = 'iland'", "island"),
    ] {
        let message = read(text).unwrap_err().message;
        assert!(message.contains(&format!("did you mean `{nearest}`")), "{message}");
    }
}

#[test]
fn a_seed_or_a_late_preset_names_its_remedy() {
    assert_eq!(read("seed = 42").unwrap_err().remedies, [Remedy::Seed]);
    assert_eq!(Recipe::default().set("preset", "island").unwrap_err().remedies, [Remedy::Preset]);
}

#[test]
fn a_word_may_look_like_a_number() {
    let mut recipe = Recipe::default();
    recipe.set("names.ends", "7").unwrap();
    assert_eq!(recipe.names.ends, ["7"]);
}

#[test]
fn undefined_values_are_refused_with_their_range() {
    for (text, words) in [
        ("map.width = 0", "a whole number from 1 to 32768"),
        ("map.height = 2.5", "found 2.5"),
        ("map = { width = 32768, height = 32768 }", "268435456 tiles"),
        ("map.seaLevel = 1", "from 0 to below 1"),
        ("map.minLandRatio = 1.1", "from 0 to 1"),
        ("map.minLandRatio = 1e-20", "0, or a number"),
        ("map.islandMode = 1", "true or false"),
        ("map = 3", "a group of settings"),
        ("elevation.scale = nan", "nan"),
        ("elevation.scale = '1'", "found \"1\""),
        ("elevation.scale = 1e6", "2^31"),
        ("elevation.octaves = 64", "2^31"),
        ("elevation.octaves = 65", "from 1 to 64"),
        ("elevation.persistence = -1", "from 0 to"),
        ("elevation.redistributionPower = -1", "from 0 to"),
        ("rivers.humidityRadius = -1", "from 0 to"),
        ("rivers.shoreTaper = 0", "above 0"),
        ("rivers = { warpStrength = 1e9, primaryScale = 1 }", "2^31"),
        ("strategic.peninsulaRadius = 0", "from 1 to"),
        ("nations.count = 256", "from 0 to 255"),
        ("names.starts = []", "one or more strings"),
    ] {
        let message = read(text).unwrap_err().message;
        assert!(message.contains(words), "{text}: {message}");
    }
    let mut recipe = Recipe::default();
    recipe.biomes.shore_band = f64::NAN;
    assert!(recipe.check().unwrap_err().message.contains("biomes.shoreBand"));
}

#[test]
fn a_finding_gives_the_line_and_column() {
    for (text, line, column) in [
        ("# scale\n[map]\nwidth = 5\n[humidity]\n  scale = true", 5, 3),
        ("[map]\nwidth = = 5", 2, 9),
        ("{\"elevation\": {\"scale\": 1},\n \"humidity\": {\"scale\": null}}", 2, 15),
        ("{\"map\":\n {,}}", 2, 3),
    ] {
        assert_eq!(
            read(text).unwrap_err().place.text,
            Some(TextPosition { line, column }),
            "{text}"
        );
    }
}
