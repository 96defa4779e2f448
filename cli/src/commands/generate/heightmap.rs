//! Reading `--heightmap`, and telling the author what will become of it.

use std::path::Path;

use anyhow::{Context, Result};
use sov_savefmt::Size;
use sov_worldgen::{Heightmap, Recipe};

use crate::io::input::Input;
use crate::print::console::Console;

pub fn read(path: &Path, recipe: &Recipe, console: &Console) -> Result<Heightmap> {
    Heightmap::check_recipe(recipe)?;
    let input = Input::open(path)?;
    let heightmap = Heightmap::from_png(&input.contents).with_context(|| input.to_string())?;

    let (drawn, asked) = (heightmap.size(), recipe.size());
    let aspect = |size: Size| size.width as f64 / size.height as f64;
    if (aspect(drawn) / aspect(asked) - 1.0).abs() > 0.02 {
        console.note(format!(
            "The heightmap is stretched from {drawn} to {asked}; --size sets the shape."
        ));
    }
    let has_own_ratio = recipe.map.land_ratio != Recipe::of(recipe.generator).map.land_ratio;
    if has_own_ratio && !recipe.heightmap.fit_land_ratio {
        console.note("The coast is at map.seaLevel; heightmap.fitLandRatio=true follows map.landRatio instead.");
    }
    Ok(heightmap)
}
