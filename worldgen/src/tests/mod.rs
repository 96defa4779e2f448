//! Tests of whole worlds.

mod reference_layers;
mod reference_places;
mod sameness;
mod saves;
mod vectors;

use fearless_simd::Level;
use proptest::test_runner::{Config, RngSeed};
use sov_savefmt::Size;

use crate::Recipe;
use crate::support::random::Stream;

/// Every instruction set that this machine has, and none.
pub(crate) fn instruction_sets() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx512().and(best.as_avx2()).map(Level::Avx2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    [Level::fallback(), best].into_iter().chain(lesser.into_iter().flatten()).collect()
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// For each setting, the span that ordinary values come from.
#[rustfmt::skip]
const SPANS: [(&str, f64, f64); 47] = [
    ("map.seaLevel", 0.0, 0.6), ("map.minLandRatio", 0.0, 0.8),
    ("elevation.scale", 0.003, 0.06), ("elevation.octaves", 1.0, 6.0),
    ("elevation.persistence", 0.2, 0.9), ("elevation.lacunarity", 1.2, 3.0),
    ("elevation.continentScale", 0.0, 0.02), ("elevation.continentStrength", -0.2, 0.6),
    ("elevation.oceanScale", 0.0, 0.01), ("elevation.oceanStrength", -0.1, 0.3),
    ("elevation.redistributionPower", 0.5, 1.8), ("temperature.scale", 0.0, 0.1),
    ("temperature.latitudeStrength", 0.0, 1.0), ("temperature.elevationCooling", -0.3, 0.6),
    ("temperature.continentalStrength", -0.3, 1.0), ("humidity.scale", 0.0, 0.1),
    ("humidity.coastalInfluence", 0.0, 0.7), ("humidity.elevationDrying", -0.3, 0.5),
    ("rivers.primaryScale", 0.0, 0.02), ("rivers.secondaryScale", 0.0, 0.1),
    ("rivers.primaryThreshold", -0.02, 0.2), ("rivers.secondaryThreshold", -0.02, 0.1),
    ("rivers.humidityBoost", -0.1, 0.8), ("rivers.humidityRadius", 0.0, 7.0),
    ("rivers.mountainCutoff", -0.1, 0.8), ("rivers.shoreTaper", 0.001, 0.3),
    ("rivers.warpStrength", -300.0, 300.0), ("rivers.noiseOctaves", 1.0, 5.0),
    ("biomeNoise.scale", 0.0, 0.2), ("biomes.shoreBand", -0.02, 0.05),
    ("biomes.deepOceanFactor", 0.0, 1.3), ("biomes.mountainElevation", 0.5, 0.9),
    ("biomes.highlandElevation", 0.3, 0.8), ("biomes.alpineElevation", 0.4, 0.8),
    ("biomes.tempJitter", -1.0, 1.0), ("biomes.humidityJitter", -1.0, 1.0),
    ("resources.oreScale", 0.0, 0.1), ("resources.goldRarity", 0.3, 1.0),
    ("resources.ironRarity", 0.3, 1.0), ("resources.minDensity", 0.0, 160.0),
    ("strategic.riverCrossingRadius", 1.0, 8.0), ("strategic.mountainPassRadius", 1.0, 10.0),
    ("strategic.straitMaxWidth", 1.0, 14.0), ("strategic.peninsulaMinRatio", -0.1, 0.8),
    ("strategic.peninsulaRadius", 1.0, 12.0), ("nations.count", 0.0, 60.0),
    ("nations.minSpacing", -5.0, 20.0),
];

/// A small recipe with nearly every setting changed, a few of them wildly.
pub(crate) fn odd_recipe(number: u64) -> Recipe {
    let mut random = Stream::new(&number.into(), "recipe");
    let mut side = || *random.choose(&[1, 2, 7, 63, 64, 65, 90, 101, 128, 129, 150, 193]);
    let mut recipe = Recipe::classic(Size::new(side(), side()));
    recipe.map.island_mode = random.draw() < 0.15;
    for (path, least, most) in SPANS {
        let wildness = if random.draw() < 0.03 { *random.choose(&[0.0, -1.0, 30.0]) } else { 1.0 };
        let value = random.above(least, most - least) * wildness;
        // A value out of range is refused, which leaves the default.
        let _ =
            recipe.set(path, &value.to_string()).or(recipe.set(path, &value.floor().to_string()));
    }
    if recipe.check().is_ok() { recipe } else { odd_recipe(number + 1_000_000) }
}
