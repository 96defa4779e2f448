//! How a region is cut into terrains, and where their samples lie.

use sov_savefmt::{Code, Error, Finding, Point, Rect, Remedy, Result, Size};

use super::engine::Engine;
use super::resample::Axis;

/// Each terrain is a folder of pictures, so more than this along a side is surely a mistake.
const MOST_A_SIDE: usize = 64;
/// Terrain3D's world reaches this many of its regions to each side of the origin.
const GODOT_REACH: usize = 16;
/// Its default size of a region, and the larger ones.
const GODOT_REGIONS: [usize; 4] = [256, 512, 1024, 2048];
/// Its importer takes no position further than this from the origin.
const GODOT_POSITION: usize = 8192;

/// Terrains of one size, side by side. Each one's far edges are its neighbours' near ones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub engine: Engine,
    pub map: Size,
    /// From the first sample to the last of all the terrains, in tiles.
    extent: Rect,
    /// The terrains across and down.
    pub count: Size,
    /// The size of each heightmap.
    pub samples: Size,
}

impl Layout {
    pub fn new(engine: Engine, map: Size, region: Rect, count: Size) -> Result<Self> {
        let Size { width, height } = region.size;
        let most = Size::new(width.min(MOST_A_SIDE), height.min(MOST_A_SIDE));
        if !(1..=most.width).contains(&count.width) || !(1..=most.height).contains(&count.height) {
            return Err(Error::Misuse(format!(
                "cannot cut {} tiles into {count} terrains; expected 1x1 to {most}",
                region.size
            )));
        }
        let mut layout = Self { engine, map, extent: region, count, samples: map };
        // A whole map meets no other terrain, so if the engine takes its size, it goes as it is.
        if region.size == map && count.tiles() == 1 && engine.heightmap_size(map) == map {
            layout.extent.size = Size::new(width - 1, height - 1);
            return Ok(layout);
        }
        let mut each = Size::new(width.div_ceil(count.width), height.div_ceil(count.height));
        if engine == Engine::Godot {
            // Its samples are a whole tile apart, and are best imported at the corner of a region.
            let aligned = |tiles: usize, count: usize| {
                let aligned = tiles.next_multiple_of(layout.godot_region());
                if count > 1 && 4 * count * (aligned - tiles) <= aligned { aligned } else { tiles }
            };
            each = Size::new(aligned(each.width, count.width), aligned(each.height, count.height));
            layout.extent.size = Size::new(each.width * count.width, each.height * count.height);
        }
        layout.samples = engine.heightmap_size(Size::new(each.width + 1, each.height + 1));
        Ok(layout)
    }

    /// Each terrain's column and row, in reading order.
    pub fn terrains(&self) -> Vec<Point> {
        (0..self.count.tiles()).map(|index| self.count.point_at(index)).collect()
    }

    /// The part of the map that a terrain covers, in tiles, which are also metres.
    pub fn area(&self, terrain: Point) -> Rect<f64> {
        let Rect { origin, size } = self.extent;
        let width = size.width as f64 / self.count.width as f64;
        let height = size.height as f64 / self.count.height as f64;
        let x = origin.x as f64 + terrain.x as f64 * width;
        Rect::new(x, origin.y as f64 + terrain.y as f64 * height, width, height)
    }

    /// Where the samples of a terrain's picture of this size lie, eastward and southward.
    pub fn axes(&self, terrain: Point, picture: Size) -> [Axis; 2] {
        let axis = |tiles, extent: std::ops::Range<usize>, [number, count, samples]: [usize; 3]| {
            let (first, steps) = (number * (samples - 1), (count * (samples - 1)).max(1) as f64);
            // Counting through all the terrains gives a shared edge the very same number twice.
            let position = |sample| extent.start as f64 + (sample * extent.len()) as f64 / steps;
            let positions = (first..first + samples).map(position).collect();
            Axis { tiles, positions, step: extent.len() as f64 / steps }
        };
        [
            axis(
                self.map.width,
                self.extent.columns(),
                [terrain.x, self.count.width, picture.width],
            ),
            axis(
                self.map.height,
                self.extent.rows(),
                [terrain.y, self.count.height, picture.height],
            ),
        ]
    }

    /// The metres from one sample of a heightmap to the next, eastward and southward.
    pub fn spacing(&self) -> [f64; 2] {
        let Size { width, height } = self.area(Point::default()).size;
        let spacing = |metres: f64, samples: usize| match samples {
            1 => 1.0,
            _ => metres / (samples - 1) as f64,
        };
        [spacing(width, self.samples.width), spacing(height, self.samples.height)]
    }

    /// How far the map's top left corner lies to the north and west of Terrain3D's origin.
    pub fn godot_shift(&self) -> usize {
        if self.map.width.max(self.map.height) > GODOT_POSITION { GODOT_POSITION } else { 0 }
    }

    /// The least size of Terrain3D's regions that holds the whole map, and so any part of it.
    pub fn godot_region(&self) -> usize {
        let end = |tiles: std::ops::Range<usize>, side: usize| side.max(tiles.end + 1);
        let end = end(self.extent.columns(), self.map.width)
            .max(end(self.extent.rows(), self.map.height));
        let reach = (end - self.godot_shift()).max(self.godot_shift());
        GODOT_REGIONS
            .into_iter()
            .find(|size| size * GODOT_REACH >= reach)
            .unwrap_or(GODOT_REGIONS[3])
    }

    pub fn warnings(&self) -> Vec<Finding> {
        let mut warnings = Vec::new();
        if self.spacing().iter().any(|&tiles| tiles > 1.0) {
            let largest = self.samples.width.max(self.samples.height);
            let Size { width, height } = self.extent.size;
            let enough = Size::new(width.div_ceil(largest - 1), height.div_ceil(largest - 1));
            let message = format!(
                "the largest heightmap for this engine is {largest} a side, so detail is lost; \
                 {enough} terrains would keep it all"
            );
            warnings.push(Finding::warning(Code::OverLimit, message).remedied_by(&[Remedy::Tiles]));
        }
        if self.engine == Engine::Godot {
            let region = self.godot_region();
            let corners = self.terrains().into_iter().map(|it| self.area(it).origin);
            let mut positions = corners.flat_map(|at| [at.x as usize, at.y as usize]);
            if positions.clone().any(|it| it > GODOT_POSITION + self.godot_shift()) {
                let message = format!(
                    "Terrain3D's importer takes no position past {GODOT_POSITION}; \
                     call `import_images` from a script for those"
                );
                warnings.push(Finding::warning(Code::OverLimit, message));
            }
            if positions.any(|it| it % region != 0) {
                let message = format!(
                    "a position is no multiple of `region_size`, {region}, so a version of \
                     Terrain3D that rounds positions to its regions will not put that terrain in \
                     its place beside the others"
                );
                warnings.push(Finding::warning(Code::BadValue, message));
            }
        }
        warnings
    }
}
