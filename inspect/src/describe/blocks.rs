//! Digests of the map block by block, so that comparing two saves' lists tells where they differ.

use serde::Serialize;
use sov_savefmt::{Layer, Layers, Rect, TileRun, parallel};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A block's side is the smallest power of two from this up that keeps to [`MOST_ALONG_A_SIDE`].
const SMALLEST_SIDE: usize = 64;
const MOST_ALONG_A_SIDE: usize = 16;

/// A square of the map. Each digest is eight hex digits, and changes with any bit of its layers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// Its tiles. It is cut short at the map's edge.
    #[serde(flatten)]
    pub area: Rect,
    /// Of elevation and rivers.
    pub relief: String,
    /// Of temperature, humidity and biomes.
    pub climate: String,
    /// Of the resources and their density.
    pub resources: String,
    /// Of the owners.
    pub owners: String,
}

/// Every block, row by row.
pub(super) fn of(layers: &Layers) -> Vec<Block> {
    let size = layers.size();
    let longest = size.width.max(size.height);
    let side = longest.div_ceil(MOST_ALONG_A_SIDE).next_power_of_two().max(SMALLEST_SIDE);
    let rows = parallel::map((0..size.height).step_by(side), |y| {
        let block = |x: usize| {
            let area = Rect::new(x, y, side.min(size.width - x), side.min(size.height - y));
            let digest = |those: &[Layer]| digest(layers, those, area);
            Block {
                area,
                relief: digest(&[Layer::Elevation, Layer::RiverMask]),
                climate: digest(&[Layer::Temperature, Layer::Humidity, Layer::BiomeIds]),
                resources: digest(&[Layer::ResourceType, Layer::ResourceDensity]),
                owners: digest(&[Layer::Ownership]),
            }
        };
        Vec::from_iter((0..size.width).step_by(side).map(block))
    });
    rows.concat()
}

fn digest(layers: &Layers, those: &[Layer], area: Rect) -> String {
    let mut digest = 0;
    for &layer in those {
        for start in area.rows().map(|y| y * layers.size().width + area.origin.x) {
            let row = TileRun { layer, tiles: start..start + area.size.width };
            digest = xxh3_64_with_seed(&layers.bytes(layer)[row.bytes()], digest);
        }
    }
    format!("{:08x}", digest as u32)
}
