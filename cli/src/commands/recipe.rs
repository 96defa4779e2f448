//! `sov recipe`: every setting of a generator.

use std::path::PathBuf;

use anyhow::Result;
use sov_savefmt::{has_extension, json};
use sov_worldgen::Recipe;

use super::Answer;
use crate::flags::recipe::RecipeFlags;
use crate::io::input::is_standard_stream;
use crate::io::output::{Force, Output};
use crate::print::console::Console;
use crate::print::escape::plain_json;

/// Print the generator's settings, to read or to edit
///
/// A recipe is the set of settings that a world is generated with, such as its size, sea level and
/// number of nations. This prints a whole recipe as TOML, with a comment on each setting. Edit it,
/// and pass it to `sov generate --recipe`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov recipe -o mine.toml
  sov recipe world.sov -o world.toml
  sov recipe --recipe mine.toml --set nations.count=4 --json")]
pub struct Args {
    /// Start from the recipe that this save was made with
    save: Option<PathBuf>,

    /// Write the recipe to this file instead of printing it. A name that ends in .json gets JSON
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    recipe: RecipeFlags,
}

pub fn run(mut args: Args, console: &Console) -> Result<Answer> {
    if args.save.is_some() {
        console.note("A recipe does not include edits or a heightmap. A classic save of version 1 records no recipe, so for one of those you get the preset whose land matches.");
    }
    args.recipe.recipe.splice(..0, args.save.take());
    let Some(path) = args.output.as_ref().filter(|path| !is_standard_stream(path)) else {
        return print(&args.recipe.resolve()?, console).map(|()| Answer::Yes);
    };
    let output = Output::new(path, args.force.existing())?;
    let output = args.recipe.recipe.iter().try_fold(output, |it, input| it.editing_text(input))?;
    let recipe = args.recipe.resolve()?;
    let text = match console.json || has_extension(path, "json") {
        true => json::indent(&json::stringify(&recipe.to_json())?, 2),
        false => recipe.to_toml(),
    };
    output.write(console, |out| Ok(out.write_all(text.as_bytes())?)).map(|_| Answer::Yes)
}

fn print(recipe: &Recipe, console: &Console) -> Result<()> {
    if console.json {
        return console.json(&recipe.to_json());
    }
    // Only strings can hold control characters, and TOML escapes them as JSON does.
    recipe.to_toml().lines().for_each(|line| console.line(plain_json(line.to_owned())));
    Ok(())
}
