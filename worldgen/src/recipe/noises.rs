//! The octaves that a recipe asks of each noise.

use super::{BiomeNoise, Elevation, Humidity, Rivers, Temperature};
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
