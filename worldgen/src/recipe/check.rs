//! Refusing recipes whose results are undefined.

use sov_savefmt::{Code, Finding, limits};

use super::merge::mismatch;
use super::{Generator, Recipe};
use crate::simplex::{Octaves, SKEW};

/// The game's noise wraps its lattice coordinates to 32 bits.
const LATTICE_LIMIT: f64 = (1_u64 << 31) as f64;

impl Recipe {
    /// Checks each setting's range, and the limits on settings taken together.
    pub fn check(&self) -> Result<(), Finding> {
        for group in self.clone().groups() {
            for setting in group.settings {
                let value = setting.slot.get();
                if !setting.allowed.admits(&value) {
                    let path = format!("`{}.{}`", group.key, setting.key);
                    return Err(mismatch(&path, setting.allowed, &value));
                }
            }
        }
        limits::checked_size(self.map.width as u64, self.map.height as u64)?;
        self.check_lattice("biomeNoise.scale", self.biome_noise.noise(), 0.0)?;
        self.check_lattice("resources.oreScale", Octaves::single(self.resources.ore_scale), 0.0)?;
        if self.generator == Generator::Classic { self.check_classic() } else { Ok(()) }
    }

    fn check_classic(&self) -> Result<(), Finding> {
        if self.map.min_land_ratio > 0.0 && self.map.sea_rank() >= self.map.sea_samples() {
            let expected = "0, or a number from 1e-15 to 1";
            return Err(mismatch("`map.minLandRatio`", expected, &self.map.min_land_ratio.into()));
        }
        let warp = self.rivers.warp_strength.abs();
        [
            ("elevation.scale", self.elevation.noise(), 0.0),
            ("elevation.continentScale", self.elevation.continent_noise(), 0.0),
            ("elevation.oceanScale", self.elevation.ocean_noise(), 0.0),
            ("temperature.scale", self.temperature.noise(), 0.0),
            ("humidity.scale", self.humidity.noise(), 0.0),
            ("rivers.primaryScale", self.rivers.primary_noise(), warp),
            ("rivers.secondaryScale", self.rivers.secondary_noise(), warp),
        ]
        .into_iter()
        .try_for_each(|(path, octaves, warp)| self.check_lattice(path, octaves, warp))
    }

    fn check_lattice(&self, path: &str, octaves: Octaves, warp: f64) -> Result<(), Finding> {
        let [x, y] = [self.map.width, self.map.height].map(|side| (side - 1) as f64 + warp);
        let reach = (x.max(y) + (x + y) * SKEW).max(1.0);
        let highest = octaves.each().map(|octave| octave.frequency.abs()).fold(0.0, f64::max);
        if highest * reach < LATTICE_LIMIT {
            return Ok(());
        }
        let message = format!(
            "the finest octave of `{path}` has the frequency {highest:.3e}, but on this map it must \
             be below {:.3e} to keep the noise's coordinates under 2^31; \
             lower the scale, the octaves, the lacunarity or the warp",
            LATTICE_LIMIT / reach
        );
        Err(Finding::new(Code::BadValue, message))
    }
}
