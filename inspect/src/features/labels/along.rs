//! A river's name, beside its straightest stretch.

use super::curve::Curve;
use super::styles::Style;
use super::{Block, Placer};
use crate::features::line::{self, Heading, Position, between, distance, evenly};
use crate::features::rivers::Course;

/// A river is named once this many sizes of type of it are shown.
const SHORTEST: f32 = 14.0;

impl Placer<'_> {
    pub(super) fn along(
        &self,
        name: &str,
        style: &Style,
        course: &Course,
        is_required: bool,
    ) -> Option<(Block, Curve)> {
        let (scale, unit) = (self.viewport.scale(), self.viewport.type_size);
        let pieces = course.pieces_within(self.viewport.region);
        let shown: f32 = pieces.iter().map(|it| line::length(&course.line[it.clone()])).sum();
        if shown * scale < SHORTEST * unit && !is_required {
            return None;
        }
        let block = self.blocks(name, style, style.sizes[0], style.tracking).swap_remove(0);
        let step = block.size / 2.0;
        let mut candidates = Vec::new();
        for piece in pieces {
            let pixels = course.line[piece.clone()].iter().map(|&at| self.viewport.pixel_of(at));
            let (pixels, widths) = (evenly(&Vec::from_iter(pixels), step), &course.widths[piece]);
            let count = (1.15 * block.width() / step) as usize + 2;
            for (start, stretch) in pixels.windows(count).enumerate() {
                let index = |step: usize| step * (widths.len() - 1) / pixels.len();
                let widths = &widths[index(start)..=index(start + count)];
                // A width of 0 is a lake.
                if widths.contains(&0.0) {
                    continue;
                }
                let half =
                    |start: f32, pick| widths.iter().copied().fold(start, pick) * scale / 2.0;
                let bank = [half(f32::MAX, f32::min as fn(_, _) -> _), half(0.0, f32::max)];
                let off_middle = ((start + count / 2) as f32 / pixels.len() as f32 - 0.55).abs();
                for (cost, curve) in curves_beside(stretch, &block, bank) {
                    let crossed = self.boundaries.share_crossed(&block, curve);
                    let is_legible = crossed < 0.5 || is_required;
                    candidates.extend(
                        is_legible.then_some((cost + 0.5 * off_middle + 4.0 * crossed, curve)),
                    );
                }
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (_, curve) = candidates.into_iter().find(|it| self.has_room(&block, it.1))?;
        Some((block, curve))
    }
}

/// The curves above and below a stretch of river, each with how poorly it follows it. The last
/// argument is how far the banks are from its line.
fn curves_beside(
    stretch: &[Position],
    block: &Block,
    [narrowest, widest]: [f32; 2],
) -> impl Iterator<Item = (f32, Curve)> {
    let (mut from, mut to) = (stretch[0], stretch[stretch.len() - 1]);
    if from.x > to.x {
        (from, to) = (to, from);
    }
    let (chord, half) = (Heading::new(between(from, to, 0.5), from, to), distance(from, to) / 2.0);
    let offsets = || stretch.iter().map(|&at| chord.locate(at));
    // A parabola's mean offset from its chord is two thirds of its greatest.
    let sag = 1.5 * offsets().map(|[_, below]| below).sum::<f32>() / stretch.len() as f32;
    let bend = (-sag / (half * half)).clamp(-0.35 / block.width(), 0.35 / block.width());
    let strays = || offsets().map(|[ahead, below]| below - bend * ahead * ahead);
    let (top, bottom) = (strays().fold(f32::MAX, f32::min), strays().fold(f32::MIN, f32::max));

    let wander = (bottom - top) / block.size;
    let (gap, cost) = (widest + 0.65 * block.size, wander + 0.5 * chord.direction.y.abs());
    let curve = |below| Curve { middle: Heading { at: chord.reach(0.0, below), ..chord }, bend };
    // A river that is broad enough carries its name.
    let sides = match narrowest > 0.5 * (block.size + bottom - top) {
        true => [(cost - 0.5, curve(top.midpoint(bottom))); 2],
        false => [(cost, curve(top - gap)), (cost + 0.3, curve(bottom + gap))],
    };
    let follows = wander < 1.6 && half > 0.42 * block.width();
    sides.into_iter().filter(move |_| follows)
}
