//! The changes between two lists, drawn over the grid of lands.

use sov_savefmt::items::{Change, ChangeKind, Diff, Item, LAND_SIDE, LandKey};
use sov_savefmt::{Point, Rect, Result, Rgb, Size};

use crate::render::{Font, Picture};

const LONGEST_SIDE: f64 = 1400.0;
const LARGEST_LAND: f64 = 700.0;
/// Grid lines come no closer than this, so on a wide view only some lands have them.
const SMALLEST_CELL: f64 = 70.0;
const MARGIN: usize = 24;
const KEY_HEIGHT: usize = 44;
const NARROWEST: usize = 720;
/// Past this many, arrows would only paint over each other.
const MOST_DRAWN: usize = 20_000;
const MOST_LABELLED: usize = 80;
/// Lands further out than this are drawn at the edge.
const FURTHEST_LAND: i64 = 1 << 40;

const PAPER: Rgb = [255, 255, 255];
const GROUND: Rgb = [238, 243, 232];
const GRID: Rgb = [150, 164, 146];
const INK: Rgb = [40, 40, 40];

/// What a change looks like from above.
#[derive(Clone, Copy)]
enum Mark {
    Moved,
    ChangedLayer,
    Arrived,
    Left,
    Altered,
}

impl Mark {
    const ALL: [Self; 5] =
        [Self::Moved, Self::ChangedLayer, Self::Arrived, Self::Left, Self::Altered];

    /// Colours that stay apart for colour-blind readers.
    fn look(self) -> (Rgb, &'static str) {
        match self {
            Self::Moved => ([0, 94, 170], "moved"),
            Self::ChangedLayer => ([170, 68, 153], "other layer"),
            Self::Arrived => ([0, 140, 100], "added, dropped"),
            Self::Left => ([213, 94, 0], "removed, taken"),
            Self::Altered => ([120, 100, 30], "changed"),
        }
    }

    fn draw(self, picture: &mut Picture, [from, to]: [Point<i32>; 2], width: u32) -> Result<()> {
        let mut pen = picture.pen(self.look().0)?;
        let radius = 2 * width + 1;
        match self {
            Self::Moved | Self::ChangedLayer if from != to => {
                pen.diamond(from, width + 1);
                pen.arrow(from, to, width);
            }
            Self::Moved | Self::Arrived => pen.diamond(to, radius + 1),
            Self::ChangedLayer | Self::Altered => pen.ring(to, radius, width),
            Self::Left => {
                for (x, y) in [(1, 1), (1, -1)].map(|(x, y)| (x * radius as i32, y * radius as i32))
                {
                    pen.line(Point::new(to.x - x, to.y - y), Point::new(to.x + x, to.y + y), width);
                }
            }
        }
        Ok(())
    }
}

/// A change that shows on the map.
struct Move<'a> {
    mark: Mark,
    item: Item<'a>,
    ends: [Point<f64>; 2],
}

impl<'a> Move<'a> {
    fn of(change: Change<'a>) -> Option<Self> {
        let [before, after] = [change.before, change.after].map(|it| it.filter(Item::is_placed));
        let mark = match (before, after, change.change) {
            (None, ..) => Mark::Arrived,
            (_, None, _) => Mark::Left,
            (.., ChangeKind::Moved) => Mark::Moved,
            (.., ChangeKind::Transferred) => Mark::ChangedLayer,
            _ => Mark::Altered,
        };
        let item = after.or(before)?;
        Some(Self { mark, item, ends: [before.unwrap_or(item).position, item.position] })
    }
}

/// The lands in view, and how large they are drawn.
struct Sheet {
    first: LandKey,
    lands: Size<f64>,
    land_pixels: f64,
}

impl Sheet {
    fn around(moves: &[Move]) -> Self {
        let lands = || moves.iter().flat_map(|it| it.ends).map(LandKey::of);
        let span = |along: fn(LandKey) -> i64| {
            let places = || lands().map(along).map(|at| at.clamp(-FURTHEST_LAND, FURTHEST_LAND));
            let first = places().min().unwrap_or(0);
            (first, (places().max().unwrap_or(0) - first + 1) as f64)
        };
        let ((x, width), (y, height)) = (span(|land| land.x), span(|land| land.y));
        let land_pixels = (LONGEST_SIDE / width.max(height)).min(LARGEST_LAND);
        Self { first: LandKey::new(x, y), lands: Size::new(width, height), land_pixels }
    }

    fn pixels(&self, lands: f64) -> usize {
        (lands * self.land_pixels).round() as usize
    }

    fn area(&self) -> Rect {
        let [width, height] =
            [self.lands.width, self.lands.height].map(|it| self.pixels(it).max(1));
        Rect::new(MARGIN, MARGIN, width, height)
    }

