//! Reading `--heightmap` or `--landmask`, and telling the author what will become of it.

use std::path::Path;

use anyhow::{Context, Result};
use sov_savefmt::{Size, has_extension};
use sov_worldgen::{Generator, Heightmap, Recipe};

use crate::flags::recipe::RecipeFlags;
use crate::io::input::Input;
use crate::print::console::Console;

/// The author's land, and the recipe for it.
pub fn read(
    path: &Path,
    is_landmask: bool,
    flags: &RecipeFlags,
    console: &Console,
) -> Result<(Recipe, Heightmap)> {
    let (recipe, [width, height]) = flags.resolve_for_heightmap()?;
    Heightmap::check_recipe(&recipe)?;
    let (input, columns) = (Input::open(path)?, recipe.heightmap.columns);
    let is_bare = has_extension(path, "r16") || columns > 0;
    let heightmap = match is_bare {
        true => Heightmap::from_r16(&input.contents, columns),
        false => Heightmap::read(&input.contents),
    };
    let heightmap = heightmap.with_context(|| input.to_string())?;
    let heightmap = if is_landmask { heightmap.into_landmask() } else { heightmap };
    let recipe = recipe.with_size(heightmap.map_size(width, height));
    heightmap.check(&recipe).with_context(|| input.to_string())?;

    let (drawn, asked) = (heightmap.size(), recipe.size());
    if is_bare && columns == 0 {
        console.note(format!("The file is read as {drawn}; heightmap.columns sets its width."));
    }
    if let Some(metres) = heightmap.metres(&recipe.heightmap) {
        console.note(format!(
            "The file is read as metres, with the sea at 0 and the summits at {}; heightmap.highest sets those.",
            metres.end()
        ));
    }
    let aspect = |size: Size| size.width as f64 / size.height as f64;
    if (aspect(drawn) / aspect(asked) - 1.0).abs() > 0.02 {
        console.note(format!("The picture is stretched from {drawn} to {asked}; with no size given, it keeps its shape."));
    }
    let has_own_ratio = recipe.map.land_ratio != Recipe::of(recipe.generator).map.land_ratio;
    if has_own_ratio && is_landmask {
        console.note("The land mask decides the coast, so map.landRatio has no effect.");
    } else if has_own_ratio && !recipe.heightmap.fit_land_ratio {
        console.note("The coast is at map.seaLevel; heightmap.fitLandRatio=true follows map.landRatio instead.");
    }
    Ok((recipe, heightmap))
}

/// Names the settings that need a heightmap to do what their author meant.
pub fn note_idle_settings(recipe: &Recipe, has_landmask: bool, console: &Console) {
    let usual = Recipe::of(recipe.generator);
    if recipe.generator == Generator::Earthlike && recipe.map.sea_level != usual.map.sea_level {
        console.note("map.seaLevel moves no coast on earthlike; for more sea, lower map.landRatio or use the `flood` edit.");
    }
    if !has_landmask && recipe.heightmap != usual.heightmap {
        console.note("The heightmap settings have no effect without --heightmap or --landmask.");
    }
}
