//! Making worlds.

use super::prelude::*;

pub const INPUTS: &[Input] = &[];

const USUAL: &str = "sov generate --seed 42 -o out.sov";
const MUCH_LAND: &str = "sov generate --seed 'Île 龍 🐉' -o out.sov";
const SEARCH: &str = "sov search --seeds 0..2000 --where land>=0.8";
const LARGE: &str = "sov generate --seed 42 --size 6325x6325 -o out.sov";
const EARTHLIKE: &str = "sov generate --preset earthlike --seed 42 -o out.sov";
const LARGE_EARTHLIKE: &str =
    "sov generate --preset earthlike --seed 42 --size 6325x6325 -o out.sov";

macro_rules! earthlike_search {
    () => {
        "search --preset earthlike --seeds 0..20 --where continents>=2"
    };
}

/// The row for generating with some arguments and discarding the save, against the first release.
macro_rules! discarded {
    ($name:literal, $arguments:literal) => {{
        let release = time(concat!("first-sov generate ", $arguments, " -o -")).named("RELEASE");
        let ours = time(concat!("sov generate ", $arguments, " -o -"));
        Row { peers: vec![release], ..row($name, ours, release / 1.3, release / 2.0) }
    }};
}

/// The row for two threads, which must be `gain` times as fast as one.
macro_rules! two_threads {
    ($name:literal, $arguments:literal, $gain:literal) => {{
        let one =
            time(concat!("sov generate --threads 1 ", $arguments, " -o -")).named("one thread");
        let two = time(concat!("sov generate --threads 2 ", $arguments, " -o -"));
        Row { peers: vec![one], ..row($name, two, one / $gain, one / 1.9) }
    }};
}

pub fn rows() -> Vec<Row> {
    let release = time("first-sov generate --seed 42 -o -").named("RELEASE");
    let release_search = time(concat!("first-sov ", earthlike_search!())).named("RELEASE");
    let mut rows = vec![
        discarded!("generate, classic, discarded", "--seed 42"),
        discarded!("generate, classic, little land, discarded", "--seed 7"),
        discarded!("generate, classic, much land, discarded", "--seed 'Île 龍 🐉'"),
        discarded!("generate, earthlike, discarded", "--preset earthlike --seed 42"),
        discarded!("generate, pangaea, discarded", "--preset pangaea --seed 9051"),
        two_threads!("generate, classic, two threads", "--seed 42", 1.8),
        two_threads!("generate, earthlike, two threads", "--preset earthlike --seed 42", 1.75),
        row("generate, classic, written", time(USUAL), release / 1.3 + COPY * 0.6, COPY * 1.2),
        row("generate, earthlike, written", time(EARTHLIKE), NOISE, NOISE / 3.0),
        row("generate, classic, peak memory", memory(MUCH_LAND), MB * 130.0, MB * 90.0),
        row(
            "exact noise, 17 frequencies, one thread",
            time("exact_noise"),
            QUICK * 1.25,
            QUICK / 2.0,
        ),
        row("search, 2000 seeds", time(SEARCH), NOISE, NOISE / 5.0),
        row(
            "search, earthlike, 20 seeds on land shapes",
            time(concat!("sov ", earthlike_search!())),
            release_search / 2.0,
            release_search / 10.0,
        ),
    ];
    rows.extend(tenfold(
        ["generate, 10× the tiles", "generate, 10× the tiles, memory"],
        USUAL,
        LARGE,
    ));
    rows.extend(tenfold(
        ["generate, earthlike, 10× the tiles", "generate, earthlike, 10× the tiles, memory"],
        EARTHLIKE,
        LARGE_EARTHLIKE,
    ));
    rows
}
