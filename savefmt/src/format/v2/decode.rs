//! Turning intact frames back into a header, layers and trailing bytes.

use std::io::Write;
use std::ops::Range;

use super::frame::{Frame, Slot};
use super::layout::{Layout, TRAILING_PIECE, digest};
use super::walk::Walk;
use super::{deflate, patch, xor_into};
use crate::format::codec;
use crate::json::Document;
use crate::{
    Code, Error, Finding, Header, Layer, Layers, Result, Save, TileRun, TilesByLayer, memory,
    parallel,
};

pub(crate) fn missing_base() -> Finding {
    Finding::new(Code::WrongBase, "the save is a delta, and its base was not given")
}

/// A layout, with the base that it calls for.
pub(super) struct Decoder<'d> {
    layout: &'d Layout,
    base: Option<&'d Save<'d>>,
}

impl<'d> Decoder<'d> {
    pub fn new(layout: &'d Layout, base: Option<&'d Save<'d>>) -> Result<Self> {
        let wrong_base = |message| Err(Finding::new(Code::WrongBase, message).into());
        match (&layout.base, base.map(|base| base.layers.size())) {
            (None, _) => Ok(Self { layout, base: None }),
            (Some(_), None) => Err(missing_base().into()),
            (Some(_), Some(size)) if size != layout.size => {
                wrong_base(format!("the delta is {}, but its base is {size}", layout.size))
            }
            (Some(_), Some(_)) => Ok(Self { layout, base }),
        }
    }

    /// The finding for a part whose frames are intact and still do not give its digest.
    pub fn wrong_digest(&self, part: &str) -> Finding {
        match self.base {
            Some(_) => Finding::new(
                Code::WrongBase,
                format!("the delta does not give its {part} on this base"),
            ),
            None => Finding::new(
                Code::Checksum,
                format!("the decoded {part} does not match its digest"),
            ),
        }
    }

    /// The header, from whichever copy of the document gives it.
    pub fn header(&self, walk: &Walk, readable: &Document) -> Option<Header> {
        let length = self.layout.document_bytes;
        let decode = |frame: &Frame| {
            let mut text = deflate::expand(frame.part.data, patch::limit(length))?;
            if frame.part.on_base {
                let source = patch::source(|key| readable.raw(key), &self.base?.header);
                text = patch::apply(&source, &text, length)?;
            }
            (digest(&text) == self.layout.document_digest).then_some(())?;
            let header = Header::from_document(Document::parse(&text).ok()?).ok()?;
            (header.size() == self.layout.size).then_some(header)
        };
        [Slot::Document, Slot::DocumentCopy].into_iter().find_map(|slot| decode(walk.frame(slot)?))
    }

    /// Fills `out` with a band, and says whether it could. With no frame, a delta has its base's band.
    fn band(&self, layer: Layer, band: u16, frame: Option<&Frame>, out: &mut [u8]) -> bool {
        let before = self
            .base
            .map(|base| &base.layers.bytes(layer)[self.layout.band_tiles(layer, band).bytes()]);
        let decode =
            |data, out: &mut [u8]| codec::decode(layer, self.layout.size.width, data, out).is_ok();
        match (frame.map(|frame| frame.part), before) {
            (None, Some(before)) => out.copy_from_slice(before),
            (Some(part), _) if !part.on_base => return decode(part.data, out),
            (Some(part), Some(before)) if decode(part.data, out) => xor_into(out, before),
            _ => return false,
        }
        true
    }

