//! Tiles that hold what no tile may.

use std::ops::Range;

use sov_savefmt::{Code, Finding, Float, Header, Layer, Layers, TileSet, TilesByLayer, UNCLAIMED};

use super::places::Places;
use crate::support::tile_scan::MarkedTiles;
use crate::support::wording::{counted, tile_value};

/// The values that a layer may hold.
#[derive(Clone, Copy)]
enum Allowed {
    Anything,
    Unit,
    UpTo(u8),
    /// The numbers of this many nations, or none's.
    Owners(u8),
}

impl Allowed {
    fn of(layer: Layer, header: Option<&Header>) -> Self {
        match layer {
            Layer::Ownership => header
                .and_then(Header::nation_count)
                .and_then(|count| count.try_into().ok())
                .map_or(Self::Anything, Self::Owners),
            _ if layer.is_float() => Self::Unit,
            _ if layer.max_value() == u8::MAX => Self::Anything,
            _ => Self::UpTo(layer.max_value()),
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Anything => "anything".into(),
            Self::Unit => "a number from 0 to 1".into(),
            Self::UpTo(1) => "0 or 1".into(),
            Self::UpTo(most) => format!("an id from 0 to {most}"),
            Self::Owners(count) => {
                format!("{UNCLAIMED} or an owner among the header's {}", counted(count, "nation"))
            }
        }
    }

    fn breaches(
        self,
        layers: &Layers,
        layer: Layer,
        within: &[Range<usize>],
    ) -> Option<MarkedTiles> {
        let (size, bytes) = (layers.size(), layers.bytes(layer));
        match (self, layers.floats(layer)) {
            (Self::Anything, _) => None,
            (_, Some(floats)) => {
                MarkedTiles::of(size, within, |tiles| floats[tiles].iter().map(is_outside_unit))
            }
            _ => {
                let is_unknown = self.unknown_id();
                MarkedTiles::of(size, within, |tiles| bytes[tiles].iter().map(is_unknown))
            }
        }
    }

    /// One comparison serves both kinds of id, since [`UNCLAIMED`] plus one wraps to 0.
    fn unknown_id(self) -> impl Fn(&u8) -> bool + Copy {
        let (shift, most) = match self {
            Self::UpTo(most) => (0, most),
            Self::Owners(count) => (1, count),
            Self::Anything | Self::Unit => (0, u8::MAX),
        };
        move |id| id.wrapping_add(shift) > most
    }
}

#[inline]
fn is_outside_unit(value: &Float) -> bool {
    !(0.0..=1.0).contains(&f32::from_le_bytes(*value))
}

/// A layer's tiles that are NaN, out of range or an unknown id. With a `header` that
/// lists nations, an owner who is not among them is an unknown id.
pub fn bad_tiles(layers: &Layers, layer: Layer, header: Option<&Header>) -> TileSet {
    let allowed = Allowed::of(layer, header);
    let whole = TileSet::all(layers.size());
    let span = allowed.breaches(layers, layer, &whole).map_or(0..0, |spread| spread.span);
    let is_bad = |&tile: &usize| match layers.floats(layer) {
        Some(floats) => is_outside_unit(&floats[tile]),
        None => allowed.unknown_id()(&layers.bytes(layer)[tile]),
    };
    span.filter(is_bad).map(|tile| tile..tile + 1).collect()
}

/// One finding for each layer that has bad tiles outside `lost`.
pub(super) fn check(
    layers: &Layers,
    header: Option<&Header>,
    lost: &TilesByLayer,
    places: Places,
) -> Vec<Finding> {
    let check = |layer| {
        let allowed = Allowed::of(layer, header);
        let spread = allowed.breaches(layers, layer, &lost[layer].complement(layers.size()))?;
        let at = layers.size().point_at(spread.span.start);
        let others = match spread.count - 1 {
            0 => String::new(),
            others => format!(", and {}", counted(others, "more bad tile")),
        };
        let (expected, found) = (allowed.describe(), tile_value(layers, layer, at));
        let message = format!("expected {expected}, found {found} at tile {at}{others}");
        Some(places.at_tiles(Finding::new(Code::BadValue, message), layer, &spread))
    };
    Layer::ALL.into_iter().filter_map(check).collect()
}
