//! Version 2: a small readable header, then frames that are compressed and checked on their own.

mod decode;
mod deflate;
mod frame;
mod front;
mod layout;
mod line_endings;
mod patch;
mod walk;
mod write;

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;
use std::sync::OnceLock;

use decode::Decoder;
pub(crate) use decode::missing_base;
pub use frame::FRAME_MAGIC;
use frame::{Frame, Slot};
use front::Front;
pub use front::LINE_ENDING_PROBE;
use layout::Layout;
use walk::Walk;
pub(crate) use write::{write, write_delta};

use crate::format::{Envelope, HEADER_START, Stored};
use crate::json::Document;
use crate::{
    Code, Content, Finding, FormatVersion, Header, Layer, Region, RegionState, Result, Salvage,
    Save, Summary, Survey, memory,
};

fn xor_into(bytes: &mut [u8], other: &[u8]) {
    bytes.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}

pub(crate) struct File<'a> {
    bytes: &'a [u8],
    front: Front,
    layout: Result<Layout, Finding>,
    /// The frames as their lengths lead from one to the next, unchecked.
    chain: OnceLock<Vec<Frame<'a>>>,
    walk: OnceLock<Walk<'a>>,
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8], envelope: Envelope) -> Self {
        Self::with_front(bytes, Front::read(bytes, envelope))
    }

    /// Opens a file whose start could not be read because of `failure`.
    pub fn from_spare_header(bytes: &'a [u8], failure: &Finding) -> Option<Self> {
        Some(Self::with_front(bytes, Front::from_spare(bytes, failure)?))
    }

    fn with_front(bytes: &'a [u8], front: Front) -> Self {
        let layout = Layout::parse(&front.header).map_err(|finding| finding.shifted(HEADER_START));
        Self { bytes, front, layout, chain: OnceLock::new(), walk: OnceLock::new() }
    }

    fn layout(&self) -> Result<&Layout, Finding> {
        self.layout.as_ref().map_err(Clone::clone)
    }

    fn walk(&self) -> Result<&Walk<'a>, Finding> {
        let layout = self.layout()?;
        Ok(self.walk.get_or_init(|| Walk::new(self.bytes, &self.front, layout)))
    }

    fn header_findings(&self) -> Vec<Finding> {
        self.front.findings.iter().chain(self.layout.as_ref().err()).cloned().collect()
    }

    /// The damage that explains a loss, if there is any.
    fn first_damage(&self) -> Option<Finding> {
        let in_frames =
            || self.walk().ok()?.survey.findings.iter().find(|it| it.is_error()).cloned();
        self.header_findings().into_iter().find(Finding::is_error).or_else(in_frames)
    }

    /// A band's frame. In a healthy file, no other frame's data is touched.
    fn band_frame(&self, slot: Slot) -> Result<Option<Frame<'a>>> {
        let layout = self.layout()?;
        let chain = self.chain.get_or_init(|| {
            Frame::chain(self.bytes, self.front.end()).take(layout.slots().len()).collect()
        });
        let direct = Frame::among(chain, slot).filter(|frame| frame.is_intact(self.front.crc));
        if let Some(frame) = direct {
            return Ok(Some(frame.clone()));
        }
        match self.walk()?.frame(slot) {
            Some(frame) => Ok(Some(frame.clone())),
            None => self.first_damage().map_or(Ok(None), |damage| Err(damage.into())),
        }
    }

    fn trailing(&self, decoder: &Decoder) -> Result<Cow<'a, [u8]>> {
        let carried = decoder.trailing(self.walk()?)?;
        self.with_outer_bytes(carried.ok_or_else(|| decoder.wrong_digest("trailing bytes"))?)
    }

    fn with_outer_bytes(&self, carried: Vec<u8>) -> Result<Cow<'a, [u8]>> {
        let outer = &self.bytes[self.walk()?.end..];
        if carried.is_empty() {
            return Ok(Cow::Borrowed(outer));
        }
        if outer.is_empty() {
            return Ok(Cow::Owned(carried));
        }
        let mut both = memory::zeroed(carried.len() + outer.len())?;
        both[..carried.len()].copy_from_slice(&carried);
        both[carried.len()..].copy_from_slice(outer);
        Ok(Cow::Owned(both))
    }
}

