//! A name within its area: as large as fits, and along the area's shape.

use sov_savefmt::{Grid, Point, Size, Vector};

use super::beside::Misleads;
use super::curve::Curve;
use super::styles::Style;
use super::{Block, Placer, Viewport};
use crate::features::area::Area;
use crate::features::cells::{clearances, grid_of};
use crate::features::line::{Heading, Position, centre_of, distance, tile_under};

/// The slopes that are tried, each both ways.
const SLOPES: [f32; 7] = [0.0, 0.18, 0.4, 0.7, 1.15, 2.0, 4.0];
/// How far a label's ends may sink or rise, as a share of its width.
const SAGS: [f32; 5] = [0.0, 0.045, -0.045, 0.09, -0.09];
const MOST_CENTRES: usize = 28;
/// What a label loses if a border or a shore runs through all its letters. Its depth is worth 1.
const CROSSING: f32 = 2.0;

/// How far each pixel of the shown part of an area is from its edge, on a coarse grid.
struct Room {
    corner: Position,
    /// The side of a cell in pixels.
    cell: f32,
    clearances: Grid<f32>,
}

impl Room {
    const CELLS: f32 = 72.0;

    fn of(area: &Area, viewport: &Viewport) -> Self {
        let bounds = area.bounds();
        let pixel = |x: usize, y: usize| viewport.pixel_of(Point::new(x as f32, y as f32));
        let corner = pixel(bounds.origin.x, bounds.origin.y);
        let end = pixel(bounds.columns().end, bounds.rows().end);
        let (width, height) = (end.x - corner.x, end.y - corner.y);
        let cell = ((width * height).sqrt() / Self::CELLS).max(viewport.type_size / 5.0);
        let size = Size::new((width / cell).ceil() as usize, (height / cell).ceil() as usize);
        let tile = |x, y| {
            let at = centre_of(Point::new(x, y));
            let pixel = Point::new(corner.x + at.x * cell, corner.y + at.y * cell);
            tile_under(viewport.position_of(pixel))
        };
        let columns = Vec::from_iter((0..size.width).map(|x| tile(x, 0).x));
        let rows = Vec::from_iter((0..size.height).map(|y| tile(0, y).y));
        let mut is_inside = grid_of(size, std::iter::repeat(false));
        area.mark(&mut is_inside, [&columns, &rows], true);
        Self { corner, cell, clearances: clearances(size, is_inside.into_vec()) }
    }

    fn clearance(&self, pixel: Position) -> f32 {
        let at = Point::new(
            (pixel.x - self.corner.x) / self.cell,
            (pixel.y - self.corner.y) / self.cell,
        );
        let is_on_grid =
            at.x >= 0.0 && at.y >= 0.0 && self.clearances.size().contains(tile_under(at));
        let cells = if is_on_grid { self.clearances[tile_under(at)] } else { 0.0 };
        (cells - 0.5) * self.cell
    }

    /// Pixels deep inside, spread apart, the deepest first.
    fn centres(&self) -> Vec<Position> {
        let (size, depths) = (self.clearances.size(), self.clearances.tiles());
        let mut cells = Vec::from_iter((0..size.tiles()).filter(|&cell| depths[cell] > 0.0));
        let apart = 0.55 * (cells.len() as f32 / MOST_CENTRES as f32).sqrt();
        cells.sort_by_key(|&cell| !depths[cell].to_bits());
        let mut chosen: Vec<Position> = Vec::new();
        for at in cells.into_iter().map(|cell| centre_of(size.point_at(cell))) {
            if chosen.len() < MOST_CENTRES && chosen.iter().all(|&it| distance(it, at) >= apart) {
                chosen.push(at);
            }
        }
        let pixel =
            |at: Position| Heading::east(self.corner).reach(at.x * self.cell, at.y * self.cell);
        chosen.into_iter().map(pixel).collect()
    }
}

