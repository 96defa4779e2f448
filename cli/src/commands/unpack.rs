//! `sov unpack`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;
use sov_inspect::unpacked::{self, LayerFormat};
use sov_savefmt::parallel;

use super::Answer;
use crate::flags::values::one_of;
use crate::io::input::Input;
use crate::io::output::{self, Force};
use crate::print::console::{Console, count, file_size};
use crate::print::escape::plain;
use crate::print::findings;

/// Take a save apart into a folder of files that other tools can edit
///
/// A save is a header and eight layers. A layer holds one value for each tile, such as its
/// elevation. This writes the header as JSON and each layer as a file of its own. `sov pack` puts
/// them together again.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov unpack world.sov -o world/
  sov unpack world.sov --layers png -o world/")]
pub struct Args {
    /// The save to take apart
    save: PathBuf,

    /// The format of the layers' files: bare bytes, NumPy arrays, or pictures to paint on
    #[arg(long, value_name = "FORMAT", default_value = "raw")]
    #[arg(value_parser = one_of(&LayerFormat::ALL, LayerFormat::key))]
    layers: LayerFormat,

    /// The folder to write
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let input = Input::open(&args.save)?;
    let save = input.load()?;
    let files = unpacked::unpack(&save, save.form.version(), args.layers);
    let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).collect();
    refuse_leftovers(&args, &names)?;

    let write = || {
        output::stage_folder(console, &args.output, args.force.existing(), files, |file, out| {
            file(out)
        })
    };
    let (staged, faults) = parallel::beside(write, || input.check_for_rewriting(&save));
    findings::warn(console, &input, &faults?);
    let bytes = staged?.commit()?;
    let folder = args.output.display();
    if console.json {
        console.json(&json!({ "path": folder.to_string(), "files": names, "bytes": bytes }))?;
    } else {
        console.summary(format_args!(
            "{}: {}, {}",
            plain(folder),
            count(names.len(), "file"),
            file_size(bytes)
        ));
    }
    if let (LayerFormat::Png, Ok(sea)) = (args.layers, save.header.sea_level()) {
        let (deep, shallow) = ((sea * 65535.0).floor(), (sea * 255.0).floor());
        console.note(format_args!(
            "in elevation.png, land is lighter than {deep} of 65535, or {shallow} of 255"
        ));
    }
    Ok(Answer::Yes)
}

/// Files of another save would be packed as if they were this one's, and are not ours to remove.
fn refuse_leftovers(args: &Args, written: &[String]) -> Result<()> {
    let leftovers = unpacked::leftovers(&args.output, written).into_iter();
    let leftovers =
        Vec::from_iter(leftovers.filter_map(|it| Some(it.file_name()?.display().to_string())));
    if !leftovers.is_empty() {
        let (folder, leftovers) = (args.output.display(), leftovers.join(", "));
        bail!(
            "{folder} holds {leftovers}, which would be packed with this save; remove them, or choose another folder"
        );
    }
    Ok(())
}