    /// Some rows of a layer. `frame_of` gives a band's intact frame, or fails if it is lost.
    pub fn rows<'f>(
        &self,
        layer: Layer,
        rows: Range<usize>,
        frame_of: impl Fn(Slot) -> Result<Option<Frame<'f>>> + Sync,
    ) -> Result<Vec<u8>> {
        let (band_rows, row_bytes) =
            (self.layout.band_rows, self.layout.size.width * layer.tile_bytes());
        let (first, last) = (rows.start / band_rows, (rows.end - 1) / band_rows);
        let top = first * band_rows;
        let mut bytes = memory::zeroed((self.layout.band_rows(last as u16).end - top) * row_bytes)?;
        parallel::try_map(
            (first..).zip(bytes.chunks_mut(band_rows * row_bytes)),
            |(band, out)| {
                let frame = frame_of(Slot::Band(layer, band as u16))?;
                let decoded = self.band(layer, band as u16, frame.as_ref(), out);
                decoded.then_some(()).ok_or_else(|| Error::from(self.wrong_digest(layer.key())))
            },
        )?;
        bytes.truncate((rows.end - top) * row_bytes);
        bytes.drain(..(rows.start - top) * row_bytes);
        Ok(bytes)
    }

    /// Every layer, and the runs of tiles that nothing vouches for.
    pub fn layers(&self, walk: &Walk) -> Result<(Layers<'static>, TilesByLayer)> {
        let mut layers = Layers::zeroed(self.layout.size)?;
        let lost =
            parallel::map(layers.each_mut()?, |(layer, bytes)| self.layer(walk, layer, bytes));
        Ok((layers, lost.into_iter().flatten().collect()))
    }

    /// Every layer, each written to `out` once it is proven and while the next is decoded.
    pub fn layers_into(&self, walk: &Walk, out: &mut dyn Write) -> Result<Layers<'static>> {
        let mut layers = Layers::zeroed(self.layout.size)?;
        let mut proven: &[u8] = &[];
        for (layer, bytes) in layers.each_mut()? {
            let (written, lost) =
                parallel::beside(|| out.write_all(proven), || self.layer(walk, layer, bytes));
            written?;
            self.refuse_any(&lost.into_iter().collect())?;
            proven = bytes;
        }
        out.write_all(proven)?;
        Ok(layers)
    }

    /// Fails with the first of the `lost` runs.
    pub fn refuse_any(&self, lost: &TilesByLayer) -> Result<(), Finding> {
        let Some(run) = lost.runs().next() else { return Ok(()) };
        let area = self.layout.size.area_of(run.tiles.clone());
        Err(self.wrong_digest(run.layer.key()).at_tiles(run.layer, area))
    }

    fn layer(&self, walk: &Walk, layer: Layer, bytes: &mut [u8]) -> Vec<TileRun> {
        let band_bytes = self.layout.band_rows * self.layout.size.width * layer.tile_bytes();
        let doubtful = parallel::map((0u16..).zip(bytes.chunks_mut(band_bytes)), |(band, out)| {
            let slot = Slot::Band(layer, band);
            let sound = self.band(layer, band, walk.frame(slot), out) && !walk.may_have_lost(slot);
            (!sound).then(|| self.layout.band_tiles(layer, band))
        });
        let doubtful: Vec<TileRun> = doubtful.into_iter().flatten().collect();
        // A band that seems lost may be one that the delta never stored. The digest tells which.
        let worth_proving = doubtful.is_empty() || self.base.is_some();
        if worth_proving && digest(bytes) == self.layout.layer_digests[layer as usize] {
            Vec::new()
        } else if doubtful.is_empty() {
            vec![TileRun { layer, tiles: 0..self.layout.size.tiles() }]
        } else {
            doubtful
        }
    }

    /// The trailing bytes that the file carries in frames, if all of them are there.
    pub fn trailing(&self, walk: &Walk) -> Result<Option<Vec<u8>>> {
        let mut whole = true;
        let bytes = memory::collect(|out| {
            for piece in 0..self.layout.trailing_pieces() {
                let frame = walk.frame(Slot::Trailing(piece as u16));
                match frame.and_then(|frame| deflate::expand(frame.part.data, TRAILING_PIECE)) {
                    Some(bytes) => out.write_all(&bytes)?,
                    None => whole = false,
                }
            }
            Ok(())
        })?;
        Ok((whole && digest(&bytes) == self.layout.trailing_digest).then_some(bytes))
    }
}
