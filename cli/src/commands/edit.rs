//! `sov edit`: local changes to a world.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;
use sov_inspect::place_names;
use sov_inspect::render::before_and_after;
use sov_savefmt::{Error, Save};
use sov_worldgen::edit;

use super::Answer;
use crate::flags::recipe;
use crate::io::edit::Destination;
use crate::io::input::Input;
use crate::io::output::{self, Output};
use crate::io::{edit_files, picture};
use crate::print::console::{Console, file_size};
use crate::print::escape::plain;
use crate::print::{findings, outcomes};

/// Change places in a world, and let their surroundings follow
#[derive(clap::Args)]
#[command(after_help = "\
An edit file is TOML or JSON. Positions are [x, y] in tiles:

  [[edit]]
  do = \"land\"
  at = [1000, 790]
  radius = 60

An area is `at` and `radius`, `path` and `width`, `polygon`, or `mask` (a picture).
  land, mountains  an area; height (0 to 1)       biome    an area; biome
  sea              an area; depth (0 to 1)        deposit  an area; resource, density
  heights          picture; at                    claim    an area; nation, snap
  river            path, from the source; width   nation   nation; name, color, government, capital
  flood            by                             climate  warmth, wetness; an area
  name             at, name; kind

Examples:
  sov edit world.sov island.toml --preview try.png
  sov edit world.sov island.toml borders.toml -o campaign.sov")]
pub struct Args {
    /// The save
    save: PathBuf,

    /// Files of edits, applied in order
    #[arg(required = true)]
    edits: Vec<PathBuf>,

    /// Draw the changed places before and after. Without -o or --in-place, only this is written
    #[arg(long, value_name = "PNG")]
    preview: Option<PathBuf>,

    /// The recipe that made the world, if the save does not record it
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,

    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let Args { save: path, destination, .. } = &args;
    if !destination.is_given() && args.preview.is_none() {
        bail!("pass -o OUT or --in-place, or --preview PNG to look first");
    }
    let output =
        destination.is_given().then(|| destination.output(path)?.editing(path)).transpose()?;
    output.iter().try_for_each(Output::refuse_terminal)?;
    let preview =
        args.preview.as_ref().map(|png| picture::output(png, destination.force)).transpose()?;
    if let Some((output, preview)) = output.as_ref().zip(preview.as_ref()) {
        output.refuse_sharing(preview)?;
    }
    let edits = edit_files::read(&args.edits, console)?;
    let input = Input::open(path)?;
    let file = input.load()?;
    findings::warn_of_damage(console, &input, &input.check_for_rewriting(&file)?);
    let recipe = args.recipe.as_deref().map_or_else(|| Ok(edit::rules_of(&file)), recipe::read)?;

    let mut edited = Save {
        layers: file.layers.view(),
        header: file.header.clone(),
        trailing: file.trailing.clone(),
    };
    let outcomes = edit::edit_with(&mut edited, &edits, &recipe).map_err(|error| match error {
        Error::Refused(_) => input.refusal(error),
        _ => error.into(),
    })?;
    place_names::keep_meanings(&file, &mut edited)?;
    findings::warn(console, &input, &place_names::warnings(&edited)?);

    let draw = |output: &Output| {
        let png = before_and_after(&file, &edited, &outcomes)?.to_png()?;
        output.stage(console, |out| Ok(out.write_all(&png)?))
    };
    let picture = preview.as_ref().map(draw).transpose()?.and_then(|(staged, _)| staged);
    // Another program's gzip would not come out the same if it were made again.
    let is_copy = file.is_gzipped && path.is_file() && !outcomes.iter().any(|it| it.changed);
    let output = output.map(|it| it.gzipped(file.is_gzipped.then_some(!is_copy)));
    let write = |output: &Output| {
        output.stage(console, |out| match is_copy {
            true => Ok(io::copy(&mut File::open(path)?, out).map(drop)?),
            false => file.form.write(&edited, out),
        })
    };
    let (staged, bytes) = output.as_ref().map(write).transpose()?.unzip();
    drop(edited);
    drop(file);
    drop(input);
    output::commit(picture)?;
    if let Some(output) = &output {
        output.commit(staged.flatten())?;
    }

    let path = output.map(|output| output.path.display().to_string());
    outcomes::warn_of_idle(console, &outcomes);
    if console.json {
        console.json(&json!({ "path": path, "bytes": bytes, "edits": outcomes }))?;
    } else {
        outcomes::print(console, &outcomes);
        if let Some((path, bytes)) = path.zip(bytes) {
            console.summary(format_args!("{}: {}", plain(path), file_size(bytes)));
        }
    }
    Ok(Answer::Yes)
}
