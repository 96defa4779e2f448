//! The biomes, with the game's ids, colours and yields.

use crate::{Resource, Rgb, keyed_enum};

keyed_enum! {
    /// A value of the `biomeIds` layer. The id is the position in this list.
    pub enum Biome {
        DeepOcean = "deep_ocean",
        Ocean = "ocean",
        Shore = "shore",
        PolarDesert = "polar_desert",
        Glacier = "glacier",
        Tundra = "tundra",
        Alpine = "alpine",
        BorealForest = "boreal_forest",
        Taiga = "taiga",
        ColdSteppe = "cold_steppe",
        TemperateDesert = "temperate_desert",
        Steppe = "steppe",
        Grassland = "grassland",
        Woodland = "woodland",
        TemperateForest = "temperate_forest",
        Chaparral = "chaparral",
        Swamp = "swamp",
        Desert = "desert",
        Badlands = "badlands",
        Savanna = "savanna",
        TropicalForest = "tropical_forest",
        Rainforest = "rainforest",
        Wetland = "wetland",
        Mangrove = "mangrove",
        Highland = "highland",
        Mountain = "mountain",
    }
}

impl Biome {
    /// The biome with this id.
    #[inline]
    pub fn from_id(id: u8) -> Option<Self> {
        Self::ALL.get(usize::from(id)).copied()
    }

    /// The name that the game shows, in lower case.
    pub fn label(self) -> String {
        if self == Self::Chaparral { "scrubland".into() } else { self.key().replace('_', " ") }
    }

    /// The game's colour.
    pub const fn color(self) -> Rgb {
        self.traits().0
    }

    /// What the land yields where there is no ore or fish.
    pub const fn resource(self) -> Resource {
        self.traits().1
    }

    /// How much nations want a capital here, if at all.
    pub const fn appeal(self) -> Option<f64> {
        self.traits().2
    }

    const fn traits(self) -> (Rgb, Resource, Option<f64>) {
        match self {
            Self::DeepOcean => ([0, 26, 51], Resource::None, None),
            Self::Ocean => ([0, 44, 84], Resource::None, None),
            Self::Shore => ([214, 197, 149], Resource::None, None),
            Self::PolarDesert => ([220, 231, 239], Resource::None, None),
            Self::Glacier => ([242, 250, 255], Resource::None, None),
            Self::Tundra => ([204, 221, 238], Resource::None, None),
            Self::Alpine => ([176, 192, 170], Resource::Stone, None),
            Self::BorealForest => ([72, 104, 74], Resource::Timber, Some(0.5)),
            Self::Taiga => ([58, 88, 70], Resource::Fur, Some(0.35)),
            Self::ColdSteppe => ([171, 167, 134], Resource::None, Some(0.4)),
            Self::TemperateDesert => ([214, 200, 154], Resource::None, Some(0.2)),
            Self::Steppe => ([156, 170, 92], Resource::Fertile, Some(0.7)),
            Self::Grassland => ([124, 186, 61], Resource::Fertile, Some(1.0)),
            Self::Woodland => ([98, 150, 82], Resource::Timber, Some(0.9)),
            Self::TemperateForest => ([76, 132, 76], Resource::Timber, Some(0.85)),
            Self::Chaparral => ([140, 152, 86], Resource::None, Some(0.6)),
            Self::Swamp => ([64, 92, 78], Resource::None, Some(0.25)),
            Self::Desert => ([224, 192, 151], Resource::None, None),
            Self::Badlands => ([191, 148, 98], Resource::Stone, Some(0.15)),
            Self::Savanna => ([200, 180, 90], Resource::Fertile, Some(0.65)),
            Self::TropicalForest => ([52, 140, 90], Resource::Timber, Some(0.7)),
            Self::Rainforest => ([42, 122, 86], Resource::Timber, Some(0.55)),
            Self::Wetland => ([60, 112, 102], Resource::Fertile, Some(0.3)),
            Self::Mangrove => ([45, 105, 96], Resource::None, None),
            Self::Highland => ([122, 116, 108], Resource::Stone, Some(0.35)),
            Self::Mountain => ([156, 150, 140], Resource::Stone, None),
        }
    }
}
