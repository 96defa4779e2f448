//! Recipes: everything about a world but its seed.
//!
//! ```
//! use sov_worldgen::Recipe;
//!
//! let mut recipe = Recipe::preset("classic")?;
//! recipe.merge_text("[map]\nislandMode = true")?;
//! recipe.set("nations.count", "4")?;
//! assert!(recipe.map.island_mode && recipe.nations.count == 4);
//! # Ok::<(), sov_savefmt::Finding>(())
//! ```

mod check;
pub(crate) mod derived;
mod earthlike;
#[cfg(feature = "earthlike")]
mod entry;
mod groups;
mod merge;
mod presets;
mod print;
pub(crate) mod source;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "toml")]
mod toml_text;

use sov_savefmt::{Size, keyed_enum};

pub use earthlike::*;
pub use groups::*;
pub use presets::{PRESETS, Preset};
use table::Group;

/// The top-level key that names the preset which a recipe file starts from.
const PRESET_KEY: &str = "preset";

keyed_enum! {
    /// A way of making worlds.
    #[non_exhaustive]
    pub enum Generator {
        Classic = "classic",
        Earthlike = "earthlike",
    }
}

impl Generator {
    /// Rises whenever a seed and recipe give a different world. Classic's never does.
    pub const fn revision(self) -> u32 {
        match self {
            Self::Classic => 1,
            Self::Earthlike => 2,
        }
    }
}

/// Declares the recipe's groups, in the order that they are printed.
macro_rules! recipe {
    ($($field:ident: $group:ty $(, only $only:ident)?;)+) => {
        /// The settings of a generator. The default is the game's own.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Recipe {
            /// Which generator reads the settings.
            pub generator: Generator,
            /// An earlier [revision](Generator::revision) of it, to make a save's world again.
            pub earlier_revision: Option<u32>,
            $(#[doc = concat!("See [`", stringify!($group), "`].")] pub $field: $group,)+
        }

        impl Default for Recipe {
            fn default() -> Self {
                Self { generator: Generator::Classic, earlier_revision: None, $($field: Default::default(),)+ }
            }
        }

        impl Recipe {
            /// Every generator's groups.
            fn all_groups(&mut self) -> Vec<Group<'_>> {
                vec![$({
                    let mut settings = self.$field.settings();
                    let only = None $(.or(Some(Generator::$only)))?;
                    settings.iter_mut().for_each(|it| it.only = it.only.or(only));
                    let key = table::camel_case(stringify!($field));
                    Group { key, about: <$group>::ABOUT, settings }
                },)+]
            }
        }
    };
}

recipe! {
    map: Map;
    elevation: Elevation, only Classic;
    temperature: Temperature, only Classic;
    humidity: Humidity, only Classic;
    rivers: Rivers, only Classic;
    plates: Plates, only Earthlike;
    continents: Continents, only Earthlike;
    mountains: Mountains, only Earthlike;
    erosion: Erosion, only Earthlike;
    heightmap: HeightmapSettings, only Earthlike;
    climate: Climate, only Earthlike;
    waterways: Waterways, only Earthlike;
    biome_noise: BiomeNoise;
    biomes: Biomes;
    resources: Resources;
    strategic: Strategic, only Classic;
    landmarks: Landmarks, only Earthlike;
    nations: Nations;
    territory: Territory, only Earthlike;
    names: Names;
}

impl Recipe {
    /// The game's recipe for a map of `size`.
    pub fn classic(size: Size) -> Self {
        Self::default().with_size(size)
    }

    /// The same recipe for a map of `size`.
    pub fn with_size(mut self, size: Size) -> Self {
        (self.map.width, self.map.height) = (size.width, size.height);
        self
    }

    /// The revision of the generator that makes this recipe's worlds.
    pub fn revision(&self) -> u32 {
        self.earlier_revision.unwrap_or(self.generator.revision())
    }

    /// The same recipe for an earlier or the present revision, if the generator has that one.
    pub fn at_revision(self, revision: u32) -> Option<Self> {
        let latest = self.generator.revision();
        let earlier_revision = (revision < latest).then_some(revision);
        (1..=latest).contains(&revision).then_some(Self { earlier_revision, ..self })
    }

    /// The map's extent.
    #[inline]
    pub fn size(&self) -> Size {
        Size::new(self.map.width, self.map.height)
    }

    /// The groups and settings that this recipe's generator reads.
    fn groups(&mut self) -> Vec<Group<'_>> {
        let generator = self.generator;
        let mut groups = self.all_groups();
        groups.retain_mut(|group| {
            group.settings.retain(|setting| setting.only.is_none_or(|only| only == generator));
            !group.settings.is_empty()
        });
        groups
    }
}
