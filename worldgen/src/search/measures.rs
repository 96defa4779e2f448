//! What can be measured of a world, and tests on it.

use std::fmt;
use std::str::FromStr;

use sov_savefmt::state::{Comparison, parse_test};
use sov_savefmt::text::js_number;
use sov_savefmt::{Biome, Error, PointKind, Resource, json};

use super::interval::Interval;
use crate::Generator;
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
    /// How many landmasses are smaller than a continent, but cover a ten-thousandth of the map.
    Islands,
    /// How many bodies of water that cover a thousandth of the map are enclosed by land.
    InlandSeas,
    /// How many lakes there are.
    Lakes,
    /// The area of the largest nation over that of the smallest.
    NationAreaRatio,
    /// How many nations hold any of a resource.
    NationsWith(Resource),
    /// How near two things come to each other, in tiles.
    Distance(Thing, Thing),
}

/// What a distance is measured from or to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Thing {
    /// The tiles of a biome.
    Biome(Biome),
    /// The tiles that hold a resource.
    Resource(Resource),
    /// The strategic points of a kind.
    Points(PointKind),
}

impl Thing {
    fn all() -> impl Iterator<Item = Self> {
        let (biomes, resources) = (Biome::ALL.map(Self::Biome), Resource::ALL.map(Self::Resource));
        biomes.into_iter().chain(resources).chain(PointKind::ALL.map(Self::Points))
    }

    /// The measure of how much there is of it.
    fn amount(self) -> Measure {
        match self {
            Self::Biome(biome) => Measure::Biome(biome),
            Self::Resource(resource) => Measure::Resource(resource),
            Self::Points(kind) => Measure::Points(kind),
        }
    }
}

impl fmt::Display for Thing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Biome(biome) => biome.key(),
            Self::Resource(resource) => resource.key(),
            Self::Points(kind) => kind.key(),
        })
    }
}

impl FromStr for Thing {
    type Err = Error;

    /// Reads `desert`, or `biome.desert` as its measure is named.
    fn from_str(typed: &str) -> Result<Self, Error> {
        let is_named = |it: &Self| it.to_string() == typed || it.amount().to_string() == typed;
        Self::all().find(is_named).ok_or_else(|| {
            let advice =
                suggest::among(typed, &Vec::from_iter(Self::all().map(|it| it.to_string())));
            let typed = json::excerpt(typed);
            Error::Misuse(format!(
                "there is no biome, resource or kind of point {typed:?}; {advice}"
            ))
        })
    }
}

impl Measure {
    /// Every measure but the distances.
    pub fn all() -> impl Iterator<Item = Self> {
        use Measure::*;
        [Land, SeaLevel, MaxElevation, Continents, LargestLandmass, Islands, InlandSeas, Lakes]
            .into_iter()
            .chain([Nations, NationAreaRatio])
            .chain(sov_savefmt::Resource::ALL.map(NationsWith))
            .chain(PointKind::ALL.map(Points))
            .chain(sov_savefmt::Resource::ALL.map(Resource))
            .chain(sov_savefmt::Biome::ALL.map(Biome))
    }

    /// How far into the generator the measure lies. Cheap tests run first.
    pub(super) fn depth(self, generator: Generator) -> u8 {
        let is_classic = generator == Generator::Classic;
        match self {
            Self::Land | Self::SeaLevel => 0,
            Self::MaxElevation if is_classic => 0,
            Self::Continents | Self::LargestLandmass | Self::Islands | Self::InlandSeas => 1,
            Self::Biome(biome) if is_classic && follows_from_elevation(biome) => 1,
            Self::Points(_) | Self::Lakes | Self::MaxElevation => 2,
            Self::Biome(_) => 3,
            Self::Nations | Self::NationAreaRatio | Self::NationsWith(_) | Self::Resource(_) => 4,
            Self::Distance(from, to) => {
                from.amount().depth(generator).max(to.amount().depth(generator))
            }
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
            Self::Islands => f.write_str("islands"),
            Self::InlandSeas => f.write_str("inlandSeas"),
            Self::Lakes => f.write_str("lakes"),
            Self::NationAreaRatio => f.write_str("nationAreaRatio"),
            Self::NationsWith(resource) => write!(f, "nationsWith.{resource}"),
            Self::Distance(from, to) => write!(f, "distance({from},{to})"),
            Self::Nations => f.write_str("nations"),
            Self::Resource(resource) => write!(f, "resource.{resource}"),
        }
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        if let Some(things) = typed.strip_prefix("distance") {
            let pair = || things.trim().strip_prefix('(')?.strip_suffix(')')?.split_once(',');
            let (from, to) = pair().ok_or_else(|| {
                Error::Misuse("expected two things, as in distance(desert,mountain)".into())
            })?;
            return Ok(Self::Distance(from.trim().parse()?, to.trim().parse()?));
        }
        Self::all().find(|measure| measure.to_string() == typed).ok_or_else(|| {
            let names = Self::all().map(|measure| measure.to_string());
            let names: Vec<String> = names.chain(["distance(A,B)".into()]).collect();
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
    /// Whether a world with this value of the measure passes. One that lacks what the measure is
    /// taken of has an infinite value, and never does.
    pub fn holds(&self, value: f64) -> bool {
        value.is_finite() && self.comparison.holds(value, self.number)
    }

    /// Whether any value in `span` passes.
    pub(super) fn may_hold(&self, span: Interval) -> bool {
        let values = [span.low, span.nearest(self.number), span.high];
        values.into_iter().any(|value| self.comparison.holds(value, self.number))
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
