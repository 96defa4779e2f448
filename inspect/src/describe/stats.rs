//! Figures on a world. They are the same on any machine and with any threads.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use sov_savefmt::{
    Biome, Government, Header, Layer, Point, PointKind, Resource, Salvage, UNCLAIMED, keys,
    parallel,
};

use super::blocks::{self, Block};
use crate::support::tile_scan::{histogram, jobs};
use crate::support::wording::nation_names;
use sov_savefmt::json;

/// Ranges and shares. Lost tiles are left out of all but the blocks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Each layer's range.
    pub layers: Vec<LayerStats>,
    /// `land`, `water`, `river` and `claimed`, as far as they can be told.
    pub ground: Vec<Share>,
    /// The biomes that occur, by id.
    pub biomes: Vec<Share>,
    /// The resources that occur, by id.
    pub resources: Vec<Share>,
    /// How many strategic points there are of each kind.
    pub points: BTreeMap<PointKind, usize>,
    /// The nations that are listed or hold a tile, by number.
    pub nations: Vec<NationShare>,
    /// Digests of the map, block by block.
    pub blocks: Vec<Block>,
}

/// One layer's values. The range and mean are of the valid ones, and `None` if there are none.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LayerStats {
    /// The layer.
    pub layer: Layer,
    /// The least value.
    pub min: Option<f32>,
    /// The greatest value.
    pub max: Option<f32>,
    /// The mean.
    pub mean: Option<f64>,
    /// How many tiles are NaN or out of range.
    pub invalid: usize,
    /// How many tiles could not be read.
    pub lost: usize,
    /// The XXH3-64 of the surviving bytes, so that a change to any tile shows.
    pub digest: String,
}

/// The tiles of one kind.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Share {
    /// The kind.
    pub key: &'static str,
    /// How many tiles.
    pub tiles: usize,
    /// Their part of the map, from 0 to 1.
    pub share: f64,
}

/// A nation and its territory. All but the tiles come from the header, if it lists nations.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NationShare {
    /// Its number in the `ownership` layer.
    pub number: u8,
    /// Its name.
    pub name: Option<String>,
    /// How it is ruled.
    pub government: Option<Government>,
    /// Where it is ruled from, if that is on the map.
    pub capital: Option<Point>,
    /// How many tiles it holds.
    pub tiles: usize,
    /// Their part of the map, from 0 to 1.
    pub share: f64,
}

impl Stats {
    pub(super) fn of(salvage: &Salvage) -> Self {
        let header = salvage.header.as_ref();
        let sea = header.and_then(|header| header.sea_level().ok());
        let counts = parallel::map(Layer::ALL, |layer| Counts::of(salvage, layer, sea));
        let [elevation, _, _, biomes, rivers, resources, _, owners] = &counts[..] else {
            unreachable!("there are eight layers")
        };

        let (land, claimed) = (elevation.sum.land, owners.tiles - owners.ids[UNCLAIMED as usize]);
        let coast =
            [elevation.share("land", land), elevation.share("water", elevation.sum.valid - land)];
        let others = [rivers.share("river", rivers.ids[1]), owners.share("claimed", claimed)];
        let ground = coast.into_iter().filter(|_| sea.is_some()).chain(others).flatten();

        Self {
            layers: counts.iter().map(|counts| counts.stats(salvage)).collect(),
            ground: ground.collect(),
            biomes: biomes.shares(&Biome::ALL.map(Biome::key)),
            resources: resources.shares(&Resource::ALL.map(Resource::key)),
            points: header.map(points).unwrap_or_default(),
            nations: nations(salvage, owners),
            blocks: blocks::of(&salvage.layers),
        }
    }
}

/// A malformed point is passed over, and does not hide the others.
fn points(header: &Header) -> BTreeMap<PointKind, usize> {
    let kind = |json| PointKind::from_key(&json::object(json)?.string("type")?);
    let mut counts = BTreeMap::new();
    let listed = header.raw(keys::POINTS).and_then(json::entries).unwrap_or_default();
    listed.into_iter().filter_map(kind).for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts
}

