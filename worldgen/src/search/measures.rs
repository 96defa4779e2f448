//! What can be measured of a world, and tests on it.

use std::fmt;
use std::str::FromStr;

use sov_savefmt::state::{Comparison, parse_test};
use sov_savefmt::text::js_number;
use sov_savefmt::{Biome, Error, PointKind, Resource, json};

use super::interval::Interval;
use crate::support::suggest;

/// A number that describes a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The share of the map that is above the sea.
    Land,
    /// The sea level, after any lowering.
    SeaLevel,
    /// The highest elevation.
    MaxElevation,
    /// How many landmasses cover at least a hundredth of the map.
    Continents,
    /// The share of the map that the largest landmass covers.
    LargestLandmass,
    /// How many strategic points there are of a kind.
    Points(PointKind),
    /// The share of the map that a biome covers.
    Biome(Biome),
    /// How many nations found room.
    Nations,
    /// How many tiles hold a resource.
    Resource(Resource),
}

impl Measure {
    /// Every measure.
    pub fn all() -> impl Iterator<Item = Self> {
        use Measure::*;
        [Land, SeaLevel, MaxElevation, Continents, LargestLandmass, Nations]
            .into_iter()
            .chain(PointKind::ALL.map(Points))
            .chain(sov_savefmt::Resource::ALL.map(Resource))
            .chain(sov_savefmt::Biome::ALL.map(Biome))
    }

    /// How far into the generator the measure lies. Cheap tests run first.
    pub(super) fn depth(self) -> u8 {
        match self {
            Self::Land | Self::SeaLevel | Self::MaxElevation => 0,
            Self::Continents | Self::LargestLandmass => 1,
            Self::Biome(biome) if follows_from_elevation(biome) => 1,
            Self::Points(_) => 2,
            Self::Biome(_) => 3,
            Self::Nations | Self::Resource(_) => 4,
        }
    }
}

/// Whether the classic generator places a biome without regard to climate.
pub(super) fn follows_from_elevation(biome: Biome) -> bool {
    matches!(biome, Biome::DeepOcean | Biome::Ocean | Biome::Shore | Biome::Mountain)
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Land => f.write_str("land"),
            Self::SeaLevel => f.write_str("seaLevel"),
            Self::MaxElevation => f.write_str("maxElevation"),
            Self::Continents => f.write_str("continents"),
            Self::LargestLandmass => f.write_str("largestLandmass"),
            Self::Points(kind) => write!(f, "points.{kind}"),
            Self::Biome(biome) => write!(f, "biome.{biome}"),
            Self::Nations => f.write_str("nations"),
            Self::Resource(resource) => write!(f, "resource.{resource}"),
        }
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        Self::all().find(|measure| measure.to_string() == typed).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(|measure| measure.to_string()).collect();
            let advice = suggest::among(typed, &names);
            Error::Misuse(format!("there is no measure {:?}; {advice}", json::excerpt(typed)))
        })
    }
}

/// A measure compared with a number, as in `land>=0.8`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    /// What is measured.
    pub measure: Measure,
    /// How it must compare.
    pub comparison: Comparison,
    /// What with.
    pub number: f64,
}

impl Test {
    /// Whether a world with this value of the measure passes.
    pub fn holds(&self, value: f64) -> bool {
        self.comparison.holds(value, self.number)
    }

    /// Whether any value in `span` passes.
    pub(super) fn may_hold(&self, span: Interval) -> bool {
        [span.low, span.nearest(self.number), span.high].into_iter().any(|value| self.holds(value))
    }

    pub(super) fn distance(&self, value: f64) -> f64 {
        (value - self.number).abs()
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.measure, self.comparison, js_number(self.number))
    }
}

impl FromStr for Test {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let Some(operator) = typed.find(['=', '!', '<', '>']) else {
            return Err(Error::Misuse("expected a test such as 'land>=0.8'".into()));
        };
        let (measure, test) = typed.split_at(operator);
        let measure = measure.trim().parse()?;
        let (comparison, number) = parse_test(test).map_err(|_| {
            Error::Misuse(format!("expected ==, !=, <, <=, > or >= and a number after {measure}"))
        })?;
        Ok(Self { measure, comparison, number })
    }
}
