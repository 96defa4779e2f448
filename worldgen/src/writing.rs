//! Handing over finished layers while later ones are made.

use sov_savefmt::{Layer, Result, StrategicPoint, parallel};

/// Receives a world as it is made: what its header needs, then the layers in payload order.
pub(crate) trait LayerSink: Send {
    fn begin(&mut self, sea_level: f64, points: &[StrategicPoint]) -> Result<()>;
    fn take(&mut self, layer: Layer, bytes: &[u8]) -> Result<()>;
}

impl dyn LayerSink + '_ {
    /// Takes `layers` side by side with `work`.
    pub(crate) fn take_while<R: Send>(
        &mut self,
        layers: &[(Layer, &[u8])],
        work: impl FnOnce() -> Result<R> + Send,
    ) -> Result<R> {
        let take_all = || layers.iter().try_for_each(|&(layer, bytes)| self.take(layer, bytes));
        let (taken, made) = parallel::join(take_all, work);
        taken.and(made)
    }
}

/// For a world that is wanted only in memory.
pub(crate) struct Discard;

impl LayerSink for Discard {
    fn begin(&mut self, _: f64, _: &[StrategicPoint]) -> Result<()> {
        Ok(())
    }

    fn take(&mut self, _: Layer, _: &[u8]) -> Result<()> {
        Ok(())
    }
}
