use serde_json::json;
use sha2::{Digest, Sha256};
use sov_savefmt::{Save, Size};
use sov_worldgen::{Origin, Recipe};

use crate::support::Scratch;

const SMALL: &str = "generate --seed 42 --size 64x48";

#[test]
fn writes_the_games_file() {
    let scratch = Scratch::new();
    let recipe = json!({
        "map": {"width": 128, "height": 96, "tileSize": 4},
        "elevation": {"scale": 0.0128, "continentScale": 0.0032, "oceanScale": 0.00192},
        "temperature": {"scale": 0.02},
        "humidity": {"scale": 0.032},
        "nations": {"count": 6, "minSpacing": 12},
    });
    scratch.write("coast.json", recipe.to_string());
    let command = "generate --seed ' 042' --recipe coast.json --id save-1700000000000-4fzzzx \
                   --created-at 1700000000000 --threads 3";
    let summary = scratch.run(0, &format!("{command} -o made/coast.sov")).stdout;
    let file = scratch.read("made/coast.sov");
    let digest: String = Sha256::digest(&file).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(digest, "8bf42f5f21c62cedbe15fcb9bb17b687577bd65fce28214215b0c246e28d5832");
    for words in ["seed       42\n", "128x96", "strait 6", "209.8 KB"] {
        assert!(summary.contains(words), "no {words:?} in {summary}");
    }
    let piped = scratch.run(0, &format!("{command} -o -"));
    assert!(piped.bytes == file && piped.stderr.contains("strait 6"));
}

#[test]
fn version_2_carries_the_recipe_and_the_nations() {
    let scratch = Scratch::new();
    scratch.run(
        0,
        &format!(
            "{SMALL} --set map.seaLevel=0.1 --set nations.minSpacing=5 --format-version 2 -o a.sov"
        ),
    );
    let file = scratch.read("a.sov");
    let header = Save::decode(&file).unwrap().header;
    let origin = Origin::of(&header).unwrap();
    assert_eq!((origin.recipe.map.sea_level, origin.recipe.size()), (0.1, Size::new(64, 48)));
    assert_eq!(header.nations().unwrap().unwrap().len(), 12);
}

#[test]
fn a_random_seed_is_told_and_makes_the_same_world_again() {
    let scratch = Scratch::new();
    let first = scratch.run(0, "generate --size 40x30 --json -o a.sov").json();
    let again = format!(
        "--seed {} --id {} --created-at {}",
        first["seed"], first["id"], first["createdAt"]
    );
    scratch.run(0, &format!("generate --size 40x30 {again} -o b.sov"));
    assert!(scratch.read("a.sov") == scratch.read("b.sov"));
    assert_eq!(first["bytes"], scratch.read("a.sov").len());
    let shares = first["biomes"].as_object().unwrap().values().map(|share| share.as_f64().unwrap());
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn source_date_epoch_fixes_the_bytes_but_keeps_worlds_apart() {
    let scratch = Scratch::new();
    let made = |more: &str| {
        let mut command = scratch.command(&format!("{SMALL} {more} -o -"));
        command.env("SOURCE_DATE_EPOCH", "1700000000").output().unwrap().stdout
    };
    let id = |file: Vec<u8>| Save::decode(&file).unwrap().header.id().unwrap();
    assert!(made("") == made(""));
    assert!(id(made("")).starts_with("save-1700000000000-"));
    assert_ne!(id(made("")), id(made("--preset island")));
}

#[test]
fn a_preview_is_the_render_and_replaces_only_a_render() {
    let scratch = Scratch::new();
    scratch.run(0, &format!("{SMALL} --preview a.png -o a.sov"));
    scratch.run(0, "render a.sov -o b.png");
    assert!(scratch.read("a.png") == scratch.read("b.png"));
    scratch.run(0, &format!("{SMALL} --preview a.png -o b.sov"));
    scratch.write("art.png", "somebody's work");
    scratch.refuses(&format!("{SMALL} --preview art.png -o c.sov"), &["art.png", "--force"]);
    scratch.refuses(&format!("{SMALL} --preview ./c.sov -o c.sov"), &["both"]);
    assert_eq!(scratch.names("."), ["a.png", "a.sov", "art.png", "b.png", "b.sov"]);
}

#[test]
fn an_existing_save_is_replaced_only_by_force() {
    let scratch = Scratch::new();
    scratch.write("a.sov", "old");
    scratch.refuses(&format!("{SMALL} -o a.sov"), &["a.sov", "--force"]);
    assert_eq!(scratch.read("a.sov"), b"old");
    assert_eq!(scratch.run(0, &format!("{SMALL} -o a.sov --force --quiet")).stdout, "");
    assert!(Save::decode(&scratch.read("a.sov")).is_ok());
}

#[test]
fn bad_input_is_explained_and_leaves_no_file() {
    let scratch = Scratch::new();
    scratch.write("r.toml", "[map]\nsealevel = 0.3\n");
    let refuses =
        |flags: &str, words| scratch.refuses(&format!("generate {flags} -o a.sov"), words);
    refuses("--recipe r.toml", &["r.toml", "line 2, column 1", "`map.seaLevel`"]);
    refuses("--recipe missing.toml", &["missing.toml"]);
    refuses("--set map.seaLevel=1", &["0 to below 1", "found 1"]);
    refuses("--set map.seaLevel", &["KEY=VALUE"]);
    refuses("--set elevation.scale=1e7", &["elevation.scale", "2^31"]);
    refuses("--size 40000x10", &["32768"]);
    refuses("--size 20000x20000", &["268435456"]);
    refuses("--seed ' '", &["empty"]);
    refuses("--preview a.JPG", &["a.JPG", "pictures are PNG"]);
    refuses("--preset iland", &["island"]);
    refuses("--format-version 3", &["1", "2"]);
    assert_eq!(scratch.names("."), ["r.toml"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_file() {
    let scratch = Scratch::new();
    let script = r#"ulimit -f 200; exec "$0" generate --size 400x400 -o a.sov"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_sov")]).current_dir(scratch.path("."));
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write a.sov"));
    assert!(scratch.names(".").is_empty());
}

#[test]
fn later_recipe_flags_win_and_a_printed_recipe_reads_back() {
    let scratch = Scratch::new();
    scratch.write("r.toml", "map = { width = 10, seaLevel = 0.5, minLandRatio = 0.1 }");
    let flags = "--size 30x20 --set map.seaLevel=0.6 --recipe r.toml --preset island";
    let expected = json!({"width": 30, "height": 20, "seaLevel": 0.6, "minLandRatio": 0.1, "islandMode": true});
    let recipe = scratch.run(0, &format!("recipe {flags} --json")).json();
    assert_eq!(recipe["map"], expected);
    let toml = scratch.run(0, &format!("recipe {flags}")).bytes;
    assert_eq!(scratch.pipe(0, "recipe --recipe - --json", &toml).json(), recipe);
    assert_eq!(scratch.run(0, "recipe").stdout, Recipe::default().to_toml());
}
