//! A frame: one part of a save, which says what it is and checks itself.

use std::ops::Range;

use crate::Layer;

/// What every frame of a version 2 file starts with.
pub const FRAME_MAGIC: &[u8; 4] = b"SOVF";
const HEAD: usize = 12;
/// The bytes of a frame that are not its data.
pub(super) const OVERHEAD: usize = HEAD + 4;

/// What a frame holds. A file has its frames in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Document,
    Band(Layer, u16),
    Trailing(u16),
    DocumentCopy,
    HeaderCopy,
}

impl Slot {
    /// What the frame's checksum starts from. The header's checksum keeps out the frames of any other
    /// save, but the header's copy must check alone.
    pub fn initial_crc(self, header_crc: u32) -> u32 {
        if self == Self::HeaderCopy { 0 } else { header_crc }
    }

    fn code(self) -> (u8, u16) {
        match self {
            Self::Document => (b'D', 0),
            Self::Band(layer, band) => (layer as u8, band),
            Self::Trailing(piece) => (b'T', piece),
            Self::DocumentCopy => (b'D', 1),
            Self::HeaderCopy => (b'H', 0),
        }
    }

    fn from_code(part: u8, index: u16) -> Option<Self> {
        Some(match (part, index) {
            (b'D', 0) => Self::Document,
            (b'T', piece) => Self::Trailing(piece),
            (b'D', 1) => Self::DocumentCopy,
            (b'H', 0) => Self::HeaderCopy,
            (layer, band) => Self::Band(*Layer::ALL.get(usize::from(layer))?, band),
        })
    }
}

/// A slot's stored bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part<D> {
    pub slot: Slot,
    /// Whether the data is a difference from the base.
    pub on_base: bool,
    pub data: D,
}

impl<D: AsRef<[u8]>> Part<D> {
    /// The bytes that go before and after the data.
    pub fn framing(&self, header_crc: u32) -> ([u8; HEAD], [u8; 4]) {
        let (part, index) = self.slot.code();
        let mut head = [0; HEAD];
        head[..4].copy_from_slice(FRAME_MAGIC);
        head[4..6].copy_from_slice(&[part, u8::from(self.on_base)]);
        head[6..8].copy_from_slice(&index.to_le_bytes());
        head[8..].copy_from_slice(&(self.data.as_ref().len() as u32).to_le_bytes());
        let mut crc = crc32fast::Hasher::new_with_initial(self.slot.initial_crc(header_crc));
        crc.update(&head);
        crc.update(self.data.as_ref());
        (head, crc.finalize().to_le_bytes())
    }
}

/// A frame as a file claims it to be.
#[derive(Clone, Debug)]
pub(super) struct Frame<'a> {
    pub part: Part<&'a [u8]>,
    pub bytes: Range<usize>,
    crc: [u8; 4],
}

impl<'a> Frame<'a> {
    /// What the bytes at `start` claim to be, with the length of the data in place of the data.
    pub fn claim(file: &[u8], start: usize) -> Option<Part<usize>> {
        let head = file.get(start..)?.strip_prefix(FRAME_MAGIC)?;
        let [part, on_base @ (0 | 1), low, high, length @ ..] = *head.first_chunk::<8>()? else {
            return None;
        };
        let slot = Slot::from_code(part, u16::from_le_bytes([low, high]))?;
        Some(Part { slot, on_base: on_base == 1, data: u32::from_le_bytes(length) as usize })
    }

    /// The frame at `start`, if one fits there. Its checksum is not looked at.
    pub fn at(file: &'a [u8], start: usize) -> Option<Self> {
        let Part { slot, on_base, data: length } = Self::claim(file, start)?;
        let (data, rest) = file[start + HEAD..].split_at_checked(length)?;
        let (crc, bytes) = (*rest.first_chunk()?, start..start + OVERHEAD + length);
        Some(Self { part: Part { slot, on_base, data }, bytes, crc })
    }

    /// The frames that follow each other from `start` on, unchecked.
    pub fn chain(file: &'a [u8], start: usize) -> impl Iterator<Item = Self> {
        std::iter::successors(Self::at(file, start), |frame| Self::at(file, frame.bytes.end))
    }

    /// The frame for `slot` among `frames` that are in order.
    pub fn among(frames: &[Self], slot: Slot) -> Option<&Self> {
        frames.binary_search_by_key(&slot, |frame| frame.part.slot).ok().map(|at| &frames[at])
    }

    pub fn is_intact(&self, header_crc: u32) -> bool {
        self.part.framing(header_crc).1 == self.crc
    }
}

/// Finds intact frames among damage.
pub(super) struct Finder<'a> {
    file: &'a [u8],
    header_crc: u32,
    /// Frames may claim to overlap, so checking them all could take quadratic time.
    bytes_left_to_check: u64,
}

impl<'a> Finder<'a> {
    pub fn new(file: &'a [u8], header_crc: u32) -> Self {
        Self { file, header_crc, bytes_left_to_check: 16 * file.len() as u64 }
    }

    /// The first intact frame at or after `from` whose slot is `wanted`.
    pub fn next(&mut self, from: usize, wanted: impl Fn(Slot) -> bool) -> Option<Frame<'a>> {
        for offset in memchr::memmem::find_iter(self.file.get(from..)?, FRAME_MAGIC) {
            let frame = Frame::at(self.file, from + offset);
            let Some(frame) = frame.filter(|frame| wanted(frame.part.slot)) else { continue };
            self.bytes_left_to_check =
                self.bytes_left_to_check.checked_sub(frame.bytes.len() as u64)?;
            if frame.is_intact(self.header_crc) {
                return Some(frame);
            }
        }
        None
    }
}
