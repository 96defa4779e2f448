//! How the later of two saves differs: its tiles, and the differences in words.

use std::cmp::Reverse;

use serde_json::{Value, json};
use sov_savefmt::{Layer, Layers, Point, Rect, Result, Size, parallel};

use super::Subject;
use crate::diff::{SaveDiff, state_change_in_words};
use crate::features::{Area, Run};
use crate::lists::ChangeInWords;
use crate::support::wording::counted;

/// The lines of a section that are listed.
const MOST_LISTED: usize = 500;
/// Changes in squares of this many tiles that touch count as one place.
const SQUARE: usize = 16;

pub(super) struct Changes {
    /// The extent that both maps cover.
    pub size: Size,
    /// The tiles that differ in any layer.
    pub tiles: Area,
    pub sections: Vec<Value>,
}

impl Changes {
    pub fn between(subjects: [&Subject; 2]) -> Result<Self> {
        let with_headers = subjects.iter().all(|subject| subject.has_header());
        let (before, after) = (subjects[0].save(with_headers)?, subjects[1].save(with_headers)?);
        let [a, b] = [&before, &after].map(|save| save.layers.size());
        let size = Size::new(a.width.min(b.width), a.height.min(b.height));
        let tiles = changed_tiles([&before.layers, &after.layers], size);
        let diff = SaveDiff::between(&before, &after, &Default::default());

        let places = places(&tiles).into_iter().map(|(count, area)| {
            let middle = Point::new(
                area.origin.x + area.size.width / 2,
                area.origin.y + area.size.height / 2,
            );
            (format!("{} around {middle}", counted(count, "tile")), Some(area))
        });
        let mut sections = vec![section("Places", places.len(), places)];
        let in_words = diff.sections(&str::to_owned);
        sections.extend(in_words.map(|it| section(&it.title, it.lines.len(), it.lines)));
        if let Some(items) = diff.items.as_ref().map(|items| items.changes()) {
            let listed = Vec::from_iter(0..items.len().min(MOST_LISTED));
            let lines = items
                .changes_at(&listed)
                .map(|it| (format!("{}: {}", it.change, ChangeInWords(it)), None));
            sections.push(section("Items", items.len(), lines));
        }
        if let Some(state) = &diff.state {
            let lines = state.changes.iter().map(|it| (state_change_in_words(it), None));
            sections.push(section("Flags and tags", lines.len(), lines));
        }
        Ok(Self { size, tiles, sections: sections.into_iter().flatten().collect() })
    }
}

fn section(
    title: &str,
    total: usize,
    lines: impl Iterator<Item = (String, Option<Rect>)>,
) -> Option<Value> {
    let lines = lines.take(MOST_LISTED).map(|(text, area)| json!({ "text": text, "area": area }));
    (total > 0).then(|| json!({ "title": title, "total": total, "lines": Value::from_iter(lines) }))
}

fn changed_tiles(sides: [&Layers; 2], size: Size) -> Area {
    let rows = parallel::map(0..size.height, |y| {
        let mut differs = vec![false; size.width];
        for layer in Layer::ALL {
            let bytes = layer.tile_bytes();
            let [a, b] = sides
                .map(|it| &it.bytes(layer)[y * it.size().width * bytes..][..size.width * bytes]);
            if a != b {
                let pairs = a.chunks_exact(bytes).zip(b.chunks_exact(bytes));
                differs.iter_mut().zip(pairs).for_each(|(differs, (a, b))| *differs |= a != b);
            }
        }
        let mut end = 0;
        let runs = differs.chunk_by(|a, b| a == b).filter_map(|run| {
            end += run.len();
            run[0].then(|| Run::new(y, end - run.len()..end))
        });
        Vec::from_iter(runs)
    });
    rows.into_iter().flatten().collect()
}

/// How many tiles each place has, and their bounds. The largest comes first.
fn places(tiles: &Area) -> Vec<(usize, Rect)> {
    let mut squares = std::collections::BTreeMap::<_, (usize, Rect)>::new();
    for run in tiles.runs() {
        let (y, columns) = (run.y as usize, run.columns());
        for column in columns.start / SQUARE..columns.end.div_ceil(SQUARE) {
            let x = columns.start.max(column * SQUARE);
            let part = Rect::new(x, y, columns.end.min((column + 1) * SQUARE) - x, 1);
            let square = squares.entry((y / SQUARE, column)).or_insert((0, part));
            *square = (square.0 + part.size.width, square.1.union(part));
        }
    }
    let changed: Area =
        squares.keys().map(|&(row, column)| Run::new(row, column..column + 1)).collect();
    let place = |part: &Area| {
        part.points().map(|at| squares[&(at.y, at.x)]).reduce(|a, b| (a.0 + b.0, a.1.union(b.1)))
    };
    let mut places = Vec::from_iter(changed.parts().iter().filter_map(place));
    places.sort_by_key(|place| Reverse(place.0));
    places
}
