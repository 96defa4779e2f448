//! Version 1, the game's own: the header, then the eight layers back to back.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use crate::format::{Envelope, HEADER_START, Stored};
use crate::json::Document;
use crate::model::map_size;
use crate::{
    Code, Content, Finding, FormatVersion, Header, Layer, Layers, Region, RegionState, Result,
    Salvage, Save, Size, Summary, Survey, TileRun, TilesByLayer,
};

pub(crate) fn write(save: &Save, out: &mut dyn Write) -> Result<()> {
    let layers = Layer::ALL.map(|layer| save.layers.bytes(layer));
    let payload = layers.into_iter().chain([&*save.trailing]);
    Ok(Envelope::write(save.header.document().text(), payload, out)?)
}

impl Header {
    /// Starts a version 1 file, for a caller that then writes the layers as they become ready.
    #[doc(hidden)]
    pub fn write_v1_start(&self, out: &mut dyn Write) -> Result<()> {
        Ok(Envelope::write(self.document().text(), std::iter::empty::<&[u8]>(), out)?)
    }
}

pub(crate) struct File<'a> {
    bytes: &'a [u8],
    envelope: Envelope,
    header: Result<Header, Finding>,
    size: Result<Size, Finding>,
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8], mut envelope: Envelope) -> Self {
        let size = map_size(&envelope.header).map_err(|finding| finding.shifted(HEADER_START));
        // Without its length, only the file's size tells whether a header ended in white space.
        if let (Some(_), Ok(size)) = (&envelope.wrong_length, &size)
            && let Some(end) = (bytes.len() as u64).checked_sub(Layer::total_bytes(*size))
            && let Some(Ok(header)) = bytes.get(HEADER_START..end as usize).map(Document::parse)
        {
            envelope.header = header;
        }
        let header = Header::from_document(envelope.header.clone());
        Self {
            bytes,
            envelope,
            header: header.map_err(|finding| finding.shifted(HEADER_START)),
            size,
        }
    }

    /// Where a layer belongs, which may be past the end of the file.
    fn place(&self, layer: Layer, size: Size) -> Range<u64> {
        let before = Layer::ALL[..layer as usize].iter().map(|layer| layer.byte_len(size) as u64);
        let start = self.envelope.end() as u64 + before.sum::<u64>();
        start..start + layer.byte_len(size) as u64
    }

    /// The whole tiles of a layer that the file holds.
    fn present(&self, layer: Layer, size: Size) -> &'a [u8] {
        let place = self.place(layer, size);
        let within = |offset: u64| offset.min(self.bytes.len() as u64) as usize;
        let bytes = &self.bytes[within(place.start)..within(place.end)];
        &bytes[..bytes.len() - bytes.len() % layer.tile_bytes()]
    }

    fn missing(&self, size: Size) -> impl Iterator<Item = TileRun> {
        let after_present = move |layer: Layer| TileRun {
            layer,
            tiles: self.present(layer, size).len() / layer.tile_bytes()..size.tiles(),
        };
        Layer::ALL.into_iter().map(after_present).filter(|run| !run.tiles.is_empty())
    }

    fn truncation(&self, size: Size) -> Option<Finding> {
        let run = self.missing(size).next()?;
        let (found, expected) = (self.bytes.len() as u64, self.place(Layer::Ownership, size).end);
        let (layer, row) = (run.layer, size.point_at(run.tiles.start).y);
        let message = format!(
            "expected {expected} bytes, found {found}: the file ends in row {row} of {layer}"
        );
        let mut finding =
            Finding::new(Code::Truncated, message).at_tiles(layer, size.area_of(run.tiles));
        finding.place.bytes = Some(found..expected);
        Some(finding)
    }

    fn end(&self, size: Size) -> usize {
        self.place(Layer::Ownership, size).end.min(self.bytes.len() as u64) as usize
    }

    fn layer_regions(&self, layer: Layer, size: Size) -> impl Iterator<Item = Region> {
        let (place, present) = (self.place(layer, size), self.present(layer, size).len());
        let (cut, tiles) = (place.start + present as u64, present / layer.tile_bytes());
        let region = |bytes, tiles, state| Region {
            bytes,
            content: Content::Tiles(TileRun { layer, tiles }),
            state,
        };
        [
            region(place.start..cut, 0..tiles, RegionState::Present),
            region(cut..place.end, tiles..size.tiles(), RegionState::Missing),
        ]
        .into_iter()
        .filter(|region| !region.bytes.is_empty())
    }
}

