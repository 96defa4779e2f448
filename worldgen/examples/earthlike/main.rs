//! Measures earthlike worlds against what the generator promises, and fails if one falls short.
//!
//!     cargo run --release --example earthlike -- [PRESET [SEEDS [KEY=VALUE]...]]

mod measures;
mod nations;
mod rivers;

use std::collections::BTreeSet;
use std::error::Error;
use std::process::ExitCode;

use measures::{Measure, distinct, measure};
use sov_savefmt::{Biome, Size};
use sov_worldgen::{Recipe, generate};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut recipe = Recipe::preset(arguments.next().as_deref().unwrap_or("earthlike"))?;
    let seeds: u64 = arguments.next().map_or(Ok(20), |count| count.parse())?;
    for setting in arguments {
        let (key, value) = setting.split_once('=').ok_or("expected KEY=VALUE")?;
        recipe.set(key, value)?;
    }

    let (mut worlds, mut biomes) = (Vec::new(), BTreeSet::new());
    for seed in 1..=seeds {
        let world = generate(&seed.into(), &recipe, &|_| ())?;
        biomes.extend(distinct(world.biome_ids.tiles()));
        let (size, mut colder) = (recipe.size(), recipe.clone());
        let small =
            recipe.clone().with_size(Size::new(size.width.div_ceil(4), size.height.div_ceil(4)));
        colder.climate.warmth = (recipe.climate.warmth - 0.1).max(-1.0);
        let kept =
            |other| generate(&seed.into(), other, &|_| ()).map(|it| nations::kept(&world, &it));
        let staying = Measure::list([
            ("kept small", kept(&small)?, (0.8, 1.0)),
            ("kept cold", kept(&colder)?, (0.9, 1.0)),
        ]);
        let measures = [measure(&world, &recipe), nations::measure(&world, &recipe), staying];
        worlds.push(Vec::from_iter(measures.into_iter().flatten()));
    }

    println!("{:10} {:>9} {:>9} {:>9}   wanted", "measure", "least", "median", "most");
    for row in 0..worlds.first().map_or(0, Vec::len) {
        print_row(worlds.iter().map(|measures| &measures[row]).collect());
    }
    println!("{} of {} biomes occur in {seeds} worlds", biomes.len(), Biome::ALL.len());
    let holds = worlds.iter().flatten().all(Measure::holds) && biomes.len() == Biome::ALL.len();
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One measure of every seed, from seed 1 on.
fn print_row(mut row: Vec<&Measure>) {
    let failed: Vec<usize> = (1..=row.len()).filter(|seed| !row[seed - 1].holds()).collect();
    let verdict =
        if failed.is_empty() { String::new() } else { format!("   FAILS for {failed:?}") };
    row.sort_by(|a, b| a.value.total_cmp(&b.value));
    let [least, median, most] = [0, row.len() / 2, row.len() - 1].map(|rank| row[rank].value);
    let Measure { name, wanted: (from, to), .. } = row[0];
    println!("{name:10} {least:9.4} {median:9.4} {most:9.4}   {from:.3} to {to:.3}{verdict}");
}
