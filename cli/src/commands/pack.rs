//! `sov pack`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value, json};
use sov_inspect::damage::holes_in;
use sov_inspect::migrate::kept_faults;
use sov_inspect::unpacked::{self, Packed, UnpackedFolder};
use sov_savefmt::files::Access;
use sov_savefmt::{Code, FormatVersion, Meta, parallel};

use super::Answer;
use crate::flags::recipe;
use crate::io::input::Input;
use crate::io::opened;
use crate::io::output::{Force, Output};
use crate::print::console::{Console, count, file_size};
use crate::print::escape::plain;
use crate::print::{findings, outcomes};

/// Put an unpacked folder together into a save
///
/// This is the reverse of `sov unpack`. Whatever you changed in the folder goes into the save, and
/// all the rest keeps its exact bytes. If you painted the elevation, add --derive.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov pack world/ -o edited.sov
  sov pack world/ --derive -o reshaped.sov
  sov pack world/ --format-version 2 -o small.sov")]
pub struct Args {
    /// The folder to pack
    dir: PathBuf,

    /// The save's format: 1 is the game's own, and 2 is compressed and has checksums [default: the
    /// one in header.json, or else 1]
    #[arg(long, value_name = "N")]
    format_version: Option<FormatVersion>,

    /// Wherever you changed the elevation, adjust the rivers, climate, biomes, resources and owners
    /// to match
    #[arg(long)]
    derive: bool,

    /// The save that the folder was unpacked from, which tells --derive what you changed. A folder
    /// of PNG layers does not need it, since it holds a copy
    #[arg(long, value_name = "SAVE", requires = "derive")]
    unpainted: Option<PathBuf>,

    /// The file of generator settings that made the world. Needed only if you changed them and the
    /// save does not record them
    #[arg(long, value_name = "FILE", requires = "derive")]
    recipe: Option<PathBuf>,

    /// The save to write
    #[arg(long, short, value_name = "SAVE")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let output = Output::binary(&args.output, args.force.existing())?;
    let files = open_folder(&args.dir, console)?;
    let (id, created_at) = crate::process::clock::stamp(None, &args.dir.to_string_lossy())?;
    let defaults = Meta { id, name: Meta::DEFAULT_NAME.into(), seed: 0.into(), created_at };
    let unpainted = args.unpainted.as_deref().map(Input::open).transpose()?;
    let mut packed = unpacked::pack(&|name| files.get(name), &defaults).map_err(|failure| {
        anyhow!("{}: {}", args.dir.join(failure.path).display(), failure.error)
    })?;
    if let Some(input) = &unpainted {
        packed.unpainted = Some(input.load()?.save);
    }
    let recipe = args.recipe.as_deref().map(recipe::read).transpose()?;
    let derived = args.derive.then(|| packed.derive(recipe.as_ref())).transpose();
    let (derived, of_names) = derived.with_context(|| args.dir.display().to_string())?.unzip();
    findings::warn(console, args.dir.display(), of_names.iter().flatten());
    let Packed { save, version, painted, .. } = packed;

    let version = args.format_version.unwrap_or(version);
    let check = || {
        let holes = holes_in(&save)?;
        if let Some(hole) = holes.iter().find(|it| it.is_error() && version != FormatVersion::V1) {
            let advice =
                "a checksum would hide that, so pack it as version 1, and `sov repair` that";
            bail!("{}: {hole}\n{advice}", args.dir.display());
        }
        findings::warn(console, args.dir.display(), &holes);
        let faults = kept_faults(&save);
        findings::warn(console, args.dir.display(), &faults);
        if !args.derive && faults.iter().any(|it| it.code == Code::LayersDisagree) {
            console.warn("if you changed the elevation, --derive lets the other layers follow it");
        }
        Ok(())
    };
    let write = || output.write(console, |out| save.write(version, out));
    // Version 1 is never refused, so it need not wait for the check.
    let bytes = match version {
        FormatVersion::V1 => {
            let (bytes, checked) = parallel::beside(write, check);
            checked.and(bytes)?
        }
        _ => check().and_then(|()| write())?,
    };
    if derived.as_ref().is_some_and(|it| !it.changed) {
        console.warn("--derive had nothing to do, since the elevation was not changed");
    }
    let path = args.output.display();
    if console.json {
        let painted: Map<String, Value> =
            painted.into_iter().map(|(layer, tiles)| (layer.to_string(), tiles.into())).collect();
        let mut result = json!({
            "path": path.to_string(),
            "formatVersion": version,
            "bytes": bytes,
            "painted": painted,
        });
        if let Some(derived) = &derived {
            result["derived"] = json!(derived);
        }
        console.json(&result)?;
    } else {
        let size = save.layers.size();
        console.summary(format_args!(
            "{}: {size}, version {version}, {}",
            plain(path),
            file_size(bytes)
        ));
        for (layer, tiles) in painted {
            console.summary(format_args!("  {layer}: {} painted", count(tiles, "tile")));
        }
        if let Some(derived) = derived.iter().find(|it| it.changed) {
            outcomes::print_one(console, "derived", derived);
        }
    }
    Ok(Answer::Yes)
}

fn open_folder(path: &Path, console: &Console) -> Result<UnpackedFolder> {
    ensure!(path.is_dir(), "{}: expected a folder, such as `sov unpack` makes", path.display());
    let folder = UnpackedFolder::open(path, Access::Map)?;
    for (name, (file, contents)) in &folder.files {
        opened::record(file, Some(contents));
        if !file.ends_with(name) {
            console.warn(format_args!("{} is read as {name}", file.display()));
        }
    }
    for file in folder.unused.iter().map(|file| file.display()) {
        console.warn(format_args!("{file} is left out, since no part of a save has that name"));
    }
    Ok(folder)
}
