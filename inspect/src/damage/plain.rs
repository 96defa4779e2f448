//! The layers of a version 1 file where they lie, as far as the file reaches.

use std::ops::Range;

use sov_savefmt::{Content, FormatVersion, Layer, Reading, Size, TileRun, keys};

/// Unlike a salvage, this copies nothing of a file that is cut short.
pub(super) struct Plain<'a> {
    pub file: &'a [u8],
    pub size: Size,
    pub sea_level: f32,
    /// Whether the header lists strategic points, as a map made from nothing seldom does.
    pub has_points: bool,
    /// Whether the land came from an author's picture, which may have any cliff.
    pub is_from_heightmap: bool,
    /// Where each layer lies in the file.
    places: [Range<usize>; 8],
}

impl<'a> Plain<'a> {
    pub fn of(file: &'a [u8], reading: &Reading) -> Option<Self> {
        let summary =
            reading.summary().filter(|found| found.format_version == FormatVersion::V1)?;
        let regions = &reading.survey().regions;
        let first = regions.iter().find(|region| matches!(region.content, Content::Tiles(_)))?;
        let sea_level = summary.sea_level.unwrap_or(1.0) as f32;
        let header = reading.readable_header()?;
        let has_points = header.raw(keys::POINTS).is_some_and(|points| points.contains('{'));
        let is_from_heightmap =
            header.raw(keys::GENERATOR).is_some_and(|it| it.contains("\"heightmap\":true"));
        let layers = Self::at(file, first.bytes.start as usize, summary.size?);
        Some(Self { sea_level, has_points, is_from_heightmap, ..layers })
    }

    /// The layers of a map of `size`, if they start at `start`.
    pub fn at(file: &'a [u8], mut start: usize, size: Size) -> Self {
        let places = Layer::ALL.map(|layer| {
            let from = start.min(file.len());
            start = (from + layer.byte_len(size)).min(file.len());
            from..start
        });
        Self { file, size, sea_level: 1.0, has_points: true, is_from_heightmap: false, places }
    }

    /// Where all the layers lie.
    pub fn payload(&self) -> Range<usize> {
        self.places[0].start..self.places[7].end
    }

    pub fn place(&self, layer: Layer) -> Range<usize> {
        self.places[layer as usize].clone()
    }

    pub fn bytes(&self, layer: Layer) -> &'a [u8] {
        &self.file[self.place(layer)]
    }

    /// What a layer holds at a tile, unless that is off the map or past the end of the file.
    #[inline]
    pub fn value(&self, layer: Layer, tile: usize) -> Option<f32> {
        match layer.is_float() {
            true => self.bytes(layer).as_chunks().0.get(tile).copied().map(f32::from_le_bytes),
            false => self.bytes(layer).get(tile).map(|&id| id.into()),
        }
    }

    /// The tiles that lie wholly within some bytes of the file.
    pub fn tiles_within(&self, bytes: Range<usize>) -> impl Iterator<Item = TileRun> {
        self.runs(bytes, |bytes, width| bytes.start.div_ceil(width)..bytes.end / width)
    }

    /// The tiles that have a byte within some bytes of the file.
    pub fn tiles_touched_by(&self, bytes: Range<usize>) -> impl Iterator<Item = TileRun> {
        self.runs(bytes, |bytes, width| bytes.start / width..bytes.end.div_ceil(width))
    }

    fn runs(
        &self,
        bytes: Range<usize>,
        to_tiles: fn(Range<usize>, usize) -> Range<usize>,
    ) -> impl Iterator<Item = TileRun> {
        let run = move |layer: Layer| {
            let place = self.place(layer);
            let [start, end] =
                [bytes.start, bytes.end].map(|at| at.clamp(place.start, place.end) - place.start);
            let tiles = to_tiles(start..end, layer.tile_bytes());
            (start < end && !tiles.is_empty()).then_some(TileRun { layer, tiles })
        };
        Layer::ALL.into_iter().filter_map(run)
    }
}
