//! `sov export`: a world as the files that an engine imports.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::{Value, json};
use sov_inspect::damage::{diagnose, looks_whole};
use sov_inspect::export::{Options, Target, export};
use sov_inspect::render::{Scene, partial_save};
use sov_savefmt::{Reading, Rect, Size};

use super::Answer;
use crate::flags::values;
use crate::io::input::Input;
use crate::io::output::{Force, stage_files};
use crate::io::web::WebFolder;
use crate::print::console::{Console, count, file_size};
use crate::print::escape::plain;
use crate::print::findings;

/// Export a world for a game engine, a map editor, a GIS, a spreadsheet or the web
///
/// This writes a folder of files in the formats that the other program imports.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov export world.sov --for unity -o terrain
  sov export world.sov --for unreal --tiles 4x4 -o terrains
  sov export world.sov --for tiled --region 800,600,256,256 -o map
  sov export world.sov --for lands --region 800,600,150,150 -o lands
  sov export world.sov --for geojson -o gis
  sov export world.sov --for web -o site

The settings to type into the other program's importer are printed, and kept in the folder's \
export.json. A folder for the web needs none: open its index.html.")]
pub struct Args {
    /// The save to export
    save: PathBuf,

    /// The program that the files are for
    #[arg(long = "for", value_name = "TARGET", value_parser = targets())]
    target: String,

    /// With --for web, a later save to compare this one with
    #[arg(long, value_name = "SAVE")]
    compare: Option<PathBuf>,

    /// Export only this rectangle of tiles, given as its top left corner, width and height
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region)]
    region: Option<Rect>,

    /// With --for unity, unreal or godot, cut the world into N terrains across and M down. Each
    /// gets its own folder, and their edges match
    #[arg(long, value_name = "NxM", value_parser = across_and_down)]
    tiles: Option<Size>,

    /// With --for lands, how many tiles wide each land is. A land is one square of On Land's world
    /// [default: 50]
    #[arg(long, value_name = "N")]
    land_tiles: Option<usize>,

    /// The folder to write into
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,
}

fn across_and_down(text: &str) -> Result<Size, String> {
    values::numbers(text, &['x', 'X', '×'], "NxM, such as 4x2").map(|[n, m]| Size::new(n, m))
}

/// The viewer is no [`Target`], since it is made from whole files, damaged ones too.
fn targets() -> PossibleValuesParser {
    let targets = Target::ALL.map(|target| PossibleValue::new(target.key()).help(target.about()));
    let web = PossibleValue::new("web").help("The page of `sov view`, to keep or to publish");
    PossibleValuesParser::new(targets.into_iter().chain([web]))
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let Some(target) = Target::from_key(&args.target) else { return for_web(&args, console) };
    if args.compare.is_some() {
        bail!("--compare has a meaning only with --for web");
    }
    if args.land_tiles.is_some() && target != Target::Lands {
        bail!("--land-tiles has a meaning only with --for lands");
    }
    if args.tiles.is_some() && !target.is_terrain() {
        bail!("--tiles has a meaning only with --for unity, unreal or godot");
    }
    let land_tiles = args.land_tiles.unwrap_or(Options::default().land_tiles);
    let input = Input::open(&args.save)?;
    let reading = Reading::new(&input.contents);
    let part = partial_save(&reading, target.layers());
    let save = part.map_or_else(|| input.load().map(|file| file.save), Ok)?;
    let scene = Scene::of_save(&save);
    let options = Options { region: args.region, land_tiles, tiles: args.tiles };
    let export = export(&scene, target, &options).with_context(|| input.to_string())?;
    // A zeroed hole in version 1 loads like any terrain.
    let damage = match looks_whole(&input.contents, &reading)? {
        true => Vec::new(),
        false => diagnose(&input.contents)?.findings(),
    };
    findings::warn(console, &input, damage.iter().chain(scene.warnings()).chain(&export.warnings));

    let bytes =
        stage_files(console, &args.output, args.force.existing(), &export.files)?.commit()?;
    target.leftovers(&args.output, &export.files).inspect(|warning| console.warn(warning));

    let folder = args.output.display().to_string();
    let mut summary = export.summary;
    if console.json {
        summary["path"] = json!(folder);
        summary["files"] = export.files.iter().map(|file| file.name.as_str()).collect();
        console.json(&summary)?;
    } else {
        let (files, bytes) = (count(export.files.len(), "file"), file_size(bytes));
        console.summary(format_args!("{}: {files} for {target}, {bytes}", plain(folder)));
        for (label, value) in summary["import"].as_object().into_iter().flatten() {
            console.summary(format_args!("  {label}: {}", setting(value)));
        }
        if let Some(megabytes) = summary["import"]["Phaser"]["megabytes"].as_u64() {
            console.note(format_args!(
                "Phaser needs about {megabytes} MB for this map with `insertNull: true`, and twice \
                 that without; --region exports a part"
            ));
        }
    }
    Ok(Answer::Yes)
}

fn for_web(args: &Args, console: &Console) -> Result<Answer> {
    if args.region.is_some() || args.tiles.is_some() || args.land_tiles.is_some() {
        bail!("--for web shows the whole map, and takes no --region, --tiles or --land-tiles");
    }
    let web = WebFolder::of(console, &args.save, args.compare.as_deref())?;
    let bytes = web.write(console, &args.output, args.force.existing())?;
    let folder = args.output.display().to_string();
    if console.json {
        let files = Vec::from_iter(web.files.iter().map(|file| &file.name));
        console
            .json(&json!({ "target": "web", "size": web.size, "path": folder, "files": files }))?;
    } else {
        let (files, bytes) = (count(web.files.len(), "file"), file_size(bytes));
        console.summary(format_args!("{}: {files} for web, {bytes}", plain(folder)));
        console
            .summary(format_args!("  Open: {}", plain(args.output.join("index.html").display())));
    }
    Ok(Answer::Yes)
}

/// A setting as somebody would type it, without JSON's punctuation.
fn setting(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::String(text) => return text.clone(),
        Value::Array(items) => return items.iter().map(setting).collect::<Vec<_>>().join(" "),
        Value::Object(parts) => parts.iter().map(|(k, v)| format!("{k} {}", setting(v))).collect(),
        Value::Number(number) => return number.as_f64().unwrap_or_default().to_string(),
        _ => return value.to_string(),
    };
    parts.join(", ")
}