impl<'a> Stored<'a> for File<'a> {
    fn readable_header(&self) -> &Document {
        &self.front.header
    }

    fn summary(&self) -> Summary {
        let base = self.layout.as_ref().ok().and_then(|layout| layout.base.clone());
        Summary { base, ..Summary::of(&self.front.header, FormatVersion::V2) }
    }

    fn stated_length(&self) -> Option<u64> {
        Some(walk::stated_length(self.bytes, &self.front, self.layout.as_ref().ok()?))
    }

    fn first_findings(&self) -> Vec<Finding> {
        match self.stated_length() {
            Some(stated) if stated != self.bytes.len() as u64 => self.survey().findings,
            _ => self.header_findings(),
        }
    }

    fn survey(&self) -> Survey {
        let findings = self.header_findings();
        let true_length = (self.front.header.text().len() as u32).to_le_bytes();
        let state = |is_damaged| match is_damaged {
            true => RegionState::Damaged,
            false if self.front.proven => RegionState::Verified,
            false => RegionState::Present,
        };
        let (length, payload) = (self.bytes.len(), self.walk().map(|walk| walk.survey.clone()));
        let first_frame = payload.as_ref().ok().and_then(|payload| payload.regions.first());
        let end =
            first_frame.map_or(self.front.end(), |region| region.bytes.start as usize).min(length);
        let mut regions = vec![
            Region::new(
                0..HEADER_START.min(end),
                Content::Length,
                state(!self.bytes.starts_with(&true_length)),
            ),
            Region::new(
                HEADER_START.min(end)..end,
                Content::Header,
                state(findings.iter().any(|finding| finding.code != Code::HeaderLength)),
            ),
        ];
        let Ok(payload) = payload else {
            regions.push(Region::new(end..length, Content::Unknown, RegionState::Present));
            return Survey { findings, regions };
        };
        regions.extend(payload.regions);
        Survey { findings: [findings, payload.findings].concat(), regions }
    }

    fn header(&self, base: Option<&Save>) -> Result<Header> {
        let decoder = Decoder::new(self.layout()?, base)?;
        let header = decoder.header(self.walk()?, &self.front.header);
        Ok(header
            .ok_or_else(|| self.first_damage().unwrap_or_else(|| decoder.wrong_digest("header")))?)
    }

    fn rows(&self, layer: Layer, rows: Range<usize>, base: Option<&Save>) -> Result<Cow<'a, [u8]>> {
        let layout = self.layout()?;
        if let Some(failure) = self.front.findings.last().filter(|_| !self.front.proven) {
            return Err(failure.clone().into());
        }
        let decoder = Decoder::new(layout, base)?;
        let decode = |rows| decoder.rows(layer, rows, |slot| self.band_frame(slot));
        if layout.base.is_none() {
            return Ok(decode(rows)?.into());
        }
        // Only a whole layer's digest shows that a delta has the right base.
        let all = decode(0..layout.size.height)?;
        if self.proves(Some(layer), &all) == Some(false) {
            return Err(decoder.wrong_digest(layer.key()).into());
        }
        let row_bytes = layout.size.width * layer.tile_bytes();
        Ok(memory::copied(&all[rows.start * row_bytes..rows.end * row_bytes])?.into())
    }

    fn salvage(&self, base: Option<&Save>) -> Result<Salvage<'a>> {
        let (decoder, walk) = (Decoder::new(self.layout()?, base)?, self.walk()?);
        let header = decoder.header(walk, &self.front.header);
        let (layers, lost) = decoder.layers(walk)?;
        let trailing = self.with_outer_bytes(decoder.trailing(walk)?.unwrap_or_default())?;
        Ok(Salvage { header, layers, trailing, lost })
    }

    fn load(&self, base: Option<&Save>) -> Result<Save<'a>> {
        let (decoder, walk) = (Decoder::new(self.layout()?, base)?, self.walk()?);
        let header = self.header(base)?;
        let (layers, lost) = decoder.layers(walk)?;
        decoder.refuse_any(&lost)?;
        Ok(Save { header, layers, trailing: self.trailing(&decoder)? })
    }

    fn load_writing_v1(&self, base: Option<&Save>, out: &mut dyn Write) -> Result<Save<'a>> {
        let decoder = Decoder::new(self.layout()?, base)?;
        let (header, trailing) = (self.header(base)?, self.trailing(&decoder)?);
        header.write_v1_start(out)?;
        let layers = decoder.layers_into(self.walk()?, out)?;
        out.write_all(&trailing)?;
        Ok(Save { header, layers, trailing })
    }

    fn proves(&self, part: Option<Layer>, bytes: &[u8]) -> Option<bool> {
        let layout = self.layout.as_ref().ok()?;
        let stored =
            part.map_or(layout.document_digest, |layer| layout.layer_digests[layer as usize]);
        // A match is proof by itself. A mismatch may be the fault of a header that nothing vouches for.
        Some(layout::digest(bytes) == stored).filter(|&matches| matches || self.front.proven)
    }

    fn with_line_endings_restored(&self) -> Result<Vec<u8>> {
        line_endings::restore(self.bytes, &self.front)
    }
}
