//! All that can be had from a damaged file.

use sov_savefmt::{Reading, Result, Salvage, Save};

use super::Diagnosis;

impl Diagnosis {
    /// The bytes to read in place of `file`, which is what was diagnosed.
    pub fn bytes<'a>(&'a self, file: &'a [u8]) -> &'a [u8] {
        self.restored.as_deref().unwrap_or(file)
    }

    /// All that survives, with the holes among its lost tiles. `reading` reads [`Self::bytes`].
    pub fn salvage<'a>(&self, reading: &Reading<'a>, base: Option<&Save>) -> Result<Salvage<'a>> {
        let mut salvage = reading.salvage(base)?;
        salvage.lost.extend(self.holes.iter().cloned());
        Ok(salvage)
    }
}
