//! The values that each layer may hold.

use std::ops::Range;

use fearless_simd::Level;
use sov_savefmt::{Code, Finding, Header, Layer, Layers, TileSet, UNCLAIMED};

use crate::support::tile_scan::push_marked;
use crate::support::wording::{counted, tile_value};

/// The values that a layer may hold.
#[derive(Clone, Copy)]
pub(super) enum Allowed {
    Anything,
    Unit,
    UpTo(u8),
    /// The numbers of this many nations, or none's.
    Owners(u8),
}

impl Allowed {
    pub fn of(layer: Layer, header: Option<&Header>) -> Self {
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

    /// Adds those of `tiles` that hold something else to `out`.
    pub fn find(
        self,
        simd: Level,
        layers: &Layers,
        layer: Layer,
        tiles: Range<usize>,
        out: &mut Vec<Range<usize>>,
    ) {
        let (bytes, first) = (layers.bytes(layer), tiles.start);
        // One comparison serves both kinds of id, since `UNCLAIMED` plus one wraps to 0.
        let (shift, most) = match self {
            Self::Anything => return,
            Self::UpTo(most) => (0, most),
            Self::Owners(count) => (1, count),
            Self::Unit => {
                let floats = bytes.as_chunks().0[tiles].iter().map(|it| f32::from_le_bytes(*it));
                return push_marked(simd, first, floats.map(|it| !(0.0..=1.0).contains(&it)), out);
            }
        };
        push_marked(simd, first, bytes[tiles].iter().map(|id| id.wrapping_add(shift) > most), out);
    }

    /// The finding for a layer's `bad` tiles, if it has any.
    pub fn finding(self, layers: &Layers, layer: Layer, bad: &TileSet) -> Option<Finding> {
        let at = layers.size().point_at(bad.first()?.start);
        let others = match bad.count() - 1 {
            0 => String::new(),
            others => format!(", and {}", counted(others, "more bad tile")),
        };
        let (expected, found) = (self.describe(), tile_value(layers, layer, at));
        let message = format!("expected {expected}, found {found} at tile {at}{others}");
        Some(Finding::new(Code::BadValue, message))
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
}
