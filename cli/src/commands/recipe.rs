//! `sov recipe`: every setting of a generator.

use anyhow::Result;

use super::Answer;
use crate::console::Console;
use crate::escape::plain_json;
use crate::recipe_flags::RecipeFlags;

/// Print a whole recipe as commented TOML
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov recipe > mine.toml
  sov recipe --recipe mine.toml --set nations.count=4 --json")]
pub struct Args {
    #[command(flatten)]
    recipe: RecipeFlags,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let recipe = args.recipe.resolve()?;
    if console.json {
        console.json(&recipe.to_json())?;
    } else {
        // Only strings can hold control characters, and TOML escapes them as JSON does.
        recipe.to_toml().lines().for_each(|line| console.line(plain_json(line.to_owned())));
    }
    Ok(Answer::Yes)
}
