//! `sov recipe`: every setting of a generator.

use std::path::PathBuf;

use anyhow::Result;
use sov_savefmt::json;

use super::Answer;
use crate::flags::recipe::RecipeFlags;
use crate::io::input::is_standard_stream;
use crate::io::output::{Force, Output};
use crate::print::console::Console;
use crate::print::escape::plain_json;

/// Print a whole recipe as commented TOML
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov recipe -o mine.toml
  sov recipe --recipe mine.toml --set nations.count=4 --json")]
pub struct Args {
    /// Write it to this file, as JSON if the name ends in .json
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    recipe: RecipeFlags,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let recipe = args.recipe.resolve()?;
    if let Some(path) = args.output.filter(|path| !is_standard_stream(path)) {
        let is_json =
            console.json || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let text = if is_json {
            json::indent(&json::stringify(&recipe.to_json())?, 2)
        } else {
            recipe.to_toml()
        };
        let output = Output::new(&path, args.force.existing())?;
        let output = args.recipe.recipe.iter().try_fold(output, |it, input| it.editing(input))?;
        output.write(console, |out| Ok(out.write_all(text.as_bytes())?))?;
    } else if console.json {
        console.json(&recipe.to_json())?;
    } else {
        // Only strings can hold control characters, and TOML escapes them as JSON does.
        recipe.to_toml().lines().for_each(|line| console.line(plain_json(line.to_owned())));
    }
    Ok(Answer::Yes)
}
