//! `sov search`: the seeds whose worlds pass some tests.

mod sheet;

use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::{Map, Value, json};
use sov_inspect::render::View;
use sov_savefmt::text::js_number;
use sov_worldgen::search::{Event, Hit, Miss, SEED_LIMIT, Search, Test, seed_of};

use super::Answer;
use crate::flags::recipe::RecipeFlags;
use crate::io::output::Force;
use crate::print::console::{Console, count};
use crate::process::signals;
use sheet::Sheet;

/// Find seeds whose worlds have what you ask for
///
/// A seed is the number that picks a world. This tries a range of seeds, and prints each one whose
/// world passes all of your tests. A test compares one of the measures below with a number. Pass a
/// seed that you like to `sov generate --seed`, with the same recipe.
#[derive(clap::Args)]
#[command(after_help = "\
Measures:
  land, largestLandmass, biome.<key>      the share of the map that it covers, from 0 to 1
  continents, islands, inlandSeas, lakes  how many there are; a continent is 1% of the map or more
  nations, points.<type>                  how many nations, or strategic points such as straits
  resource.<key>                          how many tiles hold a resource, such as resource.iron
  nationsWith.<resource>                  how many nations hold some of a resource
  nationAreaRatio                         the largest nation's area divided by the smallest's
  distance(A,B)                           the shortest distance in tiles from A to B, each a biome,
                                          a resource or a type of strategic point
  maxElevation, seaLevel                  a height, from 0 to 1

Examples:
  sov search --seeds 0..10000 --where 'land>=0.8'
  sov search --seeds 0..500 --where 'continents>=3' --where 'resource.iron>0' --limit 1
  sov search --seeds 0..24 --preset island --sheet islands.png
  sov search --seeds 0..200 --preset earthlike --size 500x500 --where 'inlandSeas>=1' \\
    --where 'distance(desert,mountain)<=5' --sheet hits.png --view political

Exit codes: 0 some seed passed; 1 none did; 2 the search could not be run.")]
pub struct Args {
    /// The seeds to try, from A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = seeds, allow_hyphen_values = true)]
    seeds: Range<i64>,

    /// A test that a world must pass, such as 'land>=0.8'; may be repeated. Quote it, or the shell
    /// takes > for a redirection
    #[arg(long = "where", short = 'w', value_name = "TEST", value_parser = test)]
    tests: Vec<Test>,

    /// Stop once this many seeds have passed
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,

    /// Draw the worlds that pass into one picture, as labelled thumbnails
    #[arg(long, value_name = "PNG")]
    sheet: Option<PathBuf>,

    /// What the thumbnails show; `sov render --help` lists the views [default: biome, or relief for
    /// earthlike]
    #[arg(long, value_name = "VIEW", requires = "sheet")]
    view: Option<View>,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    recipe: RecipeFlags,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let (recipe, seeds) = (args.recipe.resolve()?, args.seeds.clone());
    let search = Search::new(&recipe, &args.tests)?;
    let mut sheet =
        args.sheet.as_ref().map(|path| Sheet::new(console, path, args.force)).transpose()?;
    let counters = "{human_pos}/{human_len} seeds, {per_sec:0}, {eta} left{msg}";
    let bar = console.progress(seeds.end.abs_diff(seeds.start), counters);
    let next_seed = watch_for_interrupt(&seeds, &bar);

