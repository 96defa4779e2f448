//! `sov edit`: local changes to a world.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;
use sov_inspect::edit::{Edited, edit};
use sov_inspect::render::before_and_after;
use sov_savefmt::Error;

use super::Answer;
use crate::flags::recipe;
use crate::io::edit::Destination;
use crate::io::input::{self, Input, is_standard_stream};
use crate::io::output::{self, Output};
use crate::io::{edit_files, picture};
use crate::print::console::{Console, file_size};
use crate::print::escape::plain;
use crate::print::{findings, outcomes};

/// Change places in a world: add land, mountains, rivers, borders or names
///
/// You list the changes in an edit file. Around each change, the rivers, climate, biomes and
/// resources are adjusted to match. The rest of the world stays exactly as it was.
#[derive(clap::Args)]
#[command(after_help = "\
An edit file is TOML or JSON. This one raises an island. A position is [x, y], in tiles from the \
top left.

  [[edit]]
  do = \"land\"
  at = [1000, 790]
  radius = 60

Most edits cover an area. Give it as `at` and `radius`, as `path` and `width`, as a `polygon`, or \
as a `mask`, which is a picture whose white part is the area. Keys in brackets are optional.

  do         what it does                      its keys
  land       turns sea into land               an area, [height]
  mountains  raises a range                    an area, [height]
  sea        turns land into sea               an area, [depth]
  heights    sets heights from a picture       picture, [at]
  river      draws a river from its source     path, [width]
  flood      moves the sea level everywhere    by
  climate    shifts temperature and humidity   warmth or wetness, [an area]
  biome      covers land with one biome        an area, biome
  deposit    places a resource                 an area, resource, [density]
  claim      gives land to a nation, or none   an area, [nation], [snap]
  nation     changes or founds a nation        nation, [name], [color], [government], [capital]
  name       names the place at a tile         at, name, [kind]

Examples:
  sov edit world.sov island.toml --preview try.png
  sov edit world.sov island.toml borders.toml -o campaign.sov")]
pub struct Args {
    /// The save to edit
    save: PathBuf,

    /// The edit files, which are applied in order
    #[arg(required = true)]
    edits: Vec<PathBuf>,

    /// Draw each changed place before and after. Give it without -o or --in-place to try the edits
    /// without writing a save
    #[arg(long, value_name = "PNG")]
    preview: Option<PathBuf>,

    /// The file of generator settings that made the world. Needed only if you changed them and the
    /// save does not record them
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
    let recipe = args.recipe.as_deref().map(recipe::read).transpose()?;

    let Edited { save: edited, outcomes, warnings, .. } = edit(&file, &edits, recipe.as_ref())
        .map_err(|error| match error {
            Error::Refused(_) => input.refusal(error),
            _ => error.into(),
        })?;
    // The names that these are about are those of the result, which the input may not have.
    let result = output.as_ref().map(|it| &*it.path).filter(|path| !is_standard_stream(path));
    let result = result.filter(|_| !destination.in_place).unwrap_or(path);
    findings::warn(console, input::name(result), &warnings);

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
