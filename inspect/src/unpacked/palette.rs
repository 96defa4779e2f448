//! The colours of the id layers, as palette files that paint programs load.

use sov_savefmt::{Biome, Layer, Resource, UNCLAIMED};

use crate::render::layer_palette;

/// Whether a layer's values are names, and not amounts.
pub(super) fn holds_ids(layer: Layer) -> bool {
    !layer.is_float() && layer != Layer::ResourceDensity
}

pub(super) fn file_name(layer: Layer) -> String {
    format!("palettes/{layer}.gpl")
}

/// Each palette's file name and text, in the format of GIMP, which Krita and Aseprite read too.
pub(super) fn files() -> impl Iterator<Item = (String, String)> {
    Layer::ALL.into_iter().filter(|&layer| holds_ids(layer)).map(|layer| {
        let colors = (0..=layer.max_value()).zip(layer_palette(layer));
        let lines: String = colors
            .map(|(id, [r, g, b])| format!("{r:3} {g:3} {b:3}\t{}\n", name(layer, id)))
            .collect();
        (file_name(layer), format!("GIMP Palette\nName: sov {layer}\n#\n{lines}"))
    })
}

fn name(layer: Layer, id: u8) -> String {
    match (layer, id) {
        (Layer::BiomeIds, _) => Biome::ALL[usize::from(id)].to_string(),
        (Layer::ResourceType, _) => Resource::ALL[usize::from(id)].to_string(),
        (Layer::RiverMask, 0) => "no river".into(),
        (Layer::RiverMask, _) => "river".into(),
        (_, UNCLAIMED) => "unclaimed".into(),
        _ => format!("nation {id}"),
    }
}
