//! Writing finished layers to a version 1 file while later ones are made.

use std::io::Write;

use bytemuck::cast_slice;
use sov_savefmt::{Header, Meta, Result, StrategicPoint, parallel};

use crate::stages::Terrain;

/// Writes the header, and then the layers in payload order. The default one writes nothing.
#[derive(Default)]
pub(crate) struct LayerWriter<'a>(pub(crate) Option<(&'a Meta, &'a mut dyn Write)>);

impl LayerWriter<'_> {
    /// Writes the header and the elevation while `work` runs.
    pub(crate) fn start_while<R: Send>(
        &mut self,
        terrain: &Terrain,
        points: &[StrategicPoint],
        work: impl FnOnce() -> Result<R> + Send,
    ) -> Result<R> {
        let Some((meta, out)) = &mut self.0 else { return work() };
        let start = || -> Result<()> {
            Header::new(meta, terrain.size(), terrain.sea, points)?.write_v1_start(out)?;
            Ok(out.write_all(cast_slice(terrain.elevation.tiles()))?)
        };
        let (written, made) = parallel::beside(start, work);
        written.and(made)
    }

    pub(crate) fn write(&mut self, layers: &[&[u8]]) -> Result<()> {
        let Some((_, out)) = &mut self.0 else { return Ok(()) };
        Ok(layers.iter().try_for_each(|bytes| out.write_all(bytes))?)
    }

    /// Writes `layers` while `work` runs.
    pub(crate) fn write_while<R: Send>(
        &mut self,
        layers: &[&[u8]],
        work: impl FnOnce() -> Result<R> + Send,
    ) -> Result<R> {
        if self.0.is_none() {
            return work();
        }
        let (written, made) = parallel::beside(|| self.write(layers), work);
        written.and(made)
    }
}
