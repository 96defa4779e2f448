//! Counting what a world holds.

use sov_savefmt::{Biome, Float, Grid, Layer, Layers, Resource, World, parallel};

use crate::support::rounding::narrow_down;

/// How many tiles of a generated world are of each kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    /// Tiles above the sea.
    pub land: usize,
    /// Each biome that occurs, the commonest first.
    pub biomes: Vec<(Biome, usize)>,
    /// Each resource that occurs, the commonest first.
    pub resources: Vec<(Resource, usize)>,
}

impl Census {
    /// Counts a world.
    pub fn of(world: &World) -> Self {
        let elevation = bytemuck::cast_slice(world.elevation.tiles());
        let ids = [&world.biome_ids, &world.resource_type].map(Grid::tiles);
        Self::count(elevation, world.sea_level, ids)
    }

    /// Counts the layers of a save.
    pub fn of_layers(layers: &Layers, sea_level: f64) -> Self {
        let ids = [Layer::BiomeIds, Layer::ResourceType].map(|layer| layers.bytes(layer));
        Self::count(layers.elevation(), sea_level, ids)
    }

    fn count(elevation: &[Float], sea_level: f64, [biomes, resources]: [&[u8]; 2]) -> Self {
        let waterline = narrow_down(sea_level);
        let land = parallel::map(elevation.chunks(PART), |heights| {
            heights.iter().map(|&it| u32::from(f32::from_le_bytes(it) > waterline)).sum::<u32>()
                as usize
        });
        let mut resources = ranked(Resource::ALL, tally(resources));
        resources.retain(|&(resource, _)| resource != Resource::None);
        Self { land: land.iter().sum(), biomes: ranked(Biome::ALL, tally(biomes)), resources }
    }
}

const PART: usize = 1 << 19;

fn ranked<T, const N: usize>(kinds: [T; N], counts: [usize; 256]) -> Vec<(T, usize)> {
    let mut present: Vec<_> = kinds.into_iter().zip(counts).filter(|it| it.1 > 0).collect();
    present.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    present
}

/// How often each id occurs.
pub(crate) fn tally(ids: &[u8]) -> [usize; 256] {
    let parts = parallel::map(ids.chunks(PART), |mut ids| {
        let mut counts = [0; 256];
        while let Some(&id) = ids.first() {
            let length = run_length(ids);
            counts[usize::from(id)] += length;
            ids = &ids[length..];
        }
        counts
    });
    std::array::from_fn(|id| parts.iter().map(|counts| counts[id]).sum())
}

/// How many ids at the start equal the first.
#[inline]
pub(crate) fn run_length(ids: &[u8]) -> usize {
    let (blocks, rest) = ids.as_chunks::<16>();
    for (index, &block) in blocks.iter().enumerate() {
        let differences = u128::from_le_bytes(block) ^ u128::from_le_bytes([ids[0]; 16]);
        if differences != 0 {
            return 16 * index + differences.trailing_zeros() as usize / 8;
        }
    }
    16 * blocks.len() + rest.iter().take_while(|&&id| id == ids[0]).count()
}
