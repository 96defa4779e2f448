//! Making worlds.

use super::prelude::*;

pub const INPUTS: &[Input] = &[];

const USUAL: &str = "sov generate --seed 42 -o out.sov";
const LITTLE_LAND: &str = "sov generate --seed 7 -o out.sov";
const MUCH_LAND: &str = "sov generate --seed 'Île 龍 🐉' -o out.sov";
const SEARCH: &str = "sov search --seeds 0..2000 --where land>=0.8";
const EARTHLIKE_SEARCH: &str = "sov search --preset earthlike --seeds 0..20 --where continents>=2";
const LARGE: &str = "sov generate --seed 42 --size 6325x6325 -o out.sov";
const EARTHLIKE: &str = "sov generate --preset earthlike --seed 42 -o out.sov";
const LARGE_EARTHLIKE: &str =
    "sov generate --preset earthlike --seed 42 --size 6325x6325 -o out.sov";

pub fn rows() -> Vec<Row> {
    let classic = |name, command| row(name, time(command), NOISE / 7.5, NOISE / 12.0);
    let mut rows = vec![
        classic("generate, classic, seed 42", USUAL),
        classic("generate, classic, little land", LITTLE_LAND),
        classic("generate, classic, much land", MUCH_LAND),
        row("generate, earthlike", time(EARTHLIKE), NOISE, NOISE / 3.0),
        row("generate, classic, peak memory", memory(MUCH_LAND), MB * 130.0, MB * 90.0),
        row(
            "exact noise, 17 frequencies, one thread",
            time("exact_noise"),
            QUICK * 1.25,
            QUICK / 2.0,
        ),
        row("search, 2000 seeds", time(SEARCH), NOISE, NOISE / 5.0),
        // The first release took 0.17 × NOISE a seed. The limits are a half and a tenth of that.
        row(
            "search, earthlike, 20 seeds on land shapes",
            time(EARTHLIKE_SEARCH),
            NOISE * 1.7,
            NOISE * 0.34,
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
