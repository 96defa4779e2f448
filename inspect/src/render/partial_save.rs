//! Decoding only the layers that a picture reads.

use sov_savefmt::{FormatVersion, Layer, Layers, Reading, Save, parallel};

/// A sound, self-contained version 2 save with only the `wanted` layers; **the others hold zeros**.
/// For any other file this gives `None`: load the whole file instead, which reports any damage.
pub fn partial_save(reading: &Reading, wanted: &[Layer]) -> Option<Save<'static>> {
    let summary = reading.summary()?;
    if summary.format_version == FormatVersion::V1 || summary.base.is_some() {
        return None;
    }
    reading.check().ok()?;
    let header = reading.header(None).ok()?;
    let mut layers = Layers::zeroed(header.size()).ok()?;
    let wanted = Layer::ALL.into_iter().filter(|layer| wanted.contains(layer));
    let decoded = parallel::map(wanted, |layer| {
        let bytes = reading.rows(layer, 0..header.size().height, None).ok()?;
        (reading.proves_layer(layer, &bytes)?).then(|| (layer, bytes.into_owned()))
    });
    for decoded in decoded {
        let (layer, bytes) = decoded?;
        layers.replace(layer, bytes).ok()?;
    }
    Some(Save::new(header, layers))
}
