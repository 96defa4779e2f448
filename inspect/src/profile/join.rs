//! Making an autosave stand alone. The npm package stores it as a delta on another record.

use sov_savefmt::{Contents, Layer, Reading, Result, Salvage, Save, TileRun, TilesByLayer, memory};

use crate::damage::record_holes;
use crate::repair::{Options, repair};

/// A save that deltas depend on.
pub struct Base {
    save: Save<'static>,
    /// The tiles that damage took from it. They hold what a repair made of them.
    lost: TilesByLayer,
}

impl Base {
    /// A damaged base is repaired from its seed. Each delta's digests then show how far that is right.
    pub fn read(file: &[u8]) -> Result<Self> {
        let reading = Reading::new(file);
        if reading.check().is_ok() {
            return Ok(Self {
                save: reading.load(None)?.into_owned()?,
                lost: TilesByLayer::default(),
            });
        }
        let (lost, damaged) = (reading.salvage(None)?.lost, Contents::new(memory::copied(file)?)?);
        let repaired = repair(&damaged, &Options::default())?;
        let mended = memory::collect(|out| repaired.write(out))?;
        Ok(Self { save: Save::decode(&mended)?.into_owned()?, lost })
    }

    /// The save that `delta` stands for. If tiles of it are lost, they are zeros that its header
    /// records, and the flag is false.
    pub fn join(&self, delta: &[u8]) -> Result<(Save<'static>, bool)> {
        let reading = Reading::new(delta);
        let Salvage { header, mut layers, trailing, mut lost } =
            reading.salvage(Some(&self.save))?;
        let mut header = header.map_or_else(|| reading.header(Some(&self.save)), Ok)?;
        let is_sound = reading.check().is_ok();
        for layer in Layer::ALL {
            // A wrong digest condemns a whole layer, but the base shows which of its rows are to blame.
            lost[layer] = match is_sound {
                _ if lost[layer].is_empty() => continue,
                true if !self.lost[layer].is_empty() => self.lost[layer].clone(),
                _ => lost[layer].union(&self.lost[layer]),
            };
        }
        for run @ TileRun { layer, .. } in lost.runs() {
            layers.bytes_mut(layer)?[run.bytes()].fill(0);
        }
        let is_whole = lost.is_empty();
        record_holes(&mut header, lost)?;
        Ok((Save { header, layers, trailing }.into_owned()?, is_whole))
    }
}
