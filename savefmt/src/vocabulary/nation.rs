//! Nations, in the shape of the game's own records.

use serde::{Deserialize, Serialize};

use crate::{Rgb, keyed_enum};

/// A hue in degrees, then saturation and lightness from 0 to 1.
pub type Hsl = [f64; 3];

/// A nation. Its number in the `ownership` layer is its position in the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nation {
    /// `nation-<number>`.
    pub id: String,
    /// The name shown to players.
    pub name: String,
    /// The colour on the political map.
    pub color: Rgb,
    /// The flag.
    pub flag: NationFlag,
    /// The turn of its founding.
    pub founded: f64,
    /// How it is ruled.
    pub government: Government,
    /// How it behaves.
    pub personality: Personality,
    /// The capital's row-major tile index.
    pub capital: usize,
    /// Its strengths.
    pub stats: NationStats,
}

keyed_enum! {
    /// How a nation is ruled.
    pub enum Government {
        Monarchy = "monarchy",
        Republic = "republic",
        Democracy = "democracy",
        Theocracy = "theocracy",
        Empire = "empire",
        Tribal = "tribal",
        Oligarchy = "oligarchy",
        Dictatorship = "dictatorship",
    }
}

keyed_enum! {
    /// The layout of a nation's flag.
    pub enum FlagPattern {
        Solid = "solid",
        HorizontalStripes = "horizontal_stripes",
        VerticalStripes = "vertical_stripes",
        Cross = "cross",
        Diagonal = "diagonal",
        Quartered = "quartered",
    }
}

/// A nation's flag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NationFlag {
    /// The layout.
    #[serde(rename = "type")]
    pub pattern: FlagPattern,
    /// The field.
    pub background: Hsl,
    /// The second tone.
    pub accent: Hsl,
    /// A third tone, on quartered flags and some crosses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Hsl>,
}

/// A nation's leanings, each from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Personality {
    /// Readiness to attack.
    pub aggression: f64,
    /// Hunger for land.
    pub expansionism: f64,
    /// Readiness to make treaties.
    pub diplomacy: f64,
    /// Interest in trade.
    pub mercantilism: f64,
    /// Investment in arms.
    pub militarism: f64,
}

/// A nation's strengths, in the game's units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NationStats {
    /// People.
    pub population: f64,
    /// Armed force.
    pub military: f64,
    /// Wealth.
    pub economy: f64,
    /// Standing abroad.
    pub diplomacy: f64,
}