impl<'a> Stored<'a> for File<'a> {
    fn readable_header(&self) -> &Document {
        &self.envelope.header
    }

    fn summary(&self) -> Summary {
        Summary::of(&self.envelope.header, FormatVersion::V1)
    }

    fn stated_length(&self) -> Option<u64> {
        Some(self.place(Layer::Ownership, self.header.as_ref().ok()?.size()).end)
    }

    fn first_findings(&self) -> Vec<Finding> {
        self.survey().findings
    }

    fn survey(&self) -> Survey {
        let state = |damaged| if damaged { RegionState::Damaged } else { RegionState::Present };
        let (header_end, length) = (self.envelope.end(), self.bytes.len());
        let faults = [
            self.envelope.wrong_length.as_ref(),
            self.header.as_ref().err(),
            self.size.as_ref().err(),
        ];
        let mut survey = Survey {
            findings: faults.into_iter().flatten().cloned().collect(),
            regions: vec![
                Region::new(0..HEADER_START, Content::Length, state(faults[0].is_some())),
                Region::new(HEADER_START..header_end, Content::Header, state(faults[1].is_some())),
            ],
        };
        survey.findings.dedup();
        // Where the header contradicts itself, the layers are placed only if the file bears it out.
        let fits = |size: &&Size| {
            self.header.is_ok() || self.place(Layer::Ownership, **size).end == length as u64
        };
        let Some(&size) = self.size.as_ref().ok().filter(fits) else {
            survey.regions.push(Region::new(
                header_end..length,
                Content::Unknown,
                RegionState::Present,
            ));
            return survey;
        };
        survey
            .regions
            .extend(Layer::ALL.into_iter().flat_map(|layer| self.layer_regions(layer, size)));
        survey.findings.extend(self.truncation(size));
        survey.note_trailing(self.end(size), length);
        survey
    }

    fn header(&self, _: Option<&Save>) -> Result<Header> {
        Ok(self.header.clone()?)
    }

    fn rows(&self, layer: Layer, rows: Range<usize>, _: Option<&Save>) -> Result<Cow<'a, [u8]>> {
        let size = self.header.as_ref().map_err(Clone::clone)?.size();
        let run = TileRun { layer, tiles: rows.start * size.width..rows.end * size.width };
        let bytes = self.present(layer, size).get(run.bytes()).map(Cow::Borrowed);
        Ok(bytes.ok_or_else(|| self.truncation(size).expect("rows on the map are missing"))?)
    }

    fn salvage(&self, _: Option<&Save>) -> Result<Salvage<'a>> {
        let size = self.size.clone()?;
        let present = Layer::ALL.map(|layer| self.present(layer, size));
        let lost: TilesByLayer = self.missing(size).collect();
        let layers = if lost.is_empty() {
            Layers::borrowed(size, present)?
        } else {
            let mut layers = Layers::zeroed(size)?;
            for ((_, bytes), present) in layers.each_mut()?.into_iter().zip(present) {
                bytes[..present.len()].copy_from_slice(present);
            }
            layers
        };
        let trailing = Cow::Borrowed(&self.bytes[self.end(size)..]);
        Ok(Salvage { header: self.header.clone().ok(), layers, trailing, lost })
    }

    fn load(&self, _: Option<&Save>) -> Result<Save<'a>> {
        let Salvage { layers, trailing, .. } = self.salvage(None)?;
        Ok(Save { header: self.header.clone()?, layers, trailing })
    }

    fn load_writing_v1(&self, _: Option<&Save>, out: &mut dyn Write) -> Result<Save<'a>> {
        let save = self.load(None)?;
        write(&save, out)?;
        Ok(save)
    }

    fn proves(&self, _: Option<Layer>, _: &[u8]) -> Option<bool> {
        None
    }

    fn with_line_endings_restored(&self) -> Result<Vec<u8>> {
        crate::memory::copied(self.bytes)
    }
}
