//! What differs between two saves, by content: how they are stored and spelt is no difference.

mod fields;
mod in_words;
mod items;
#[cfg(feature = "drawing")]
mod picture;
mod points;
mod territory;
#[cfg(test)]
mod tests;
mod tiles;

use serde::Serialize;
use sov_savefmt::items::{ItemList, Lands};
use sov_savefmt::state::State;
use sov_savefmt::{Finding, Header, Layer, Part, Save, keys, parallel};

pub use self::fields::{Change, FieldChange, NationChange};
pub(crate) use self::fields::{capital_tile, key_identity, same_value};
pub use self::in_words::{Section, state_change_in_words};
pub use self::items::{BackgroundChange, ItemDiff, ItemSide, StateDiff};
#[cfg(feature = "drawing")]
pub(crate) use self::picture::{change_map, paint_ground, ring};
pub use self::points::PointChange;
pub use self::territory::Transfer;
pub(crate) use self::tiles::changed_tiles;
pub use self::tiles::{LargestChange, LayerChange};

/// What counts as a difference. By default every bit does.
#[derive(Clone, Debug, Default)]
pub struct Options<'o> {
    /// Tiles of the float layers that are no further apart than this are equal.
    pub tolerance: Option<f64>,
    /// Header keys and layers to pass over, by name.
    pub ignore: Vec<String>,
    /// The lands that the moved lists are laid over before they are compared.
    pub lands: Option<&'o Lands>,
}

impl Options<'_> {
    /// The names to ignore that have no effect, since they are no layer and no key of these saves.
    pub fn unknown_names(&self, saves: [&Save; 2]) -> impl Iterator<Item = &String> {
        self.ignore.iter().filter(move |name| {
            Layer::from_key(name).is_none()
                && !keys::OPTIONAL.contains(&name.as_str())
                && saves.iter().all(|save| save.header.raw(name).is_none())
        })
    }

    fn heeds(&self, name: &str) -> bool {
        !self.ignore.iter().any(|ignored| ignored == name)
    }
}

/// The differences between two saves. Maps of two sizes are compared where both have tiles.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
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
    /// The moved lists. If one cannot be read, they are compared as text, in `header`.
    pub items: Option<ItemDiff<'static>>,
    /// The flags and tags. If a state cannot be read, they are compared as text, in `header`.
    pub state: Option<StateDiff>,
    /// What is odd about the moved list and the state of each save.
    #[serde(skip)]
    pub warnings: [Vec<Finding>; 2],
}

impl SaveDiff {
    /// What changed from `before` to `after`.
    pub fn between(before: &Save, after: &Save, options: &Options) -> Self {
        let (headers, layers) = ([&before.header, &after.header], [&before.layers, &after.layers]);
        let mut warnings = [Vec::new(), Vec::new()];
        let items = read_parts(headers, Part::Items, options, &mut warnings, |text| {
            let list = ItemList::parse(text)?.into_owned();
            let warnings = list.warnings();
            Ok((Box::new(list), warnings))
        });
        let items = items.map(|lists| ItemDiff::between(lists.map(ItemSide::Moved), options.lands));
        let state =
            read_parts(headers, Part::State, options, &mut warnings, State::parse_with_warnings)
                .map(|[before, after]| StateDiff::between(&before, &after));
        let in_header = || {
            let points = options.heeds(keys::POINTS).then(|| points::changes(headers)).flatten();
            let nations = options.heeds(keys::NATIONS).then(|| fields::nations(headers)).flatten();
            // A list too malformed to be matched up is compared as any other value is.
            let is_field = |key: &str| match key {
                keys::LAYERS | keys::FORMAT_VERSION => false,
                keys::POINTS if points.is_some() => false,
                keys::NATIONS if nations.is_some() => false,
                keys::ITEMS if items.is_some() => false,
                keys::STATE if state.is_some() => false,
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
        Self { header, layers, territory, points, nations, items, state, warnings }
    }

    /// Whether the saves are equal.
    pub fn is_empty(&self) -> bool {
        self.header.is_empty()
            && self.layers.is_empty()
            && self.points.is_empty()
            && self.nations.is_empty()
            && self.items.as_ref().is_none_or(|items| items.changes().is_empty())
            && self.state.as_ref().is_none_or(|state| state.changes.is_empty())
    }
}

/// A part of both saves, if both can be read. One that is ignored counts as empty.
fn read_parts<T: Default>(
    headers: [&Header; 2],
    part: Part,
    options: &Options,
    warnings: &mut [Vec<Finding>; 2],
    parse: impl Fn(&str) -> Result<(T, Vec<Finding>), Finding>,
) -> Option<[T; 2]> {
    if !options.heeds(part.key()) {
        return Some(Default::default());
    }
    let [before, after] = [0, 1].map(|side| {
        let (read, findings) = match headers[side].part_text(part).and_then(|text| parse(&text)) {
            Ok((read, findings)) => (Some(read), findings),
            Err(finding) => (None, vec![finding]),
        };
        warnings[side].extend(findings.into_iter().map(|finding| finding.inside(part)));
        read
    });
    Some([before?, after?])
}
