//! Named starting points for recipes.

use sov_savefmt::{Code, Finding};

use super::{Generator, Recipe};
use crate::support::suggest;

/// A recipe with a name. Each generator has one of its own name, which holds its defaults.
pub struct Preset {
    /// What to ask for it by.
    pub name: &'static str,
    /// What its worlds are like.
    pub about: &'static str,
    generator: Generator,
    /// Each `key=value` that differs from its generator's preset. That preset itself lists what
    /// differs from the settings' declared defaults.
    changes: &'static str,
}

/// Every preset.
pub const PRESETS: &[Preset] = &[
    Preset {
        name: "classic",
        about: "The game's own worlds, bit for bit",
        generator: Generator::Classic,
        changes: "",
    },
    Preset {
        name: "island",
        about: "Classic, with one island in the middle of the map",
        generator: Generator::Classic,
        changes: "map.islandMode=true map.seaLevel=0.2 elevation.oceanStrength=0
                  elevation.redistributionPower=0.8 elevation.scale=0.0016",
    },
    Preset {
        name: "highlands",
        about: "Classic, with the mountains, passes and ore that default worlds lack",
        generator: Generator::Classic,
        changes: "elevation.scale=0.0012 elevation.persistence=0.58 elevation.octaves=6
                  elevation.continentStrength=0.2 elevation.oceanStrength=0.05
                  elevation.redistributionPower=1.1 biomes.highlandElevation=0.56
                  biomes.alpineElevation=0.6 biomes.mountainElevation=0.64
                  strategic.mountainPassRadius=24",
    },
    Preset {
        name: "earthlike",
        about: "Continents with ranges, rivers that reach the sea, rain shadows and borders",
        generator: Generator::Earthlike,
        changes: "biomeNoise.scale=0.012 biomes.tempJitter=0.05 biomes.humidityJitter=0.05
                  resources.oreScale=0.03 resources.goldRarity=0.8 nations.count=24
                  nations.minSpacing=4",
    },
    Preset {
        name: "archipelago",
        about: "Earthlike, with many islands in a warm sea",
        generator: Generator::Earthlike,
        changes: "map.landRatio=0.2 plates.count=30 plates.rangeWidth=0.025
                  continents.frequency=6.5 continents.plateStrength=0.02 continents.oceanRim=0.45
                  continents.islands=2 continents.shelf=2.2 climate.northLatitude=62
                  climate.southLatitude=-30 climate.wetness=0.06 waterways.lakes=8",
    },
    Preset {
        name: "pangaea",
        about: "Earthlike, with one great continent",
        generator: Generator::Earthlike,
        changes: "map.landRatio=0.45 continents.gathering=0.75 continents.oceanRim=0.3
                  continents.islands=1.3",
    },
];

impl Recipe {
    /// The recipe of one of the [`PRESETS`].
    pub fn preset(name: &str) -> Result<Self, Finding> {
        let Some(preset) = PRESETS.iter().find(|preset| preset.name == name) else {
            let names: Vec<&str> = PRESETS.iter().map(|preset| preset.name).collect();
            let message = format!("there is no preset {name:?}; {}", suggest::among(name, &names));
            return Err(Finding::new(Code::BadValue, message));
        };
        let mut recipe = if name == preset.generator.key() {
            Self { generator: preset.generator, ..Self::default() }
        } else {
            Self::of(preset.generator)
        };
        for (path, value) in preset.changes.split_whitespace().filter_map(|it| it.split_once('=')) {
            recipe.set(path, value)?;
        }
        Ok(recipe)
    }

    /// A generator's default recipe.
    pub fn of(generator: Generator) -> Self {
        Self::preset(generator.key()).expect("every generator has a valid preset")
    }
}