impl Placer<'_> {
    /// `near` is a tile that the name should keep close to.
    pub(super) fn inside(
        &self,
        name: &str,
        style: &Style,
        area: &Area,
        near: Option<Point>,
    ) -> Option<(Block, Curve)> {
        let shown = area.within(self.viewport.region);
        let breadth = shown.breadth() * self.viewport.scale() / self.viewport.type_size;
        if breadth < 2.0 {
            return None;
        }
        let room = Room::of(&shown, self.viewport);
        let centres = room.centres();
        let deepest = room.clearance(*centres.first()?);
        let near = near.filter(|&at| self.viewport.region.contains(at));
        let near = near.map(|at| self.viewport.pixel_of(centre_of(at)));
        let straying = |at| {
            near.map_or(0.0, |it| 0.4 * distance(at, it) / (breadth * self.viewport.type_size))
        };
        let centres = Vec::from_iter(centres.into_iter().map(|at| (at, straying(at))));

        let [least, greatest] = style.sizes;
        let largest = (0.3 * breadth.sqrt() + 0.025 * breadth).clamp(least, greatest);
        let scales =
            std::iter::successors(Some(largest), |&it| (it > least).then(|| least.max(it * 0.85)));
        let tries =
            scales.map(|scale| (scale, style.tracking)).chain([(least, style.tracking / 4.0)]);
        let mut best: Option<(f32, Block, Curve)> = None;
        for (scale, tracking) in tries {
            for block in self.blocks(name, style, scale, tracking) {
                let merit = 1.6 * scale / largest - 0.22 * block.lines.len() as f32;
                let to_beat = best.as_ref().map_or(f32::MIN, |best| best.0) - merit;
                let fit = Fit { room: &room, block: &block, deepest, style };
                if let Some((score, curve)) = self.best_curve(&fit, &centres, to_beat) {
                    best = Some((merit + score, block, curve));
                }
            }
        }
        best.map(|(_, block, curve)| (block, curve))
    }

    /// The radius in tiles of the largest circle within an area, which must have a tile.
    pub(super) fn greatest_clearance(&self, area: &Area) -> f32 {
        let room = Room::of(area, self.viewport);
        let cells = room.clearances.tiles().iter().copied().fold(0.0, f32::max);
        cells * room.cell / self.viewport.scale()
    }

    /// A small level name over the middle of an area that is too narrow to hold all of it.
    pub(super) fn across(
        &self,
        name: &str,
        style: &Style,
        area: &Area,
        misleads: Misleads,
    ) -> Option<(Block, Curve)> {
        let shown = area.within(self.viewport.region);
        if self.viewport.is_small(&shown) {
            return None;
        }
        let centres = Room::of(&shown, self.viewport).centres();
        let fitted = |block: Block| {
            let share_on_it = |curve: Curve| {
                let tiles = block.discs(curve).map(|it| tile_under(self.viewport.position_of(it)));
                let worth = |at| if shown.contains(at) { 1.0 } else { -f32::from(misleads(at)) };
                tiles.map(worth).sum::<f32>() / block.discs(curve).count() as f32
            };
            let curves =
                centres.iter().rev().map(|&at| Curve { middle: Heading::east(at), bend: 0.0 });
            let scored =
                curves.filter(|&it| self.has_room(&block, it)).map(|it| (share_on_it(it), it));
            let (share, curve) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
            (share >= 0.4).then_some((share, block, curve))
        };
        let blocks = self.blocks(name, style, style.sizes[0], style.tracking / 4.0).into_iter();
        let best = blocks.filter_map(fitted).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, block, curve)| (block, curve))
    }

    /// The free curve with the highest score, if that is above `to_beat`. Each centre has a cost.
    fn best_curve(
        &self,
        fit: &Fit,
        centres: &[(Position, f32)],
        mut to_beat: f32,
    ) -> Option<(f32, Curve)> {
        let (mut best, mut offsets) = (None, Vec::new());
        let slopes = SLOPES.into_iter().flat_map(|slope| [-slope, slope]).skip(1);
        for (slope, sag) in slopes.flat_map(|slope| SAGS.map(|sag| (slope, sag))) {
            let run = 1.0 / (1.0 + slope * slope).sqrt();
            let direction = Vector::new(run, slope * run);
            let cost =
                fit.style.levelness * (0.5 * direction.y.abs() + sag.abs()) + 0.2 * sag.abs();
            // Two lines are hard to read on a slant.
            let is_steep = slope.abs() * fit.style.levelness.max(0.7) > 0.3;
            if 1.0 - cost <= to_beat || fit.block.lines.len() > 1 && is_steep {
                continue;
            }
            let bend = 4.0 * sag / fit.block.width();
            let curve_at = |at| Curve { middle: Heading { at, direction }, bend };
            offsets.clear();
            offsets.extend(fit.block.discs(curve_at(Position::default())));
            for &(at, straying) in centres {
                let curve = curve_at(at);
                let crossed = || CROSSING * self.boundaries.share_crossed(fit.block, curve);
                let depth = fit.depth(at, &offsets, to_beat + cost + straying);
                let score = depth.map(|depth| depth - cost - straying);
                let score = score.map(|it| it - crossed()).filter(|&it| it > to_beat);
                if let Some(score) = score.filter(|_| self.has_room(fit.block, curve)) {
                    (best, to_beat) = (Some((score, curve)), score);
                }
            }
        }
        best
    }
}

/// A block, and the area that it is tried in.
struct Fit<'a> {
    room: &'a Room,
    block: &'a Block,
    deepest: f32,
    style: &'a Style,
}

impl Fit<'_> {
    /// How deep inside the block lies, from 0 to 1, with its letters at these offsets from `middle`.
    /// There is no answer if it leaves the area, or lies no deeper than `needed`.
    fn depth(&self, middle: Position, offsets: &[Position], needed: f32) -> Option<f32> {
        let (count, margin) = (offsets.len(), self.style.margin * self.block.size);
        let (mut sum, mut least) = (self.deepest * count as f32, f32::INFINITY);
        let (per_letter, mut depth) = (0.6 / count as f32, 0.0);
        // Letters not yet measured count as deepest, so most places fail at their two ends.
        for index in [count - 1].into_iter().chain(0..count - 1) {
            let at = Point::new(middle.x + offsets[index].x, middle.y + offsets[index].y);
            let clearance = self.room.clearance(at);
            (sum, least) = (sum + clearance - self.deepest, least.min(clearance));
            depth = per_letter * sum + 0.4 * least;
            if clearance < margin || depth <= needed * self.deepest {
                return None;
            }
        }
        Some(depth / self.deepest)
    }
}
