use serde_json::Value;

use crate::support::{Run, Scratch};

const SMALL: &str =
    "--size 160x120 --set elevation.scale=0.01 --set elevation.continentScale=0.0025";

fn hits(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn hits_come_in_order_with_the_values_of_their_worlds() {
    let scratch = Scratch::new();
    let search = format!(
        "search {SMALL} --seeds 5..90 --where 'land >= 0.3' --where resource.fish!=0 --json"
    );
    let found = hits(&scratch.run(0, &format!("{search} --threads 1")));
    assert_eq!(found, hits(&scratch.run(0, &format!("{search} --threads 7"))));
    assert!(found.len() > 3 && found.is_sorted_by_key(|hit| hit["seed"].as_u64()));
    let seed = &found[2]["seed"];
    let world = scratch.run(0, &format!("generate {SMALL} --seed {seed} --json -o a.sov")).json();
    assert_eq!(found[2]["land"], world["land"]);
    assert_eq!(found[2]["resource.fish"], world["resources"]["fish"]);

    let limited = scratch.run(0, &format!("{search} --limit 3"));
    assert_eq!(hits(&limited), found[..3]);
    assert!(limited.stderr.contains(&format!("--seeds {}..90", seed.as_u64().unwrap() + 1)));
}

#[test]
fn no_hit_shows_the_nearest_miss_for_each_test() {
    let search =
        format!("search {SMALL} --seeds 0..20 --where maxElevation>0.99 --where nations>12");
    let run = Scratch::new().run(1, &search);
    assert_eq!(run.stdout, "");
    for test in ["maxElevation>0.99", "nations>12"] {
        assert!(run.stderr.contains(&format!("nearest miss for {test}: seed ")), "{}", run.stderr);
    }
}

#[test]
fn with_no_tests_a_sheet_browses_the_seeds() {
    let scratch = Scratch::new();
    let run = scratch.run(0, &format!("search {SMALL} --seeds 3..7 --sheet seeds.png"));
    assert_eq!(run.stdout, "3\n4\n5\n6\n");
    let sheet = image::load_from_memory(&scratch.read("seeds.png")).unwrap();
    assert!(sheet.width() * sheet.height() > 4 * 256 * 192);
}

#[test]
fn negative_seeds_are_the_text_that_generate_takes() {
    let scratch = Scratch::new();
    let search = format!("search {SMALL} --seeds -3..3 --where land>=0");
    let found = hits(&scratch.run(0, &format!("{search} --json")));
    assert_eq!((found.len(), found[0]["seed"].as_str()), (6, Some("-3")));
    for (seed, hit) in (-3..).zip(&found) {
        let generate = format!("generate {SMALL} --seed {seed} --json -o {}.sov", seed + 3);
        let world = scratch.run(0, &generate).json();
        assert_eq!((&hit["seed"], &hit["land"]), (&world["seed"], &world["land"]));
    }

    let first = scratch.run(0, &format!("{search} --limit 1 --sheet first.png"));
    assert!(first.stdout.starts_with("-3\tland="), "{}", first.stdout);
    assert!(first.stderr.contains("resume with --seeds -2..3"), "{}", first.stderr);
    scratch.run(0, "render 0.sov --view biome --scale 1.6 -o world.png");
    let [sheet, world] = ["first.png", "world.png"]
        .map(|name| image::load_from_memory(&scratch.read(name)).unwrap());
    assert!(sheet.crop_imm(10, 10, 256, 192).into_rgb8() == world.into_rgb8());
}

#[test]
fn bad_arguments_are_explained() {
    let scratch = Scratch::new();
    scratch.refuses(
        "search --seeds 0..9 --where lnad>0",
        &["`land`", "biome.desert", "points.strait"],
    );
    scratch.refuses("search --seeds 0..9 --where land", &["quotes"]);
    scratch.refuses("search --seeds 0..9 --where land=1", &["=="]);
    scratch.refuses("search --seeds 9..9", &["above 9"]);
    scratch.refuses("search --seeds 9", &["A..B"]);
    scratch.refuses("search --seeds 0..9007199254740993", &["9007199254740992"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_says_where_to_resume() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let scratch = Scratch::new();
    let mut command =
        scratch.command(&format!("search {SMALL} --seeds 0..9000000 --where land>0.5"));
    let mut search = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(search.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next().unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", search.id())]).status().unwrap();
    let last_hit: u64 = lines.last().unwrap_or(first).split('\t').next().unwrap().parse().unwrap();

    let stderr = String::from_utf8(search.wait_with_output().unwrap().stderr).unwrap();
    let range = stderr.trim().strip_prefix("interrupted; resume with --seeds ").unwrap();
    let resume: u64 = range.strip_suffix("..9000000").unwrap().parse().unwrap();
    let between =
        scratch.run(0, &format!("search {SMALL} --seeds {last_hit}..{resume} --where land>0.5"));
    assert_eq!(between.stdout.lines().count(), 1);
}

#[test]
fn a_brief_is_searched_for_and_drawn_in_any_view() {
    let scratch = Scratch::new();
    let search = "search --seeds 1..3 --preset earthlike --size 120x120 -w islands>0 -w 'distance(desert, mountain)<200' -w nationsWith.timber>=2";
    let hits = scratch.run(0, &format!("{search} --sheet relief.png")).stdout;
    assert!(hits.contains("\tdistance(desert,mountain)="), "{hits}");
    scratch.run(0, &format!("{search} --sheet political.png --view political"));
    assert!(scratch.read("relief.png") != scratch.read("political.png"));
    scratch.refuses(&format!("{search} --view political"), &["--sheet"]);
    let miss = scratch
        .run(1, "search --seeds 0..1 --size 50x50 --set nations.count=0 -w nationAreaRatio>0");
    assert!(miss.stderr.contains("lacks what nationAreaRatio"), "{}", miss.stderr);
}
