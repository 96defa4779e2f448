//! Layered worlds from a seed and a recipe.
//!
//! ```
//! use sov_savefmt::Size;
//! use sov_worldgen::{Recipe, generate};
//!
//! let recipe = Recipe::classic(Size::new(200, 100));
//! let world = generate(&"Avalon Reach".parse()?, &recipe, &|stage| println!("{}", stage.name))?;
//! assert_eq!(world.elevation.tiles().len(), 20_000);
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

// The tests share their measures with an example, which knows the crate by its name.
#[cfg(test)]
extern crate self as sov_worldgen;

mod census;
mod classic;
mod earthlike;
mod job;
mod mask;
mod origin;
mod progress;
pub mod recipe;
mod rounding;
pub mod search;
mod seed_delta;
pub mod simplex;
mod stages;
mod stream;
mod suggest;
#[cfg(test)]
mod tests;
mod writing;

use sov_savefmt::{Result, Rgb, Seed, World};

pub use census::Census;
pub use classic::elevation::elevation_could_be;
pub use earthlike::Heightmap;
use job::Job;
pub use origin::{Origin, Provenance, nations, strategic_points};
pub use progress::{Progress, Stage};
pub use recipe::{Generator, Recipe};
pub use rounding::narrow_down;
pub use seed_delta::{load, seed_base, seed_base_for};
pub use writing::{generate_file, generate_save, header_of};

/// The world of a seed and a recipe. It is the same on every machine and with any threads.
pub fn generate(seed: &Seed, recipe: &Recipe, progress: Progress) -> Result<World> {
    recipe.check()?;
    let job = Job::new(seed, recipe);
    match recipe.generator {
        Generator::Classic => classic::generate(&job, progress, &mut Default::default()),
        Generator::Earthlike => earthlike::generate(&job, progress),
    }
}

/// The names and map colours of a seed's first `count` nations. They need no terrain.
pub fn nation_banners(seed: &Seed, recipe: &Recipe, count: usize) -> Vec<(String, Rgb)> {
    let names = stages::nations::names::names(seed, &recipe.names, count);
    names.into_iter().zip(stages::nations::colors(seed, count)).collect()
}
