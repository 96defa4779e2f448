//! Figures that follow from the settings: each noise's octaves, and how the sea is lowered.

use super::{BiomeNoise, Elevation, Humidity, Map, Rivers, Temperature};
use crate::simplex::Octaves;

macro_rules! plain_noises {
    ($($group:ty),+) => {$(
        impl $group {
            pub(crate) fn noise(&self) -> Octaves {
                let Self { scale, octaves: count, persistence, lacunarity, .. } = *self;
                Octaves { scale, count, persistence, lacunarity }
            }
        }
    )+};
}

plain_noises!(Elevation, Temperature, Humidity, BiomeNoise);

impl Elevation {
    pub(crate) fn continent_noise(&self) -> Octaves {
        Octaves { scale: self.continent_scale, count: 2, persistence: 0.6, lacunarity: 2.0 }
    }

    pub(crate) fn ocean_noise(&self) -> Octaves {
        Octaves { scale: self.ocean_scale, ..self.continent_noise() }
    }
}

impl Rivers {
    pub(crate) fn primary_noise(&self) -> Octaves {
        Octaves {
            scale: self.primary_scale,
            count: self.noise_octaves,
            persistence: self.noise_persistence,
            lacunarity: self.noise_lacunarity,
        }
    }

    pub(crate) fn secondary_noise(&self) -> Octaves {
        Octaves { scale: self.secondary_scale, ..self.primary_noise() }
    }
}

/// To lower the sea, the game ranks only every fourth tile.
pub(crate) const SAMPLE_STEP: usize = 4;

impl Map {
    /// With fewer land tiles than this, the sea is lowered.
    pub(crate) fn min_land_tiles(&self) -> usize {
        ((self.width * self.height) as f64 * self.min_land_ratio) as usize
    }

    pub(crate) fn sea_samples(&self) -> usize {
        (self.width * self.height).div_ceil(SAMPLE_STEP)
    }

    /// The rank of the sample that a lowered sea lies just under.
    pub(crate) fn sea_rank(&self) -> usize {
        (self.sea_samples() as f64 * (1.0 - self.min_land_ratio)) as usize
    }

    pub(crate) fn lowered_sea(&self, ranked: f64) -> f64 {
        self.sea_level.min(ranked - 0.001).max(0.05)
    }
}