    let mut hits = 0;
    let misses = search.run(seeds.clone(), &mut |event| {
        // Held while a hit is printed, so that resuming neither repeats nor skips it.
        let mut next_seed = next_seed.lock().unwrap_or_else(PoisonError::into_inner);
        let hit = match event {
            Event::Hit(hit) => hit,
            Event::Reached(seed) => {
                *next_seed = seed;
                bar.set_position(seed.abs_diff(seeds.start));
                return ControlFlow::Continue(());
            }
            _ => return ControlFlow::Continue(()),
        };
        let is_read = bar.suspend(|| print_hit(console, &args.tests, &hit));
        (hits, *next_seed) = (hits + 1, hit.seed + 1);
        bar.set_message(format!(", {}", count(hits, "hit")));
        if let Some(sheet) = &mut sheet {
            sheet.add(hit.seed, shown_values(&args.tests, &hit));
        }
        let wanted = is_read && args.limit != Some(hits as u64);
        if wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    bar.finish_and_clear();

    let reached = *next_seed.lock().unwrap_or_else(PoisonError::into_inner);
    if console.flush() {
        let tried = count((reached - seeds.start) as usize, "seed");
        console.note(format_args!(
            "{} in {tried}{}",
            count(hits, "hit"),
            resume(reached, seeds.end)
        ));
    }
    misses.iter().for_each(|miss| console.note(describe(miss)));
    let view = args.view.unwrap_or(View::best_for(recipe.generator));
    sheet.map(|sheet| sheet.write(console, &recipe, view)).transpose()?;
    Ok((hits > 0).into())
}

/// Returns the first seed that is not yet settled, for the search to keep up to date.
fn watch_for_interrupt(seeds: &Range<i64>, bar: &ProgressBar) -> Arc<Mutex<i64>> {
    let next_seed = Arc::new(Mutex::new(seeds.start));
    let (shared, bar, end) = (Arc::clone(&next_seed), bar.clone(), seeds.end);
    signals::on_interrupt(move || {
        // A reader that has stopped reading can keep the lock held for ever.
        let waits = std::iter::repeat_n(std::time::Duration::from_millis(10), 50);
        let locked = waits.into_iter().find_map(|wait| {
            shared.try_lock().ok().or_else(|| {
                std::thread::sleep(wait);
                None
            })
        });
        if let Some(next_seed) = locked {
            bar.finish_and_clear();
            Console::new(false, false).note(format_args!("interrupted{}", resume(*next_seed, end)));
            // No hit may be printed between these words and the exit.
            std::mem::forget(next_seed);
        }
    });
    next_seed
}

fn resume(next_seed: i64, end: i64) -> String {
    if next_seed < end {
        format!("; resume with --seeds {next_seed}..{end}")
    } else {
        String::new()
    }
}

/// Returns whether anybody is still reading.
fn print_hit(console: &Console, tests: &[Test], hit: &Hit) -> bool {
    if console.json {
        let values =
            tests.iter().zip(&hit.values).map(|(test, &it)| (test.measure.to_string(), it.into()));
        let line: Map<String, Value> =
            [("seed".into(), json!(seed_of(hit.seed)))].into_iter().chain(values).collect();
        console.json(&line).expect("numbers are JSON");
    } else {
        console.line([vec![hit.seed.to_string()], shown_values(tests, hit)].concat().join("\t"));
    }
    console.flush()
}

/// `land=0.8132`, once for each measure.
fn shown_values(tests: &[Test], hit: &Hit) -> Vec<String> {
    let mut shown = Vec::new();
    for (index, (test, &value)) in tests.iter().zip(&hit.values).enumerate() {
        if tests[..index].iter().all(|earlier| earlier.measure != test.measure) {
            shown.push(format!("{}={}", test.measure, rounded(test, value)));
        }
    }
    shown
}

/// To four places, or in full where those would seem to change the test's outcome.
fn rounded(test: &Test, value: f64) -> String {
    let short = (value * 1e4).round() / 1e4;
    js_number(if test.holds(short) == test.holds(value) { short } else { value })
}

fn describe(&Miss { test, seed, value }: &Miss) -> String {
    let found = match value.is_finite() {
        true => format!("seed {seed} has {}={}", test.measure, rounded(&test, value)),
        false => format!("seed {seed} lacks what {} is measured on", test.measure),
    };
    match test.holds(value) {
        true => format!("{test} turned no seed away: {found}"),
        false => format!("nearest miss for {test}: {found}"),
    }
}

fn test(text: &str) -> Result<Test, String> {
    text.parse().map_err(|error| match text.contains(['=', '!', '<', '>']) {
        true => format!("{error}"),
        // An unquoted `land>=0.8` reaches us as `land`.
        false => format!("{error}, in quotes to keep it from the shell"),
    })
}

fn seeds(text: &str) -> Result<Range<i64>, String> {
    let number = |text: &str| text.trim().parse::<i64>().ok();
    let ends = text.split_once("..").and_then(|(start, end)| number(start).zip(number(end)));
    match ends.ok_or("expected two whole numbers as A..B, such as 0..1000")? {
        (start, end) if end <= start => Err(format!("B is left out, so it must be above {start}")),
        (_, end) if end > SEED_LIMIT => Err(format!("B must be at most {SEED_LIMIT}")),
        (start, _) if start < -SEED_LIMIT => Err(format!("A must be at least -{SEED_LIMIT}")),
        (start, end) => Ok(start..end),
    }
}
