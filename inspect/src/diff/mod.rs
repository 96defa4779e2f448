//! What differs between two saves, by content: how they are stored and spelt is no difference.

mod fields;
mod picture;
mod points;
mod territory;
#[cfg(test)]
mod tests;
mod tiles;

use serde::Serialize;
use sov_savefmt::{Layer, Save, keys, parallel};

pub use self::fields::{Change, FieldChange, NationChange};
pub use self::points::PointChange;
pub use self::territory::Transfer;
pub(crate) use self::tiles::changed_tiles;
pub use self::tiles::{LargestChange, LayerChange};

/// What counts as a difference. By default every bit does.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Tiles of the float layers that are no further apart than this are equal.
    pub tolerance: Option<f64>,
    /// Header keys and layers to pass over, by name.
    pub ignore: Vec<String>,
}

impl Options {
    fn heeds(&self, name: &str) -> bool {
        !self.ignore.iter().any(|ignored| ignored == name)
    }
}

/// The differences between two saves. Maps of two sizes are compared where both have tiles.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SaveDiff {
    /// The header's values, but for the points and nations.
    pub header: Vec<FieldChange>,
    /// The layers that differ, in payload order.
    pub layers: Vec<LayerChange>,
    /// Who took how much from whom, the most first.
    pub territory: Vec<Transfer>,
    /// The strategic points, by row and column.
    pub points: Vec<PointChange>,
    /// The nations, by number.
    pub nations: Vec<NationChange>,
}

impl SaveDiff {
    /// What changed from `before` to `after`.
    pub fn between(before: &Save, after: &Save, options: &Options) -> Self {
        let (headers, layers) = ([&before.header, &after.header], [&before.layers, &after.layers]);
        let in_header = || {
            let points = options.heeds(keys::POINTS).then(|| points::changes(headers)).flatten();
            let nations = options.heeds(keys::NATIONS).then(|| fields::nations(headers)).flatten();
            // A list too malformed to be matched up is compared as any other value is.
            let is_field = |key: &str| match key {
                keys::LAYERS | keys::FORMAT_VERSION => false,
                keys::POINTS if points.is_some() => false,
                keys::NATIONS if nations.is_some() => false,
                _ => options.heeds(key),
            };
            let header = fields::members(headers.map(|header| header.document()), is_field);
            (header, points.unwrap_or_default(), nations.unwrap_or_default())
        };
        let in_layers = || {
            let heeded = Layer::ALL.into_iter().filter(|layer| options.heeds(layer.key()));
            let changes = heeded.filter_map(|it| LayerChange::of(layers, it, options.tolerance));
            let changes: Vec<LayerChange> = changes.collect();
            let owners = changes.iter().find(|change| change.layer == Layer::Ownership);
            let territory = owners.map(|owners| territory::transfers([before, after], owners.area));
            (changes, territory.unwrap_or_default())
        };
        let ((header, points, nations), (layers, territory)) = parallel::join(in_header, in_layers);
        Self { header, layers, territory, points, nations }
    }

    /// Whether the saves are equal.
    pub fn is_empty(&self) -> bool {
        self.header.is_empty()
            && self.layers.is_empty()
            && self.points.is_empty()
            && self.nations.is_empty()
    }
}
