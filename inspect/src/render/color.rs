//! Colours that several views share, and the palettes of the byte layers.

use sov_savefmt::{Biome, Layer, Resource, Rgb, UNCLAIMED};

pub(super) const BLACK: Rgb = [0, 0, 0];
pub(super) const WHITE: Rgb = [255, 255, 255];
/// Letters and outlines on a page, and the pale edge that sets them off from the map.
pub(super) const INK: Rgb = [38, 32, 34];
pub(super) const HALO: Rgb = [252, 249, 240];
/// For a value that no save should hold. No other colour of a view is near it.
pub(super) const INVALID: Rgb = [255, 0, 255];
/// Behind legends and thumbnails. They are greys, so they add no colours to a grey picture.
#[cfg(feature = "drawing")]
pub(super) const PANEL: Rgb = [28, 28, 28];
#[cfg(feature = "drawing")]
pub(super) const PANEL_TEXT: Rgb = [232, 232, 232];
/// Rivers at the coast and at the summits.
pub(crate) const RIVER: [Rgb; 2] = [[28, 80, 180], [52, 118, 210]];

/// The colour that lies `share` of the way from one to the other.
pub(crate) fn blend(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|channel| {
        let (from, to) = (f32::from(from[channel]), f32::from(to[channel]));
        (from + (to - from) * share + 0.5) as u8
    })
}

/// A resource's colour where it must be told from the others. The game's are too much alike.
pub(super) fn resource_color(resource: Resource) -> Rgb {
    match resource {
        Resource::None => BLACK,
        Resource::Timber => [64, 134, 92],
        Resource::Stone => [140, 140, 150],
        Resource::Iron => [186, 48, 40],
        Resource::Gold => [255, 200, 0],
        Resource::Fertile => [184, 212, 112],
        Resource::Fish => [24, 96, 196],
        Resource::Fur => [150, 112, 168],
    }
}

/// A different colour for each of the 256 values of a byte layer, so that a painted picture can be
/// read back. Invalid ids are shades of magenta. Quantities, the float layers included, are greys.
pub fn layer_palette(layer: Layer) -> [Rgb; 256] {
    std::array::from_fn(|value| {
        let value = value as u8;
        let valid = match layer {
            Layer::BiomeIds => Biome::from_id(value).map(Biome::color),
            Layer::ResourceType => Resource::from_id(value).map(Resource::color),
            Layer::RiverMask => [BLACK, WHITE].get(usize::from(value)).copied(),
            Layer::Ownership => Some(owner_color(value)),
            _ => Some([value; 3]),
        };
        valid.unwrap_or([255, value % 128, 255 - value / 128 * 40])
    })
}

/// Strides through a 7×7×6 colour cube, so that neighbouring numbers look unlike each other.
pub(super) fn owner_color(owner: u8) -> Rgb {
    if owner == UNCLAIMED {
        return BLACK;
    }
    let cell = (usize::from(owner) * 115 + 55) % (7 * 7 * 6);
    [45 + cell % 7 * 35, 45 + cell / 7 % 7 * 35, 45 + cell / 49 * 40].map(|channel| channel as u8)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_byte_of_every_layer_has_its_own_colour() {
        for layer in Layer::ALL {
            assert_eq!(HashSet::from(layer_palette(layer)).len(), 256, "{layer}");
        }
    }
}
