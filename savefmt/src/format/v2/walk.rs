//! Walking the frames of a file: which are intact, and what the gaps between them held.

use std::ops::Range;

use super::frame::{self, Finder, Frame, Slot};
use super::front::Front;
use super::layout::Layout;
use crate::format::trailing_bytes;
use crate::{Code, Content, Finding, Region, RegionState, Survey, TileRun};

/// What a walk found after the header.
pub(super) struct Walk<'a> {
    /// The intact frames, in slot order.
    frames: Vec<Frame<'a>>,
    /// The slots that damage took or, in a delta, may have taken. In order.
    lost: Vec<Slot>,
    /// The first byte that is not part of the save.
    pub end: usize,
    pub survey: Survey,
}

/// How long the file should be. Only the header's copy knows its own length.
pub(super) fn stated_length(file: &[u8], front: &Front, layout: &Layout) -> u64 {
    let copy_start = front.end() as u64 + layout.payload_bytes;
    let claim = usize::try_from(copy_start).ok().and_then(|start| Frame::claim(file, start));
    let copy = claim.filter(|copy| copy.slot == Slot::HeaderCopy && copy.data <= front.end() + 64);
    copy_start + (frame::OVERHEAD + copy.map_or(0, |copy| copy.data)) as u64
}

fn truncation(found: usize, expected: u64) -> Finding {
    let mut finding =
        Finding::new(Code::Truncated, format!("expected {expected} bytes, found {found}"));
    finding.place.bytes = Some(found as u64..expected);
    finding
}

impl<'a> Walk<'a> {
    pub fn new(file: &'a [u8], front: &Front, layout: &Layout) -> Self {
        let slots = layout.slots();
        let frames = intact_frames(file, front, &slots);
        let mut walk = Self {
            frames: Vec::new(),
            lost: Vec::new(),
            end: file.len(),
            survey: Survey::default(),
        };
        let (mut at, mut unseen) = (front.end().min(file.len()), &slots[..]);
        for frame in &frames {
            let (skipped, rest) =
                unseen.split_at(unseen.partition_point(|slot| *slot < frame.part.slot));
            if frame.bytes.start > at || (layout.base.is_none() && !skipped.is_empty()) {
                let bytes = at.min(frame.bytes.start)..frame.bytes.start;
                walk.note_gap(file, layout, bytes.clone(), skipped, mismatch(bytes));
            }
            let content = layout.content(frame.part.slot);
            walk.survey.regions.push(Region::new(
                frame.bytes.clone(),
                content,
                RegionState::Verified,
            ));
            (at, unseen) = (frame.bytes.end, &rest[1..]);
        }
        let stated = stated_length(file, front, layout);
        if unseen.is_empty() {
            walk.end = at;
            walk.check_totals(&frames, front, stated);
        } else if stated > file.len() as u64 {
            walk.note_gap(file, layout, at..file.len(), unseen, truncation(file.len(), stated));
            let missing = file.len() as u64..stated;
            walk.survey.regions.push(Region {
                bytes: missing,
                content: Content::Unknown,
                state: RegionState::Missing,
            });
        } else {
            walk.note_gap(file, layout, at..file.len(), unseen, mismatch(at..file.len()));
        }
        if layout.trailing_bytes > 0 {
            walk.survey.findings.push(trailing_bytes(layout.trailing_bytes));
        }
        walk.survey.note_trailing(walk.end, file.len());
        Self { frames, ..walk }
    }

    pub fn frame(&self, slot: Slot) -> Option<&Frame<'a>> {
        Frame::among(&self.frames, slot)
    }

    pub fn may_have_lost(&self, slot: Slot) -> bool {
        self.lost.binary_search(&slot).is_ok()
    }

    /// A delta's frames can vanish whole without leaving a gap.
    fn check_totals(&mut self, frames: &[Frame], front: &Front, stated: u64) {
        if self.survey.findings.is_empty() && front.findings.is_empty() && stated != self.end as u64
        {
            let message =
                format!("expected {stated} bytes, found {}: frames were dropped", self.end);
            let bytes = frames[0].bytes.start..self.end;
            self.survey.findings.push(Finding::new(Code::Checksum, message).at_bytes(bytes));
        }
    }

    fn note_gap(
        &mut self,
        file: &[u8],
        layout: &Layout,
        bytes: Range<usize>,
        slots: &[Slot],
        mut finding: Finding,
    ) {
        let mut at = bytes.start;
        for frame in Frame::chain(&file[..bytes.end], at) {
            if slots.binary_search(&frame.part.slot).is_err() {
                break;
            }
            at = frame.bytes.end;
            let content = layout.content(frame.part.slot);
            self.survey.regions.push(Region::new(frame.bytes, content, RegionState::Damaged));
        }
        if at < bytes.end {
            self.survey.regions.push(Region::new(
                at..bytes.end,
                Content::Unknown,
                RegionState::Damaged,
            ));
        }
        let contents = joined(slots.iter().map(|slot| layout.content(*slot)));
        let describe = |content: &Content| match content {
            Content::Tiles(run) if run.tiles.len() < layout.size.tiles() => {
                format!("{} rows {:?}", run.layer, layout.size.area_of(run.tiles.clone()).rows())
            }
            Content::Document => "a copy of the document".to_owned(),
            whole => whole.to_string(),
        };
        if !contents.is_empty() {
            let verdict = if layout.base.is_some() { "in doubt" } else { "lost" };
            let list = contents.iter().map(describe).collect::<Vec<_>>().join(", ");
            finding.message += &format!("; {verdict}: {list}");
        }
        if let Some(Content::Tiles(run)) =
            contents.iter().find(|content| matches!(content, Content::Tiles(_)))
        {
            finding = finding.at_tiles(run.layer, layout.size.area_of(run.tiles.clone()));
        }
        self.survey.findings.push(finding);
        self.lost.extend(slots);
    }
}

fn mismatch(bytes: Range<usize>) -> Finding {
    let message = match bytes.len() {
        0 => "frames were dropped".to_owned(),
        length => format!("{length} bytes match no checksum"),
    };
    Finding::new(Code::Checksum, message).at_bytes(bytes)
}

fn intact_frames<'a>(file: &'a [u8], front: &Front, slots: &[Slot]) -> Vec<Frame<'a>> {
    let mut finder = Finder::new(file, front.crc);
    let mut frames: Vec<Frame> = Vec::new();
    // Damage to the header may have moved the frames either way.
    let mut at = if front.findings.is_empty() { front.end() } else { 0 };
    let mut last = None;
    while last != Some(Slot::HeaderCopy) {
        let wanted = |slot| Some(slot) > last && slots.binary_search(&slot).is_ok();
        let Some(frame) = finder.next(at, wanted) else { break };
        at = frame.bytes.end;
        last = Some(frame.part.slot);
        if frame.part.slot != Slot::HeaderCopy || front.is_copied_in(&frame) {
            frames.push(frame);
        }
    }
    frames
}

/// `contents` with neighbouring bands, and repeats, made one.
fn joined(contents: impl Iterator<Item = Content>) -> Vec<Content> {
    let mut contents: Vec<Content> = contents.collect();
    contents.dedup_by(|next, kept| match (kept, next) {
        (Content::Tiles(kept), Content::Tiles(next)) => TileRun::absorb(kept, next),
        (kept, next) => kept == next,
    });
    contents
}
