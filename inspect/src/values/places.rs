//! Where in a file its tiles and its header's values are stored.

use std::ops::Range;

use sov_savefmt::{Content, Finding, HEADER_START, Layer, Region, Size, TileRun, TileSet};

use crate::support::tile_scan::area_of;

/// Gives findings their bytes. Without regions, as for a save in memory, it gives none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Places<'r> {
    pub regions: &'r [Region],
    /// Whether the file holds values as they are, so that each has bytes of its own.
    pub is_uncompressed: bool,
}

impl Places<'_> {
    /// Places a finding at some tiles: their own bytes, or the compressed bands that hold them.
    pub fn at_tiles(self, finding: Finding, layer: Layer, tiles: &TileSet, size: Size) -> Finding {
        let bytes_of = |tile: usize| {
            self.regions.iter().find_map(|region| match &region.content {
                Content::Tiles(run) if run.layer == layer && run.tiles.contains(&tile) => {
                    Some(self.tile_in(region, run, tile))
                }
                _ => None,
            })
        };
        let (Some(area), Some(last)) = (area_of(tiles, size), tiles.last()) else { return finding };
        let ends = bytes_of(tiles[0].start).zip(bytes_of(last.end - 1));
        let mut finding = finding.at_tiles(layer, area).counting(tiles.count());
        finding.place.bytes = ends.map(|(first, last)| first.start..last.end);
        finding
    }

    fn tile_in(self, region: &Region, run: &TileRun, tile: usize) -> Range<u64> {
        if !self.is_uncompressed {
            return region.bytes.clone();
        }
        let length = run.layer.tile_bytes() as u64;
        let start = region.bytes.start + (tile - run.tiles.start) as u64 * length;
        start..start + length
    }

    /// Moves a finding from the text of a header to the file.
    pub fn in_header(self, mut finding: Finding) -> Finding {
        if self.is_uncompressed {
            return finding.shifted(HEADER_START);
        }
        let document = self.regions.iter().find(|region| region.content == Content::Document);
        finding.place.bytes = document.map(|region| region.bytes.clone());
        finding
    }
}