fn nations(salvage: &Salvage, owners: &Counts) -> Vec<NationShare> {
    let header = salvage.header.as_ref();
    let mut names = header.map(|header| nation_names(header.document())).unwrap_or_default();
    let records = header.and_then(|header| header.nations().ok()?).unwrap_or_default();
    let size = salvage.layers.size();
    let nation = |number: u8| {
        let (name, tiles) = (names.remove(&number), owners.ids[usize::from(number)]);
        let record = records.get(usize::from(number));
        let capital = record.map(|nation| size.point_at(nation.capital));
        (tiles > 0 || name.is_some()).then(|| NationShare {
            number,
            name,
            government: record.map(|nation| nation.government),
            capital: capital.filter(|&at| size.contains(at)),
            tiles,
            share: tiles as f64 / owners.tiles.max(1) as f64,
        })
    };
    (0..UNCLAIMED).filter_map(nation).collect()
}

/// What one pass over a layer's surviving tiles gives.
struct Counts {
    layer: Layer,
    tiles: usize,
    sum: Sum,
    /// For a layer of bytes, how many tiles hold each value.
    ids: [usize; 256],
    digest: u64,
}

impl Counts {
    fn of(salvage: &Salvage, layer: Layer, sea: Option<f64>) -> Self {
        let (layers, width) = (&salvage.layers, layer.tile_bytes());
        let kept = salvage.lost[layer].complement(layers.size());
        let bytes =
            |tiles: &Range<usize>| &layers.bytes(layer)[tiles.start * width..tiles.end * width];
        let mut digest = xxhash_rust::xxh3::Xxh3::new();
        kept.iter().for_each(|tiles| digest.update(bytes(tiles)));

        let (mut sum, mut ids) = (Sum::EMPTY, [0; 256]);
        if let Some(floats) = layers.floats(layer) {
            let sums = parallel::map(jobs(&kept), |tiles| {
                let values = floats[tiles].iter().map(|it| f32::from_le_bytes(*it));
                let valid = values.filter(|value| (0.0..=1.0).contains(value));
                valid.map(|value| Sum::of(value, 1, sea)).fold(Sum::EMPTY, Sum::and)
            });
            sum = sums.into_iter().fold(sum, Sum::and);
        } else {
            ids = histogram(jobs(&kept).map(|tiles| [bytes(&tiles)]));
            let valid = (0..=layer.max_value()).zip(ids).filter(|&(_, tiles)| tiles > 0);
            sum = valid.map(|(id, tiles)| Sum::of(id.into(), tiles, None)).fold(sum, Sum::and);
        }
        let tiles = kept.iter().map(ExactSizeIterator::len).sum();
        Self { layer, tiles, sum, ids, digest: digest.digest() }
    }

    fn stats(&self, salvage: &Salvage) -> LayerStats {
        let sum = Some(self.sum).filter(|sum| sum.valid > 0);
        LayerStats {
            layer: self.layer,
            min: sum.map(|sum| sum.min),
            max: sum.map(|sum| sum.max),
            mean: sum.map(|sum| sum.total / sum.valid as f64),
            invalid: self.tiles - self.sum.valid,
            lost: salvage.layers.size().tiles() - self.tiles,
            digest: format!("{:016x}", self.digest),
        }
    }

    fn share(&self, key: &'static str, tiles: usize) -> Option<Share> {
        (self.tiles > 0).then(|| Share { key, tiles, share: tiles as f64 / self.tiles as f64 })
    }

    fn shares(&self, keys: &[&'static str]) -> Vec<Share> {
        let occurring = keys.iter().zip(self.ids).filter(|&(_, tiles)| tiles > 0);
        occurring.filter_map(|(key, tiles)| self.share(key, tiles)).collect()
    }
}

/// The range and total of some valid values.
#[derive(Clone, Copy)]
struct Sum {
    valid: usize,
    land: usize,
    min: f32,
    max: f32,
    total: f64,
}

impl Sum {
    const EMPTY: Self = Self { valid: 0, land: 0, min: f32::MAX, max: f32::MIN, total: 0.0 };

    #[inline]
    fn of(value: f32, tiles: usize, sea: Option<f64>) -> Self {
        // Adding 0 makes −0 positive, where `min` would pick either by the machine.
        let value = value + 0.0;
        let land = if sea.is_some_and(|sea| f64::from(value) > sea) { tiles } else { 0 };
        Self { valid: tiles, land, min: value, max: value, total: f64::from(value) * tiles as f64 }
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        Self {
            valid: self.valid + other.valid,
            land: self.land + other.land,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            total: self.total + other.total,
        }
    }
}
