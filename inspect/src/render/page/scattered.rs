//! Where the symbols of resources and strategic points go, so that none covers another.

use sov_savefmt::{Layer, Point, Rect, Resource, parallel};

use super::Painter;
use crate::features::labels::{Space, named_points};
use crate::features::line::centre_of;
use crate::features::{Features, Position};
use crate::render::symbols::Symbol;

/// The rarest first, each with the share of a square that it must cover to be shown there.
const RESOURCES: [(Resource, f32); 7] = [
    (Resource::Gold, 0.0),
    (Resource::Iron, 0.08),
    (Resource::Fish, 0.03),
    (Resource::Fur, 0.3),
    (Resource::Stone, 0.3),
    (Resource::Fertile, 0.4),
    (Resource::Timber, 0.4),
];

impl Painter<'_> {
    /// The points that labels name. They have left room for these.
    pub(super) fn named_points(&self, features: &Features) -> Vec<(Symbol, Position)> {
        let points = named_points(features, &self.viewport).into_iter();
        points.map(|(kind, at)| (Symbol::Point(kind), at)).collect()
    }

    /// Takes the room for a symbol on the first of these tiles that has it.
    fn settle(&self, space: &mut Space, tiles: &[Point]) -> Option<Position> {
        let radius = 1.15 * self.viewport.symbol_radius();
        let mut pixels = tiles.iter().map(|&tile| self.viewport.pixel_of(centre_of(tile)));
        pixels.find(|&at| space.is_free(at, radius)).inspect(|&at| space.take(at, radius))
    }

    /// Where points crowd, the most valuable are shown.
    pub(super) fn points(&self, space: &mut Space) -> Vec<(Symbol, Position)> {
        let mut points = self.scene.points.to_vec();
        points.sort_by(|a, b| b.value.total_cmp(&a.value));
        let placed = points.iter().filter(|it| self.viewport.region.contains(it.position()));
        placed
            .filter_map(|it| Some((Symbol::Point(it.kind), self.settle(space, &[it.position()])?)))
            .collect()
    }

    /// A symbol for each square of the map, on a tile of the rarest resource that it has enough of.
    pub(super) fn resources(&self, space: &mut Space) -> Vec<(Symbol, Position)> {
        let region = self.viewport.region;
        let side = (3.6 * self.unit() / self.viewport.scale())
            .ceil()
            .min(region.size.width.max(region.size.height) as f32) as usize;
        let rows = parallel::map(region.rows().step_by(side).enumerate(), |(row, y)| {
            // Staggered rows look less like wallpaper.
            let (first, end) = (region.origin.x + row % 2 * (side / 2), region.columns().end);
            let lefts = (first > region.origin.x)
                .then_some(region.origin.x)
                .into_iter()
                .chain((first..end).step_by(side));
            let height = side.min(region.rows().end - y);
            let square =
                |x| Rect::new(x, y, end.min(if x < first { first } else { x + side }) - x, height);
            Vec::from_iter(lefts.filter_map(|x| self.deposit(square(x))))
        });
        let mut deposits = rows.concat();
        deposits.sort_by_key(|deposit| deposit.0);
        let symbol = |rank: usize| Symbol::Resource(RESOURCES[rank].0);
        deposits
            .iter()
            .filter_map(|(rank, tiles)| Some((symbol(*rank), self.settle(space, tiles)?)))
            .collect()
    }

    /// The position in [`RESOURCES`] of what to show in a square, and some of its tiles there.
    fn deposit(&self, square: Rect) -> Option<(usize, Vec<Point>)> {
        const TRIES: usize = 12;
        let row = |y| &self.scene.bytes(Layer::ResourceType)[self.scene.row_tiles(square, y)];
        let count =
            |id: u8| square.rows().map(|y| memchr::memchr_iter(id, row(y)).count()).sum::<usize>();
        let (rank, id, count) =
            RESOURCES.into_iter().enumerate().find_map(|(rank, (it, share))| {
                let count = count(it as u8);
                (count as f32 > share * square.size.tiles() as f32)
                    .then_some((rank, it as u8, count))
            })?;
        let tiles = square.rows().flat_map(|y| {
            memchr::memchr_iter(id, row(y)).map(move |x| Point::new(square.origin.x + x, y))
        });
        let mut tiles = Vec::from_iter(tiles.step_by(count.div_ceil(TRIES) | 1));
        let off =
            |at: usize, start: usize, length: usize| (2 * (at - start)).abs_diff(length).pow(2);
        tiles.sort_by_key(|at| {
            off(at.x, square.origin.x, square.size.width)
                + off(at.y, square.origin.y, square.size.height)
        });
        Some((rank, tiles))
    }
}
