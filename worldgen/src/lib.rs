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
//!
//! # Features
//!
//! All are on by default. A runtime that only opens deltas on a seed, with [`seed_base`], needs
//! none of them.
//!
//! | feature | adds | links |
//! |---|---|---|
//! | `earthlike` | The earthlike generator, `Heightmap` and `edit` | `noise`, `image`, `tiff` |
//! | `toml` | Recipes in TOML as well as JSON | `toml` |
//! | `threads` | Work on every core | `rayon` |

// The tests share their measures with an example, which knows the crate by its name.
#[cfg(test)]
extern crate self as sov_worldgen;

// Each module imports only from those above it.
mod support;

#[doc(hidden)]
pub mod simplex;

pub mod recipe;

mod job;

mod stages;

mod classic;
#[cfg(feature = "earthlike")]
mod earthlike;

mod generate;

mod saves;

#[cfg(feature = "earthlike")]
pub mod edit;
pub mod search;
#[cfg(test)]
mod tests;

#[cfg(feature = "earthlike")]
pub use earthlike::Heightmap;
pub use generate::{generate, nation_names_and_colors, nations, strategic_points};
pub use job::progress::{Progress, Stage};
pub use recipe::{Generator, Recipe};
pub use saves::*;
pub use stages::lakes::{LAKE_REACH, is_lake};
pub use stages::nations::place_names::place_name;
pub use stages::nations::regional::next_nation;
pub use support::census::Census;
// Shared with the other crates of `sov`, and no part of the API.
#[cfg(feature = "png")]
#[doc(hidden)]
pub use support::png;
#[doc(hidden)]
pub use {classic::elevation::elevation_could_be, support::npy, support::rounding::narrow_down};
