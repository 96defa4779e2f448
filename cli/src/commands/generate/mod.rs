//! `sov generate`: a world from a seed and a recipe.

mod heightmap;
mod summary;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use sov_inspect::edit::{Edited, edit};
use sov_inspect::render::{Options, Scene, View, render};
use sov_savefmt::{FormatVersion, Meta, Seed};
use sov_worldgen::{Recipe, Stage, generate_file, generate_save};

use super::Answer;
use crate::flags::recipe::RecipeFlags;
use crate::io::output::{self, Force, Output};
use crate::io::{edit_files, picture};
use crate::print::console::Console;
use crate::print::findings;
use crate::process::clock;
use summary::Summary;

/// The last moment that a JavaScript `Date` can hold.
const LATEST_TIME: u64 = 8_640_000_000_000_000;

/// Generate a world and write it as a save
///
/// A world is a map of tiles with heights, climate, rivers, resources and nations. It is made from
/// a seed, which is any number or text, and a recipe, which is the generator's settings. The same
/// seed and recipe always give the same world. With no settings you get the very world that the
/// game makes from that seed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov generate --seed 42 --preview world.png -o world.sov
  sov generate --seed 'Avalon Reach' --preset island --size 800x600 -o isle.sov
  sov generate --preset earthlike --set map.landRatio=0.5 --preview earth.png -o earth.sov
  sov generate --heightmap land.png --set map.seaLevel=0.2 -o mine.sov
  sov generate --landmask sketch.png --preview sketched.png -o sketched.sov
  sov generate --recipe mine.toml --seed 7 --edits campaign.toml -o campaign.sov
  sov generate --recipe mine.toml --set nations.count=4 --format-version 2 -o small.sov

To get the same bytes on every run, set the environment variable SOURCE_DATE_EPOCH to a time in \
seconds since 1970. The save's time and id are then made from it.")]
pub struct Args {
    /// The number or text that picks the world [default: a random number]
    #[arg(long, short, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,

    /// Take the land's heights from a PNG, JPEG, TIFF, .npy or .r16 file. In a picture, lighter is
    /// higher, and greys up to the setting map.seaLevel are sea. A file of heights in metres works
    /// too. The default preset is then earthlike
    #[arg(long, value_name = "FILE")]
    heightmap: Option<PathBuf>,

    /// Take only the coast from a picture that shows light land on a dark sea, and generate
    /// mountains and rivers for it. The default preset is then earthlike
    #[arg(long, value_name = "FILE", conflicts_with = "heightmap")]
    landmask: Option<PathBuf>,

    /// Apply this file of edits to the new world, as `sov edit` would; may be repeated
    #[arg(long, value_name = "FILE")]
    edits: Vec<PathBuf>,

    /// The save's name, which players see
    #[arg(long, value_name = "TEXT", default_value = Meta::DEFAULT_NAME)]
    name: String,

    /// The id under which the game stores the save [default: save-<time>-<random>]
    #[arg(long)]
    id: Option<String>,

    /// The time to record in the save, in milliseconds since 1970 [default: now]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=LATEST_TIME))]
    created_at: Option<u64>,

    /// The save's format. The game loads version 1. Version 2 is compressed and has checksums, and
    /// a game needs the npm package to load it
    #[arg(long, value_name = "1|2", default_value = "1")]
    format_version: FormatVersion,

    /// Also draw the world into this picture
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
    let (recipe, heightmap) = match args.heightmap.as_ref().or(args.landmask.as_ref()) {
        Some(path) => {
            let (recipe, land) =
                heightmap::read(path, args.landmask.is_some(), &args.recipe, console)?;
            (recipe, Some(land))
        }
        None => (args.recipe.resolve()?, None),
    };
    if args.heightmap.is_none() {
        heightmap::note_idle_settings(&recipe, args.landmask.is_some(), console);
    }
    let (meta, version) = (meta(&args, &recipe)?, args.format_version);
    let (output, preview) = outputs(&args)?;
    let edits = edit_files::read(&args.edits, console)?;

    let bar = console.progress(1, "{msg}");
    let progress = |stage: Stage| {
        bar.set_length(stage.count as u64);
        bar.set_position(stage.index as u64);
        bar.set_message(stage.name);
    };
    let write = |out: &mut dyn Write| match &heightmap {
        Some(heightmap) => heightmap.generate_file(&meta, &recipe, version, &progress, out),
        None => generate_file(&meta, &recipe, version, &progress, out),
    };
    let generate = || match &heightmap {
        Some(heightmap) => heightmap.generate_save(&meta, &recipe, version, &progress),
        None => generate_save(&meta, &recipe, version, &progress),
    };
    let unedited = (!edits.is_empty()).then(generate).transpose()?;
    let edited = unedited.as_ref().inspect(|_| bar.set_message("edits"));
    let edited = edited.map(|save| edit(save, &edits, Some(&recipe))).transpose()?;
    let mut made = None;
    let (save_file, bytes) = output.stage(console, |out| {
        let world;
        let (summary, scene) = match &edited {
            Some(Edited { save, .. }) => {
                save.write(version, out).and_then(|()| Ok(out.flush()?))?;
                (Summary::of_save(save, &meta, &recipe)?, Scene::of_save(save))
            }
            None => {
                world = write(out)?;
                out.flush()?;
                (Summary::of_world(&world, &meta, &recipe), Scene::of_world(&world))
            }
        };
        // The disk is still catching up, so the summary and the picture cost no time.
        bar.set_message("writing");
        made = Some((summary, preview.as_ref().map(|_| draw(&scene, &recipe)).transpose()?));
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

    findings::warn(console, args.output.display(), edited.iter().flat_map(|it| &it.warnings));
    summary.print(console, &args, bytes, edited.as_ref().map(|it| &it.outcomes[..]))?;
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
    let preview = picture::output(preview, args.force)?;
    output.refuse_sharing(&preview).map(|()| (output, Some(preview)))
}

fn draw(scene: &Scene, recipe: &Recipe) -> sov_savefmt::Result<Vec<u8>> {
    render(scene, View::best_for(recipe.generator), &Options::default())?.to_png()
}