    fn place(&self, position: Point<f64>) -> Point<i32> {
        let along = |at: f64, first: i64, count: f64| {
            (MARGIN + self.pixels((at / LAND_SIDE - first as f64).clamp(0.0, count))) as i32
        };
        let x = along(position.x, self.first.x, self.lands.width);
        Point::new(x, along(position.y, self.first.y, self.lands.height))
    }

    fn draw_grid(&self, picture: &mut Picture) -> Result<()> {
        let (area, stride) = (self.area(), (SMALLEST_CELL / self.land_pixels).ceil() as u64);
        let lines = |count: f64| {
            let lands =
                (0..).map(move |line| line * stride).take_while(move |at| *at < count as u64);
            lands.map(|land| (land as i64, MARGIN + self.pixels(land as f64)))
        };
        picture.pen(GROUND)?.rect(area);
        let mut pen = picture.pen(GRID)?;
        for (_, x) in lines(self.lands.width).chain([(0, area.columns().end)]) {
            pen.rect(Rect::new(x, MARGIN, 1, area.size.height + 1));
        }
        for (_, y) in lines(self.lands.height).chain([(0, area.rows().end)]) {
            pen.rect(Rect::new(MARGIN, y, area.size.width + 1, 1));
        }
        for (row, y) in lines(self.lands.height) {
            for (column, x) in lines(self.lands.width) {
                let name = LandKey::new(self.first.x + column, self.first.y + row).to_string();
                if Font::SMALL.measure(&name).width < self.pixels(stride as f64) - 4 {
                    pen.text(Point::new(x + 4, y + 3), &name, Font::SMALL);
                }
            }
        }
        Ok(())
    }
}

/// Draws each move as an arrow, and marks where items came, went or changed.
pub fn draw_moves(diff: &Diff) -> Result<Picture> {
    let moves: Vec<Move> = diff.changes().filter_map(Move::of).collect();
    let sheet = Sheet::around(&moves);
    let area = sheet.area();
    let width = (area.columns().end + MARGIN).max(NARROWEST);
    let mut picture = Picture::new(Size::new(width, area.rows().end + MARGIN + KEY_HEIGHT), PAPER)?;
    sheet.draw_grid(&mut picture)?;

    let is_sparse = moves.len() <= MOST_LABELLED;
    let drawn = moves.iter().step_by(moves.len().div_ceil(MOST_DRAWN).max(1));
    let mut caption = format!("{} of {} changes drawn", drawn.len(), diff.len());
    for Move { mark, ends, .. } in drawn {
        mark.draw(&mut picture, ends.map(|end| sheet.place(end)), if is_sparse { 2 } else { 1 })?;
    }
    if is_sparse {
        draw_labels(&mut picture, &sheet, &moves)?;
    }
    if moves.len() < diff.len() {
        caption += &format!("; {} with no place on the map", diff.len() - moves.len());
    }
    draw_key(&mut picture, area.rows().end + MARGIN - 6, &caption)?;
    Ok(picture)
}

/// Names each item on the first side of its mark that is free, if one is.
fn draw_labels(picture: &mut Picture, sheet: &Sheet, moves: &[Move]) -> Result<()> {
    const GAP: usize = 9;
    let (page, mut taken) = (picture.size(), Vec::<Rect>::new());
    let overlap = |a: &Rect, b: &Rect| {
        let both = a.union(*b).size;
        both.width < a.size.width + b.size.width && both.height < a.size.height + b.size.height
    };
    for Move { item, ends, .. } in moves {
        let label: String = format!("{} {}", item.kind, item.id).chars().take(32).collect();
        let (size, end) = (Font::SMALL.measure(&label), sheet.place(ends[1]));
        let (x, y) = (end.x as usize, end.y as usize);
        let (left, above) = (x.saturating_sub(GAP + size.width), y - size.height - 2);
        let corners = [(x + GAP, above), (x + GAP, y + 3), (left, above), (left, y + 3)];
        let mut places = corners.map(|(x, y)| Rect { origin: Point::new(x, y), size }).into_iter();
        let is_free =
            |it: &Rect| it.columns().end < page.width && !taken.iter().any(|b| overlap(it, b));
        if let Some(place) = places.find(is_free) {
            picture.pen(INK)?.text(place.origin, &label, Font::SMALL);
            taken.push(place);
        }
    }
    Ok(())
}

fn draw_key(picture: &mut Picture, top: usize, caption: &str) -> Result<()> {
    const SAMPLE: usize = 24;
    let mut left = MARGIN;
    for mark in Mark::ALL {
        let ends = [left, left + SAMPLE].map(|x| Point::new(x as i32, top as i32 + 6));
        mark.draw(picture, ends, 2)?;
        picture.pen(INK)?.text(Point::new(left + SAMPLE + 11, top), mark.look().1, Font::SMALL);
        left += SAMPLE + 28 + Font::SMALL.measure(mark.look().1).width;
    }
    picture.pen(INK)?.text(Point::new(MARGIN, top + 22), caption, Font::SMALL);
    Ok(())
}
