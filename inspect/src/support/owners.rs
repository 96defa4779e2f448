//! What the `ownership` layer tells of a save that lists no nations.

use sov_savefmt::{Layer, Layers};

/// One more than the highest number of a nation that holds any tile.
pub(crate) fn owner_count(layers: &Layers) -> usize {
    // Unclaimed land has the highest value, which wraps round to 0.
    layers.bytes(Layer::Ownership).iter().map(|owner| owner.wrapping_add(1)).fold(0, u8::max).into()
}
