//! `sov render`: a save as pictures.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, TypedValueParser};
use serde::Serialize;
use sov_inspect::damage::{SceneDamage, with_scene};
use sov_inspect::features::labels::shortened_names;
use sov_inspect::render::{Annotations, Fonts, Options, Overlay, Page, Scene, View};
use sov_savefmt::{Error, Layer, Point, Rect, Size, parallel};

use super::Answer;
use crate::flags::values;
use crate::io::input::{self, Input, is_standard_stream};
use crate::io::output::{self, Force, Output};
use crate::io::picture::{self, Format};
use crate::print::console::{Console, file_size};
use crate::print::escape::plain;
use crate::print::findings;

/// Views are drawn side by side while they have no more than this many pixels together.
const PIXELS_AT_ONCE: usize = 1 << 26;

/// Draw a world as a PNG or SVG picture
///
/// A view is one way of drawing a world. `atlas` is a finished map with borders and names, `relief`
/// is shaded terrain, and `political` shows the nations. The others each show one kind of data,
/// such as biomes or temperature.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov render world.sov --view atlas -o atlas.svg
  sov render world.sov --view relief --overlay borders,grid -o plan.png
  sov render world.sov --view relief --legend -o relief.png
  sov render world.sov --view all --scale 0.25 -o maps
  sov render world.sov --view political --region 900,400,200,150 --scale 4 -o border.png

A picture that sov drew and nobody has edited is replaced without --force. A damaged save is \
drawn too, with stripes over the tiles that it has lost.")]
pub struct Args {
    /// The save to draw
    save: PathBuf,

    /// The view to draw; may be repeated. `game` stands for the seven views that the game has, and
    /// `all` for every view
    #[arg(long, value_delimiter = ',', default_value = "biome", value_parser = Views)]
    view: Vec<&'static [View]>,

    /// Draw only this rectangle of tiles, given as its top left corner, width and height
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region)]
    region: Option<Rect>,

    /// How many pixels wide each tile is drawn; below 1 shrinks the map
    #[arg(long, value_name = "F", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f64,

    /// Add a key to the colours beside the map. On the political view, also write the nations'
    /// names
    #[arg(long)]
    legend: bool,

    /// Lines or labels to draw on top of each view; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = values::one_of(&Overlay::ALL, Overlay::key))]
    overlay: Vec<Overlay>,

    /// The atlas's title [default: the save's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Write text in this .ttf, .otf or .ttc font; may be repeated. Characters that it lacks come
    /// from the built-in fonts
    #[arg(long, value_name = "FILE")]
    font: Vec<PathBuf>,

    /// The format of the pictures, when -o is a folder or stdout [default: png]
    #[arg(long, value_parser = values::one_of(&Format::ALL, Format::key))]
    format: Option<Format>,

    /// The .png or .svg file to write. For several views, name a folder, which gets a file for each
    #[arg(long, short, value_name = "FILE|DIR")]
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
    #[serde(rename = "mapOrigin")]
    map_origin: Point,
    /// The characters that no font has.
    #[serde(skip)]
    missing: BTreeSet<char>,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let (format, outputs) = outputs(&args)?;
    let views = Vec::from_iter(outputs.iter().map(|output| output.0));
    let options = Options { region: args.region, scale: args.scale, legend: args.legend };
    let annotations = annotations(&args, &options, &views)?;
    let layers = Vec::from_iter(views.iter().flat_map(|&view| annotations.layers(view, &options)));
    let input = Input::open_damaged(&args.save).with_context(|| input::name(&args.save))?;
    let draw = |scene: &Scene, damage| {
        report_damage(console, &input, damage, &layers);
        findings::warn(console, &input, scene.warnings());
        let pixels = options.working_pixels(scene).with_context(|| input.to_string())?;
        if views.iter().any(|&view| annotations.needs_features(view, &options)) {
            let features = scene.features()?;
            findings::warn(console, &input, &features.warnings);
            findings::warn(console, &input, &shortened_names(features));
        }
        let page = |view| Page::new(scene, view, &options, &annotations);
        write_views(console, page, format, &outputs, (PIXELS_AT_ONCE / pixels).max(1))
    };
    let written =
        with_scene(&input.contents, &layers, draw).map_err(|error| input.refusal(error))??;
    warn_of_missing_characters(console, &written);

    if console.json {
        console.json(&serde_json::json!({ "pictures": written }))?;
    } else {
        for Written { view, path, size, bytes, .. } in written {
            console.summary(format_args!("{}: {view}, {size}, {}", plain(path), file_size(bytes)));
        }
    }
    Ok(Answer::Yes)
}

