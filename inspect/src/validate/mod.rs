//! Whether a save can be trusted: its structure, every value, and agreement between its parts.

mod header;
mod places;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;

use sov_savefmt::{Finding, Save};

pub use self::header::bad_points;
use self::places::Places;
pub use self::tiles::bad_tiles;

/// The `bad-value` findings of a loaded save: at most one for each layer and header field. They
/// are placed by layer and tiles, since a save in memory has no byte offsets.
pub fn bad_values(save: &Save) -> Vec<Finding> {
    let places = Places::default();
    let fields = header::check(&save.header).into_iter().map(|finding| places.in_header(finding));
    fields.chain(tiles::check(&save.layers, Some(&save.header), &[], places)).collect()
}
