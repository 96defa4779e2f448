//! `sov render`: a save as pictures.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, TypedValueParser};
use serde::Serialize;
use sov_inspect::damage::{diagnose, looks_whole};
use sov_inspect::render::{Options, Scene, View, partial_save, render};
use sov_savefmt::{Error, Layer, Reading, Rect, Size, parallel};

use super::Answer;
use crate::flags::values;
use crate::io::input::{self, Input, is_standard_stream};
use crate::io::output::{self, Force, Output};
use crate::io::picture;
use crate::print::console::{Console, file_size};
use crate::print::escape::plain;
use crate::print::findings;

/// Views are drawn side by side while they have no more than this many pixels together.
const PIXELS_AT_ONCE: usize = 1 << 26;

/// Draw a save as PNG pictures
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov render world.sov --view relief --legend -o relief.png
  sov render world.sov --view all --scale 0.25 -o maps
  sov render world.sov --view political --region 900,400,200,150 --scale 4 -o border.png

An earlier render is replaced without --force. A damaged save is drawn with lost tiles hatched.")]
pub struct Args {
    /// The save to draw
    save: PathBuf,

    /// What to draw; may be repeated. `game` is the game's seven views, and `all` is every view
    #[arg(long, value_delimiter = ',', default_value = "biome", value_parser = Views)]
    view: Vec<&'static [View]>,

    /// Draw only these tiles
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region)]
    region: Option<Rect>,

    /// Pixels a tile
    #[arg(long, value_name = "F", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f64,

    /// Add a legend beside the map, and name the capitals on the political view
    #[arg(long)]
    legend: bool,

    /// A .png file for one view, or a folder, which gets <view>.png for each
    #[arg(long, short, value_name = "PNG|DIR")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,
}

#[derive(Serialize)]
struct Written {
    view: View,
    path: String,
    #[serde(flatten)]
    size: Size,
    bytes: u64,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let outputs = outputs(&args)?;
    let options = Options { region: args.region, scale: args.scale, legend: args.legend };
    let layers: Vec<Layer> = outputs.iter().flat_map(|(view, _)| options.layers(*view)).collect();
    let input = Input::open_damaged(&args.save).with_context(|| input::name(&args.save))?;
    let written = with_scene(&input, &layers, console, |scene| {
        for finding in scene.warnings() {
            console.warn(format_args!("{input}: {finding}"));
        }
        let pixels = options.working_pixels(scene).with_context(|| input.to_string())?;
        write_views(console, scene, &options, &outputs, (PIXELS_AT_ONCE / pixels).max(1))
    })?;

    if console.json {
        console.json(&serde_json::json!({ "pictures": written }))?;
    } else {
        for Written { view, path, size, bytes } in written {
            console.summary(format_args!("{}: {view}, {size}, {}", plain(path), file_size(bytes)));
        }
    }
    Ok(Answer::Yes)
}

/// Draws at least these layers of a save, or what survives of a damaged one.
fn with_scene<R>(
    input: &Input,
    layers: &[Layer],
    console: &Console,
    draw: impl FnOnce(&Scene) -> Result<R>,
) -> Result<R> {
    let reading = Reading::new(&input.contents);
    if looks_whole(&input.contents, &reading)?
        && let Ok(save) =
            partial_save(&reading, layers).map_or_else(|| sov_worldgen::load(&reading), Ok)
    {
        return draw(&Scene::of_save(&save));
    }
    let diagnosis = diagnose(&input.contents).map_err(|error| input.refusal(error))?;
    let (damage, reading) = (diagnosis.findings(), Reading::new(diagnosis.bytes()));
    let (cause, salvage) = (damage.iter().find(|finding| finding.is_error()), diagnosis.salvage());
    let Some(salvage) = salvage else {
        return Err(input.refusal(cause.expect("only an error leaves no tiles").clone().into()));
    };
    findings::warn(console, input, &damage);
    if cause.is_none() {
        return draw(&Scene::of_save(&input.load()?.save));
    }
    console.warn("drawing what survives, with any lost tiles hatched; `sov repair` mends the save");
    let is_whole = |layer: &Layer| salvage.lost[*layer].is_empty();
    let whole = Vec::from_iter(Layer::ALL.into_iter().filter(is_whole).map(Layer::key));
    if !whole.is_empty() && !layers.iter().all(is_whole) {
        console.note(format_args!("these layers are whole: {}", whole.join(", ")));
    }
    draw(&Scene::of_salvage(&salvage, reading.summary().and_then(|summary| summary.sea_level)))
}

/// Each view that was asked for, once, with the place that it goes to.
fn outputs(args: &Args) -> Result<Vec<(View, Output)>> {
    let mut views = Vec::new();
    for view in args.view.concat() {
        if !views.contains(&view) {
            views.push(view);
        }
    }
    let into_folder = is_for_a_folder(&args.output)?;
    if !into_folder && views.len() > 1 {
        let (count, path) = (views.len(), args.output.display());
        bail!("{count} views cannot go into the one file {path}; name a folder, such as -o maps");
    }
    let path = |view: View| match into_folder {
        true => args.output.join(format!("{view}.png")),
        false => args.output.clone(),
    };
    views.into_iter().map(|view| Ok((view, picture::output(&path(view), args.force)?))).collect()
}

fn is_for_a_folder(path: &Path) -> Result<bool> {
    if is_standard_stream(path) {
        return Ok(false);
    }
    if output::names_a_folder(path) {
        return Ok(true);
    }
    Ok(!picture::is_png_name(path)? && !path.exists())
}

/// Unless all of the pictures can be written, none is.
fn write_views(
    console: &Console,
    scene: &Scene,
    options: &Options,
    outputs: &[(View, Output)],
    at_once: usize,
) -> Result<Vec<Written>> {
    let stage = |(view, output): &(View, Output)| -> Result<_> {
        let picture = render(scene, *view, options)?;
        let (png, size) = (picture.to_png()?, picture.size());
        drop(picture);
        let (file, bytes) = output.stage(console, |out| Ok(out.write_all(&png)?))?;
        Ok((file, Written { view: *view, path: output.path.display().to_string(), size, bytes }))
    };
    let mut staged = Vec::new();
    for batch in outputs.chunks(at_once) {
        staged.extend(parallel::try_map(batch, stage)?);
    }
    let (files, written): (Vec<_>, _) = staged.into_iter().unzip();
    output::commit(files.into_iter().flatten())?;
    Ok(written)
}

/// Reads a view's name as loosely as [`View`] does, yet lists the names for help and completions.
#[derive(Clone)]
struct Views;

impl TypedValueParser for Views {
    type Value = &'static [View];

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let parse = |typed: &str| match typed {
            "all" => Ok(&View::ALL[..]),
            "game" => Ok(&View::GAME[..]),
            _ => Ok::<_, Error>(&View::ALL[typed.parse::<View>()? as usize..][..1]),
        };
        parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = View::ALL.map(View::key).into_iter().chain(["game", "all"]);
        Some(Box::new(names.map(PossibleValue::new)))
    }
}
