//! The earthlike generator's settings. Lengths are shares of the map's side, so that a seed gives
//! the same world at any size.

use sov_savefmt::limits::MAX_SIDE;

use super::groups::ANY;
use super::table::Allowed::{self, *};
use super::table::groups;

const SHARE: Allowed = Between(0.0, 1.0);
/// A multiple of the usual amount.
const FACTOR: Allowed = Between(0.0, 10.0);
const LATITUDE: Allowed = Between(-90.0, 90.0);
const POINTS: Allowed = Whole(0, 2000);

groups! {
    /// The drifting plates, whose collisions raise the ranges.
    Plates {
        /// About how many lie under the map.
        count: usize = 12, Whole(1, 200);
        /// Half the width of a range, as a share of the map's side; at most a quarter of a plate.
        range_width: f64 = 0.045, Between(0.001, 0.15);
        /// How far plate boundaries wander from a straight line.
        warp: f64 = 0.2, SHARE;
    }

    /// Where the land is.
    Continents {
        /// Larger makes more and smaller land masses.
        frequency: f64 = 2.2, Between(0.0, 30.0);
        /// How closely the continents follow the plates.
        plate_strength: f64 = 0.12, FACTOR;
        /// Draws the land toward the middle of the map; below 0, pushes it out.
        gathering: f64 = 0.0, Between(-10.0, 10.0);
        /// Keeps the land off the map's edges; at 0 the map is cut from a larger world.
        ocean_rim: f64 = 0.6, FACTOR;
        /// How much coasts break up into bays and islands.
        islands: f64 = 1.0, FACTOR;
        /// How ragged coasts are from close by.
        coast_roughness: f64 = 1.0, FACTOR;
        /// The width of the shallow sea around the land.
        shelf: f64 = 1.0, FACTOR;
    }

    /// High ground.
    Mountains {
        /// The share of the land that lies above biomes.mountainElevation.
        share: f64 = 0.015, SHARE;
        /// The height of hills, old ranges and volcanoes, away from the plates' boundaries.
        hills: f64 = 1.0, FACTOR;
    }

    /// How rivers wear the land down.
    Erosion {
        /// How quickly a river levels out as it grows. Larger gives flatter valleys.
        concavity: f64 = 0.4, SHARE;
        /// How broken the slopes between the valleys are.
        roughness: f64 = 1.0, Between(0.0, 3.0);
    }

    /// Warmth, wind and rain.
    Climate {
        /// The latitude of the map's top edge, in degrees north.
        north_latitude: f64 = 75.0, LATITUDE;
        /// The latitude of its bottom edge.
        south_latitude: f64 = -75.0, LATITUDE;
        /// Added to every temperature. Below 0, the ice advances.
        warmth: f64 = 0.0, Between(-1.0, 1.0);
        /// Added to every humidity. Below 0, the deserts spread.
        wetness: f64 = 0.0, Between(-1.0, 1.0);
        /// How much colder the highest ground is than the coast.
        elevation_cooling: f64 = 0.55, FACTOR;
        /// How strongly ranges wring the rain out of the wind.
        rain_shadow: f64 = 1.0, FACTOR;
    }

    /// Rivers and lakes.
    Waterways {
        /// The share of the land that is a river's course. Banks and lakes come on top of it.
        share: f64 = 0.014, Between(0.0, 0.2);
        /// How quickly rivers widen downstream, up to five tiles.
        width: f64 = 1.0, FACTOR;
        /// How many basins sink to hold lakes. A few more lakes form by themselves.
        lakes: usize = 24, Whole(0, 500);
        /// The humidity that a river adds beside it.
        humidity_boost: f64 = 0.14, SHARE;
        /// How many tiles from the river that reaches.
        humidity_radius: f64 = 4.0, Between(0.0, 64.0);
    }

    /// Strategic points. The best of each kind are kept.
    Landmarks {
        /// The least distance between two of a kind, as a share of the map's side.
        spacing: f64 = 0.025, SHARE;
        /// The most river crossings.
        crossings: usize = 120, POINTS;
        /// The most mountain passes.
        passes: usize = 60, POINTS;
        /// The most straits.
        straits: usize = 50, POINTS;
        /// The most peninsulas.
        peninsulas: usize = 50, POINTS;
    }

    /// How far nations reach.
    Territory {
        /// The share of the land that they hold between them. The harshest and remotest is left wild.
        share: f64 = 0.85, SHARE;
        /// Keeps capitals apart where there is room: at 1, by the side of an equal share of the land.
        spread: f64 = 0.8, FACTOR;
        /// How fair the start is. At 1 the largest nation is at most 1.5 times the smallest.
        /// Above 0, each is given the timber, stone, iron and fertile land that it lacks.
        balance: f64 = 0.0, SHARE;
    }

    /// How a heightmap or a land mask is read. Without one, these do nothing.
    HeightmapSettings {
        /// Floods the picture until map.landRatio is land, instead of up to map.seaLevel.
        fit_land_ratio: bool = false, Switch;
        /// How deeply rivers cut into the drawn heights; 0 keeps them as nearly as rivers allow.
        valleys: f64 = 0.35, SHARE;
        /// Takes the file's numbers for metres, with the sea at 0. Signed whole numbers, and floats
        /// outside 0 to 1, are metres anyway.
        metres: bool = false, Switch;
        /// The number in the file that stands for the deepest sea. 0 is black, or the fewest metres.
        lowest: f64 = 0.0, ANY;
        /// The number that stands for the highest summit. 0 is white, or the most metres.
        highest: f64 = 0.0, ANY;
        /// Takes dark for high, metres for depths, and the dark part of a land mask for land.
        invert: bool = false, Switch;
        /// Reads the file as bare 16-bit numbers, this many to a row. At 0, the width of an .r16
        /// file is worked out.
        columns: usize = 0, Whole(0, MAX_SIDE);
    }
}
