//! `sov generate`: a world from a seed and a recipe.

mod heightmap;
mod summary;

use std::path::PathBuf;

use anyhow::{Result, bail};
use sov_inspect::render::{Options, Scene, View, render};
use sov_savefmt::{FormatVersion, Meta, Seed, World};
use sov_worldgen::{Generator, Recipe, Stage, generate_file};

use super::Answer;
use crate::flags::recipe::RecipeFlags;
use crate::io::output::{self, Force, Output};
use crate::io::picture;
use crate::print::console::Console;
use crate::process::clock;
use summary::Summary;

/// The last moment that a JavaScript `Date` can hold.
const LATEST_TIME: u64 = 8_640_000_000_000_000;

/// Generate a world and save it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov generate --seed 42 --preview world.png -o world.sov
  sov generate --seed 'Avalon Reach' --preset island --size 800x600 -o isle.sov
  sov generate --preset earthlike --set map.landRatio=0.5 --preview atlas.png -o earth.sov
  sov generate --heightmap land.png --set map.seaLevel=0.2 -o mine.sov
  sov generate --recipe mine.toml --set nations.count=4 --format-version 2 -o small.sov

SOURCE_DATE_EPOCH fixes the time and the id, so that the same command writes the same bytes.")]
pub struct Args {
    /// A number or any text [default: a random number]
    #[arg(long, short, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,

    /// Your own land, as a greyscale PNG: sea up to map.seaLevel, summits white. Makes earthlike the
    /// default preset
    #[arg(long, value_name = "FILE")]
    heightmap: Option<PathBuf>,

    /// The name that players see
    #[arg(long, value_name = "N", default_value = Meta::DEFAULT_NAME)]
    name: String,

    /// The key that a store keeps the save under [default: save-<time>-<random>]
    #[arg(long)]
    id: Option<String>,

    /// Milliseconds since 1970 [default: now]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=LATEST_TIME))]
    created_at: Option<u64>,

    /// 1 is what the game loads; 2 is compressed and checksummed
    #[arg(long, value_name = "1|2", default_value = "1")]
    format_version: FormatVersion,

    /// Also draw the world
    #[arg(long, value_name = "PNG")]
    preview: Option<PathBuf>,

    /// The save to write
    #[arg(long, short, value_name = "SAVE")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    recipe: RecipeFlags,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let (recipe, heightmap) = match &args.heightmap {
        Some(path) => {
            let recipe = args.recipe.resolve_for_heightmap()?;
            let heightmap = heightmap::read(path, &recipe, console)?;
            (recipe, Some(heightmap))
        }
        None => (args.recipe.resolve()?, None),
    };
    let meta = meta(&args, &recipe)?;
    let (output, preview) = outputs(&args)?;

    let bar = console.progress(1, "{msg}");
    let progress = |stage: Stage| {
        bar.set_length(stage.count as u64);
        bar.set_position(stage.index as u64);
        bar.set_message(stage.name);
    };
    let mut made = None;
    let (save_file, bytes) = output.stage(console, |out| {
        let world = match &heightmap {
            Some(heightmap) => {
                heightmap.generate_file(&meta, &recipe, args.format_version, &progress, out)
            }
            None => generate_file(&meta, &recipe, args.format_version, &progress, out),
        }?;
        // The disk is still catching up, so this costs no time.
        out.flush()?;
        bar.set_message("writing");
        let png = preview.as_ref().map(|_| draw(&world, &recipe)).transpose()?;
        made = Some((Summary::of(&world, &meta, &recipe), png));
        Ok(())
    })?;
    // Nothing was made if stdout's reader left early.
    let Some((summary, png)) = made else { return Ok(Answer::Yes) };
    let mut files = Vec::from_iter(save_file);
    if let Some((preview, png)) = preview.zip(png) {
        files.extend(preview.stage(console, |out| Ok(out.write_all(&png)?))?.0);
    }
    output::commit(files)?;
    drop(bar);

    summary.print(console, &args, bytes)?;
    Ok(Answer::Yes)
}

fn meta(args: &Args, recipe: &Recipe) -> Result<Meta> {
    let seed = args.seed.clone().unwrap_or_else(|| fastrand::u64(..1_000_000_000).into());
    let identity = format!("{seed}\n{}\n{}\n{}", args.name, recipe.generator, recipe.changes());
    let (id, created_at) = clock::stamp(args.created_at, &identity)?;
    Ok(Meta { id: args.id.clone().unwrap_or(id), name: args.name.clone(), seed, created_at })
}

fn outputs(args: &Args) -> Result<(Output, Option<Output>)> {
    let output = Output::binary(&args.output, args.force.existing())?;
    let Some(preview) = &args.preview else { return Ok((output, None)) };
    if std::path::absolute(preview)? == std::path::absolute(&args.output)? {
        bail!("the save and its preview cannot both go to {}", preview.display());
    }
    Ok((output, Some(picture::output(preview, args.force)?)))
}

/// The view that shows a generator's worlds best.
pub fn best_view(recipe: &Recipe) -> View {
    if recipe.generator == Generator::Classic { View::Biome } else { View::Relief }
}

fn draw(world: &World, recipe: &Recipe) -> sov_savefmt::Result<Vec<u8>> {
    render(&Scene::of_world(world), best_view(recipe), &Options::default())?.to_png()
}
