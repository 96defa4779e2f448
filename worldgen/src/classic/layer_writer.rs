//! Writing finished layers to a version 1 file while later ones are made.

use std::io::Write;

use sov_savefmt::{Header, Meta, Result, Size, StrategicPoint, parallel};

/// Writes the header, and then the layers in payload order. The default one writes nothing.
#[derive(Default)]
pub(crate) struct LayerWriter<'a>(pub(crate) Option<(&'a Meta, &'a mut dyn Write)>);

impl LayerWriter<'_> {
    pub(crate) fn write_header(
        &mut self,
        size: Size,
        sea: f64,
        points: &[StrategicPoint],
    ) -> Result<()> {
        match &mut self.0 {
            Some((meta, out)) => Header::new(meta, size, sea, points)?.write_v1_start(out),
            None => Ok(()),
        }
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