fn report_damage(console: &Console, input: &Input, damage: SceneDamage, layers: &[Layer]) {
    findings::warn(console, input, &damage.findings);
    let Some(whole) = damage.whole_layers else { return };
    console.warn("drawing what survives, with any lost tiles hatched; `sov repair` mends the save");
    if !whole.is_empty() && !layers.iter().all(|layer| whole.contains(layer)) {
        let whole = Vec::from_iter(whole.into_iter().map(Layer::key));
        console.note(format_args!("these layers have lost no tiles: {}", whole.join(", ")));
    }
}

fn annotations(args: &Args, options: &Options, views: &[View]) -> Result<Annotations> {
    let mut fonts = Fonts::default();
    for path in &args.font {
        let input = Input::open_damaged(path).with_context(|| input::name(path))?;
        fonts.add(input.contents.to_vec()).with_context(|| input.to_string())?;
    }
    let annotations =
        Annotations { overlays: args.overlay.clone(), title: args.title.clone(), fonts };
    if args.title.is_some() && !views.contains(&View::Atlas) {
        bail!("--title has a meaning only with --view atlas");
    }
    if !args.font.is_empty() && !views.iter().any(|&view| annotations.has_text(view, options)) {
        bail!("--font has no text to write; add --view atlas, --legend or --overlay labels");
    }
    Ok(annotations)
}

fn warn_of_missing_characters(console: &Console, written: &[Written]) {
    const MOST_NAMED: usize = 8;
    let missing = BTreeSet::from_iter(written.iter().flat_map(|it| &it.missing));
    let named =
        missing.iter().take(MOST_NAMED).map(|&&it| format!("{it} (U+{:04X})", u32::from(it)));
    let mut named = Vec::from_iter(named).join(", ");
    if missing.len() > MOST_NAMED {
        named += &format!(" and {} more", missing.len() - MOST_NAMED);
    }
    if !missing.is_empty() {
        console
            .warn(format_args!("no font has a glyph for {named}; name one that does with --font"));
    }
}

/// The format, and each view that was asked for, once, with the place that it goes to.
fn outputs(args: &Args) -> Result<(Format, Vec<(View, Output)>)> {
    let mut views = Vec::new();
    for view in args.view.concat() {
        if !views.contains(&view) {
            views.push(view);
        }
    }
    let named =
        if output::names_a_folder(&args.output) { None } else { Format::of_name(&args.output)? };
    if let Some((named, asked)) = named.zip(args.format).filter(|(named, asked)| named != asked) {
        bail!("{} is named as {named}, but --format is {asked}", args.output.display());
    }
    let format = named.or(args.format).unwrap_or(Format::Png);
    let into_folder = !is_standard_stream(&args.output)
        && (output::names_a_folder(&args.output) || named.is_none() && !args.output.exists());
    if !into_folder && views.len() > 1 {
        let (count, path) = (views.len(), args.output.display());
        bail!("{count} views cannot go into the one file {path}; name a folder, such as -o maps");
    }
    let path = |view: View| match into_folder {
        true => args.output.join(format!("{view}.{format}")),
        false => args.output.clone(),
    };
    let output = |view| Ok((view, picture::output_in_any_format(&path(view), args.force)?));
    Ok((format, views.into_iter().map(output).collect::<Result<_>>()?))
}

/// Unless all of the pictures can be written, none is.
fn write_views<'a>(
    console: &Console,
    page: impl Fn(View) -> Result<Page<'a>, Error> + Sync,
    format: Format,
    outputs: &[(View, Output)],
    at_once: usize,
) -> Result<Vec<Written>> {
    let stage = |(view, output): &(View, Output)| -> Result<_> {
        let page = page(*view)?;
        let (size, map_origin, missing) =
            (page.size(), page.map_origin(), page.missing_characters());
        let encoded = match format {
            Format::Png => page.into_picture()?.to_png()?,
            Format::Svg => page.into_svg()?,
        };
        let (file, bytes) = output.stage(console, |out| Ok(out.write_all(&encoded)?))?;
        let path = output.path.display().to_string();
        Ok((file, Written { view: *view, path, size, bytes, map_origin, missing }))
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
