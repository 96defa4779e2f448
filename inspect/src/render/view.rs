//! The ways of drawing a world.

use std::str::FromStr;

use sov_savefmt::{Error, Layer, keyed_enum};
use sov_worldgen::Generator;

keyed_enum! {
    /// A way of drawing a world: the game's seven, the shaded relief, the atlas, then the layers as stored.
    #[non_exhaustive]
    pub enum View {
        Elevation = "elevation",
        Temperature = "temperature",
        Humidity = "humidity",
        Biome = "biome",
        Resource = "resource",
        Strategic = "strategic",
        Political = "political",
        Relief = "relief",
        Atlas = "atlas",
        RawElevation = "raw-elevation",
        RawTemperature = "raw-temperature",
        RawHumidity = "raw-humidity",
        BiomeIds = "biomeIds",
        RiverMask = "riverMask",
        ResourceType = "resourceType",
        ResourceDensity = "resourceDensity",
        Ownership = "ownership",
    }
}

impl View {
    /// The views that the game has.
    pub const GAME: [Self; 7] = *Self::ALL.first_chunk().unwrap();

    /// The view that shows a generator's worlds best.
    pub fn best_for(generator: Generator) -> Self {
        if generator == Generator::Classic { Self::Biome } else { Self::Relief }
    }

    /// The view that shows a layer as it is stored.
    pub const fn raw(layer: Layer) -> Self {
        Self::ALL[Self::RawElevation as usize + layer as usize]
    }

    /// The layers that the picture is made from. A raw view has one.
    pub fn layers(self) -> &'static [Layer] {
        use Layer::*;
        match self {
            Self::Elevation | Self::RawElevation => &[Elevation],
            Self::Temperature | Self::RawTemperature => &[Temperature],
            Self::Humidity | Self::RawHumidity => &[Humidity],
            Self::Biome | Self::Strategic => &[BiomeIds, RiverMask],
            Self::Relief => &[Elevation, Temperature, Humidity, BiomeIds, RiverMask],
            Self::Atlas => &[Elevation, Temperature, Humidity, BiomeIds, RiverMask, Ownership],
            Self::Resource => &[BiomeIds, RiverMask, ResourceType, ResourceDensity],
            Self::Political => &[BiomeIds, RiverMask, Ownership],
            Self::BiomeIds => &[BiomeIds],
            Self::RiverMask => &[RiverMask],
            Self::ResourceType => &[ResourceType],
            Self::ResourceDensity => &[ResourceDensity],
            Self::Ownership => &[Ownership],
        }
    }

    /// Whether colours stand for amounts, so that the average of two means something.
    pub(super) fn is_continuous(self) -> bool {
        match self.layers() {
            &[layer] => layer.is_float() || layer == Layer::ResourceDensity,
            _ => matches!(self, Self::Relief | Self::Atlas),
        }
    }
}

impl FromStr for View {
    type Err = Error;

    /// Reads a view's key, or `raw-` and any layer's, whatever the case and the dashes.
    fn from_str(typed: &str) -> Result<Self, Error> {
        let letters = |text: &str| text.replace(['-', '_', ':', ' '], "").to_ascii_lowercase();
        let wanted = letters(typed);
        let layer = wanted.strip_prefix("raw").and_then(|name| {
            Layer::ALL.into_iter().find(|layer| letters(layer.key()) == name).map(Self::raw)
        });
        layer.or(Self::ALL.into_iter().find(|view| letters(view.key()) == wanted)).ok_or_else(
            || {
                let views = Self::ALL.map(Self::key).join(", ");
                Error::Misuse(format!("there is no view {typed:?}; the views are {views}"))
            },
        )
    }
}
