//! Values that are valid alone and contradict each other. No generator makes any.

use std::collections::HashSet;
use std::ops::Range;

use fearless_simd::{Level, dispatch};
use sov_savefmt::{
    Biome, Code, Finding, Float, Header, Layer, Layers, Size, TileSet, UNCLAIMED, keys,
};

use crate::support::tile_scan::push_marked;
use crate::support::wording::counted;

/// A way in which two layers disagree about a tile.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Conflict {
    LandBiomeOnWater,
    WaterBiomeOnLand,
    ResourceOnWater,
    DensityWithoutResource,
    ResourceWithoutDensity,
    OwnerOnWater,
}

/// The highest elevation that is water. It is NaN, which compares with nothing, if that is unknown.
pub(crate) fn highest_water(header: Option<&Header>) -> f32 {
    let sea = header.and_then(|it| it.sea_level().ok()).filter(|sea| (0.0..=1.0).contains(sea));
    let nearest = sea.map_or(f32::NAN, |sea| sea as f32);
    if Some(f64::from(nearest)) > sea { nearest.next_down() } else { nearest }
}

/// What [`ground`] says of a tile: below sea level, not above it, or above it. NaN is none of them.
const BELOW_SEA: u8 = 3;
const WATER: u8 = 1;
const LAND: u8 = 4;

/// Sorts tiles by their elevation, so that every rule can then work on bytes.
pub(super) fn ground(simd: Level, elevation: &[Float], sea: f32, out: &mut [u8]) {
    dispatch!(simd, _ => {
        for (out, height) in out.iter_mut().zip(elevation) {
            let at = f32::from_le_bytes(*height);
            *out = if at < sea { BELOW_SEA } else if at > sea { LAND } else { u8::from(at == sea) };
        }
    })
}

impl Conflict {
    pub const ALL: [Self; 6] = [
        Self::LandBiomeOnWater,
        Self::WaterBiomeOnLand,
        Self::ResourceOnWater,
        Self::DensityWithoutResource,
        Self::ResourceWithoutDensity,
        Self::OwnerOnWater,
    ];

    /// The layer that it is reported in, and the one that contradicts it.
    pub fn layers(self) -> [Layer; 2] {
        match self {
            Self::LandBiomeOnWater | Self::WaterBiomeOnLand => [Layer::BiomeIds, Layer::Elevation],
            Self::ResourceOnWater => [Layer::ResourceType, Layer::Elevation],
            Self::DensityWithoutResource => [Layer::ResourceType, Layer::ResourceDensity],
            Self::ResourceWithoutDensity => [Layer::ResourceDensity, Layer::ResourceType],
            Self::OwnerOnWater => [Layer::Ownership, Layer::Elevation],
        }
    }

    /// Adds those of `tiles` that have this conflict to `out`, given their [`ground`].
    pub(super) fn find(
        self,
        simd: Level,
        layers: &Layers,
        ground: &[u8],
        tiles: Range<usize>,
        out: &mut Vec<Range<usize>>,
    ) {
        const OCEAN: u8 = Biome::Ocean as u8;
        let (first, [layer, other]) = (tiles.start, self.layers());
        let ids = layers.bytes(layer)[tiles.clone()].iter().copied();
        let on_ground = ids.clone().zip(ground.iter().copied());
        match self {
            // The game gives the shore's biome to water that is exactly at sea level.
            Self::LandBiomeOnWater => push_marked(
                simd,
                first,
                on_ground.map(|(id, at)| (id > OCEAN) & (at == BELOW_SEA)),
                out,
            ),
            Self::WaterBiomeOnLand => push_marked(
                simd,
                first,
                on_ground.map(|(id, at)| (id <= OCEAN) & (at == LAND)),
                out,
            ),
            Self::ResourceOnWater | Self::OwnerOnWater => {
                let none = if self == Self::OwnerOnWater { UNCLAIMED } else { 0 };
                push_marked(
                    simd,
                    first,
                    on_ground.map(|(id, at)| (id != none) & (at & WATER != 0)),
                    out,
                )
            }
            Self::DensityWithoutResource | Self::ResourceWithoutDensity => {
                let pairs = ids.zip(&layers.bytes(other)[tiles]);
                push_marked(simd, first, pairs.map(|(id, &other)| (id == 0) & (other != 0)), out)
            }
        }
    }

    pub(super) fn finding(self, tiles: &TileSet, size: Size) -> Finding {
        let what = match self {
            Self::LandBiomeOnWater => "a land biome on water",
            Self::WaterBiomeOnLand => "a water biome on land",
            Self::ResourceOnWater => "a resource on water",
            Self::DensityWithoutResource => "a density with no resource",
            Self::ResourceWithoutDensity => "a resource of density 0",
            Self::OwnerOnWater => "an owner on water",
        };
        let (count, first) = (counted(tiles.count(), "tile"), size.point_at(tiles[0].start));
        Finding::warning(Code::LayersDisagree, format!("{what}: {count}, the first at {first}"))
    }
}

/// Capitals at sea, and capitals that nations share. Their bytes count in the header's text.
pub(super) fn capitals(header: &Header, layers: &Layers, lost: &TileSet) -> Vec<Finding> {
    let nations = header.nations().ok().flatten().unwrap_or_default();
    let (sea, mut seen) = (highest_water(Some(header)), HashSet::new());
    let (mut at_sea, mut shared) = (Vec::new(), Vec::new());
    for (number, tile) in nations.iter().map(|nation| nation.capital).enumerate() {
        let Some(&height) = layers.elevation().get(tile) else { continue };
        if !lost.has(tile) && f32::from_le_bytes(height) <= sea {
            at_sea.push((number, tile));
        }
        if !seen.insert(tile) {
            shared.push((number, tile));
        }
    }
    let finding = |(what, capitals): (&str, Vec<(usize, usize)>)| {
        let &(number, tile) = capitals.first()?;
        let (count, at) = (counted(capitals.len(), "nation"), layers.size().point_at(tile));
        let message = format!("a capital {what}: {count}, the first being nation {number} at {at}");
        let finding = Finding::warning(Code::LayersDisagree, message).counting(capitals.len());
        Some(finding.at_bytes(header.document().span(keys::NATIONS)?))
    };
    [("at sea", at_sea), ("that another nation has", shared)]
        .into_iter()
        .filter_map(finding)
        .collect()
}
