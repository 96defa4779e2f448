//! The game's settings: every default, range and description, once.

use sov_savefmt::limits::MAX_SIDE;

use super::table::Allowed::{self, *};
use super::table::groups;

/// Far past anything useful, and small enough that no product overflows.
const HUGE: f64 = 1e9;
pub(crate) const ANY: Allowed = Between(-HUGE, HUGE);
const OCTAVES: Allowed = Whole(1, 64);
const PERSISTENCE: Allowed = Between(0.0, 10_000.0);
const RADIUS: Allowed = Whole(1, 2048);

const NAME_STARTS: &str = "Ald Bres Cal Dorn Esk Fen Garv Hal Isk Jor Kest Lorn Marr Nesh \
    Orl Pell Quen Rhod Sarn Tarv Ulm Vesp Wend Yarr Zeph";
const NAME_MIDDLES: &str = "a e i o u ara eri ova ille ume anto esse";
const NAME_ENDS: &str = "nia dor mark th ria vale gard stan mere wick land ssa";
const NAME_TITLES: &str = "Greater Old Free High Upper Lower New United";

fn words(list: &str) -> Vec<String> {
    list.split_whitespace().map(str::to_owned).collect()
}

groups! {
    /// The map's size and its sea.
    Map {
        /// Tiles from west to east.
        width: usize = 2000, Whole(1, MAX_SIDE);
        /// Tiles from north to south.
        height: usize = 2000, Whole(1, MAX_SIDE);
        /// Tiles above this elevation are land. On earthlike it floods nothing but a heightmap:
        /// the land keeps its coast, and only its elevations are scaled to fit. For more sea there,
        /// lower map.landRatio, or use the `flood` edit on the finished world.
        sea_level: f64 = 0.37, Below(0.0, 1.0);
        /// The sea is lowered until about this share of the map is land; 0 leaves it alone.
        min_land_ratio: f64 = 0.25, Between(0.0, 1.0), only Classic;
        /// The share of the map that is land.
        land_ratio: f64 = 0.38, Between(0.0, 1.0), only Earthlike;
        /// Sinks the land toward the map's edges.
        island_mode: bool = false, Switch, only Classic;
    }

    /// The shape of the land.
    Elevation {
        /// Frequency of hills and bays. Larger makes them smaller.
        scale: f64 = 0.0008, ANY;
        /// Layers of ever finer detail.
        octaves: usize = 5, OCTAVES;
        /// Strength of each octave over the one before. Larger is rougher.
        persistence: f64 = 0.52, PERSISTENCE;
        /// Frequency of each octave over the one before.
        lacunarity: f64 = 2.0, ANY;
        /// Frequency of continents.
        continent_scale: f64 = 0.0002, ANY;
        /// The continents' share of the height; the rest is hills.
        continent_strength: f64 = 0.5, ANY;
        /// Frequency of ocean basins.
        ocean_scale: f64 = 0.00012, ANY;
        /// How deep the basins cut. Smaller leaves more land.
        ocean_strength: f64 = 0.3, ANY;
        /// Heights are raised to this power. Larger flattens lowlands and sharpens peaks.
        redistribution_power: f64 = 1.4, Between(0.0, HUGE);
    }

    /// Warmth.
    Temperature {
        /// Frequency of warm and cold patches.
        scale: f64 = 0.0025, ANY;
        /// Layers of ever finer detail.
        octaves: usize = 3, OCTAVES;
        /// Strength of each octave over the one before.
        persistence: f64 = 0.5, PERSISTENCE;
        /// Frequency of each octave over the one before.
        lacunarity: f64 = 2.0, ANY;
        /// Latitude's share of the warmth; the rest is noise.
        latitude_strength: f64 = 0.65, ANY;
        /// How much colder high ground is.
        elevation_cooling: f64 = 0.55, ANY;
        /// How much more extreme it is far from water.
        continental_strength: f64 = 0.3, ANY;
    }

    /// Moisture.
    Humidity {
        /// Frequency of wet and dry patches.
        scale: f64 = 0.004, ANY;
        /// Layers of ever finer detail.
        octaves: usize = 3, OCTAVES;
        /// Strength of each octave over the one before.
        persistence: f64 = 0.45, PERSISTENCE;
        /// Frequency of each octave over the one before.
        lacunarity: f64 = 2.0, ANY;
        /// The share of moisture that comes from being near water; the rest is noise.
        coastal_influence: f64 = 0.45, ANY;
        /// How much drier high ground is.
        elevation_drying: f64 = 0.45, ANY;
    }

    /// Rivers, drawn where two noises cross zero.
    Rivers {
        /// Frequency of the great rivers.
        primary_scale: f64 = 0.0009, ANY;
        /// Frequency of the streams.
        secondary_scale: f64 = 0.004, ANY;
        /// Width of the great rivers; 0 for none.
        primary_threshold: f64 = 0.032, ANY;
        /// Width of the streams; 0 for none.
        secondary_threshold: f64 = 0.02, ANY;
        /// Humidity added on a river.
        humidity_boost: f64 = 0.18, ANY;
        /// How many tiles from a river that reaches.
        humidity_radius: f64 = 3.0, Between(0.0, 1024.0);
        /// Rivers die out above this share of the height between sea level and 1.
        mountain_cutoff: f64 = 0.82, ANY;
        /// Rivers narrow toward the coast below this share of that height.
        shore_taper: f64 = 0.1, Above(0.0, HUGE);
        /// How far rivers meander, in tiles.
        warp_strength: f64 = 40.0, ANY;
        /// Layers of ever finer bends.
        noise_octaves: usize = 3, OCTAVES;
        /// Strength of each octave over the one before.
        noise_persistence: f64 = 0.5, PERSISTENCE;
        /// Frequency of each octave over the one before.
        noise_lacunarity: f64 = 2.2, ANY;
    }

    /// The noise that frays the borders of biomes.
    BiomeNoise {
        /// Frequency of the fraying.
        scale: f64 = 0.006, ANY;
        /// Layers of ever finer detail.
        octaves: usize = 2, OCTAVES;
        /// Strength of each octave over the one before.
        persistence: f64 = 0.5, PERSISTENCE;
        /// Frequency of each octave over the one before.
        lacunarity: f64 = 2.0, ANY;
    }

    /// Where one biome gives way to the next.
    Biomes {
        /// Land this little above the sea is shore.
        shore_band: f64 = 0.008, ANY;
        /// Water is deep below this share of the sea level.
        deep_ocean_factor: f64 = 0.55, ANY;
        /// Land above this elevation is mountain.
        mountain_elevation: f64 = 0.85, ANY;
        /// Land above this elevation is highland.
        highland_elevation: f64 = 0.74, ANY;
        /// Cold land above this elevation is alpine.
        alpine_elevation: f64 = 0.78, ANY;
        /// How far the biome noise shifts temperature.
        temp_jitter: f64 = 0.1, ANY;
        /// How far it shifts humidity.
        humidity_jitter: f64 = 0.1, ANY;
    }

    /// Ore and harvests.
    Resources {
        /// Frequency of ore fields.
        ore_scale: f64 = 0.008, ANY;
        /// Gold needs ore noise above this: at 1 there is none.
        gold_rarity: f64 = 0.88, ANY;
        /// Iron needs ore noise above this: at 1 there is none.
        iron_rarity: f64 = 0.72, ANY;
        /// A biome's own resource is left out below this density. Densities run from 40 to 220.
        min_density: f64 = 30.0, ANY;
    }

    /// Points worth holding.
    Strategic {
        /// There is at most one crossing in a square of three times this side.
        river_crossing_radius: usize = 5, RADIUS;
        /// How far around a pass higher ground is looked for.
        mountain_pass_radius: usize = 8, RADIUS;
        /// How far from a strait the land on each side may be.
        strait_max_width: usize = 12, RADIUS;
        /// The share of a peninsula's surroundings that must be water.
        peninsula_min_ratio: f64 = 0.6, ANY;
        /// How far those surroundings reach.
        peninsula_radius: usize = 10, RADIUS;
    }

    /// The nations at the start of play.
    Nations {
        /// How many to place, if there is room.
        count: usize = 12, Whole(0, 255);
        /// The least distance between capitals, in tiles.
        min_spacing: f64 = 70.0, ANY;
    }

    /// The words that nations' names are made of. Nothing else depends on them.
    Names {
        /// How a name starts. Earthlike has regional words of its own for this list and the next
        /// two, and takes a list from here only if it is changed.
        starts: Vec<String> = words(NAME_STARTS), Words;
        /// How it goes on.
        middles: Vec<String> = words(NAME_MIDDLES), Words;
        /// How it ends.
        ends: Vec<String> = words(NAME_ENDS), Words;
        /// What stands before some names.
        titles: Vec<String> = words(NAME_TITLES), Words;
    }
}
