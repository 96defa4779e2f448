//! The flags that make a recipe, for every command that generates.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser};
use sov_savefmt::{Size, limits};
use sov_worldgen::Recipe;
use sov_worldgen::recipe::PRESETS;

use crate::flags::values;
use crate::io::input::Input;
use crate::print::remedies::flags;

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Recipe (each option overrides those above it)")]
pub struct RecipeFlags {
    /// The built-in recipe to start from [default: classic]
    #[arg(long, short, value_name = "NAME", value_parser = presets())]
    preset: Option<String>,

    /// A TOML or JSON file of settings, or a save whose settings to reuse; may be repeated. `sov
    /// recipe` prints every setting
    #[arg(long, short, value_name = "FILE")]
    pub recipe: Vec<PathBuf>,

    /// Change one setting, such as map.seaLevel=0.3; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,

    /// The map's size in tiles [default: 2000x2000, or the shape of a heightmap or land mask]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,
}

impl RecipeFlags {
    pub fn resolve(&self) -> Result<Recipe> {
        self.resolve_from("classic", &mut |_| ())
    }

    /// The recipe for land from a heightmap, which only the earthlike generator reads; and the
    /// map's width and height, where the author gave them.
    pub fn resolve_for_heightmap(&self) -> Result<(Recipe, [Option<usize>; 2])> {
        let mut texts = Vec::new();
        let mut recipe = self.resolve_from("earthlike", &mut |text| texts.push(text.to_owned()))?;
        let is_set = |key| self.set.iter().any(|setting| setting.0.trim() == key);
        if is_set("map.landRatio") && !is_set("heightmap.fitLandRatio") {
            recipe.heightmap.fit_land_ratio = true;
        }
        let is_given = |key| {
            self.size.is_some() || is_set(key) || texts.iter().any(|it| Recipe::text_sets(it, key))
        };
        let sides = [("map.width", recipe.map.width), ("map.height", recipe.map.height)];
        Ok((recipe, sides.map(|(key, side)| is_given(key).then_some(side))))
    }

    /// `on_file` is shown the text of each recipe file.
    fn resolve_from(&self, default_preset: &str, on_file: &mut dyn FnMut(&str)) -> Result<Recipe> {
        let mut recipe = Recipe::preset(self.preset.as_deref().unwrap_or(default_preset))?;
        for path in &self.recipe {
            let input = Input::open(path)?;
            merge(&mut recipe, &input)?;
            if !input.is_save() {
                on_file(&input.text()?);
            }
        }
        for (key, value) in &self.set {
            recipe
                .set(key, value)
                .map_err(|it| anyhow!("--set: {}{}", it.message, flags(it.remedies)))?;
        }
        if let Some(size) = self.size {
            recipe = recipe.with_size(size);
        }
        let files = self.recipe.iter().map(|path| crate::io::input::name(path) + ": ");
        let files: String = files.collect();
        recipe.check().map_err(|finding| anyhow!("{files}{}", finding.message))?;
        Ok(recipe)
    }
}

/// The recipe in a file, for a command that takes its size from a save.
pub fn read(path: &std::path::Path) -> Result<Recipe> {
    let (input, mut recipe) = (Input::open(path)?, Recipe::default());
    merge(&mut recipe, &input).map(|()| recipe)
}

/// Lays a file's settings over a recipe. A save stands for its whole recipe.
fn merge(recipe: &mut Recipe, input: &Input) -> Result<()> {
    let merged = match input.is_save() {
        true => Recipe::of_save(&input.load()?.save).map(|saved| *recipe = saved),
        false => recipe.merge_text(&input.text()?),
    };
    merged.with_context(|| input.to_string())
}

fn presets() -> PossibleValuesParser {
    PossibleValuesParser::new(PRESETS.iter().map(|it| PossibleValue::new(it.name).help(it.about)))
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) =
        text.split_once('=').ok_or("expected KEY=VALUE, such as map.seaLevel=0.3")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn size(text: &str) -> Result<Size, String> {
    let [width, height] = values::numbers(text, &['x', 'X', '×'], "WxH, such as 2000x1500")?;
    limits::checked_size(width, height).map_err(|finding| finding.message)
}
