//! The layers, as the questions that finding features asks of them.

use std::ops::Range;

use sov_savefmt::{Float, Layer, Layers, Point, Size, UNCLAIMED, parallel};

use super::area::{Area, Run};

/// The rows that one thread takes at a time.
const BAND_ROWS: usize = 128;

/// A world's layers with its sea level.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub layers: &'a Layers<'a>,
    /// The highest elevation that is not land.
    pub sea: f32,
}

impl Terrain<'_> {
    pub fn size(&self) -> Size {
        self.layers.size()
    }

    /// The side of a square map with as many tiles. What is notable is measured against it.
    pub fn side(&self) -> f32 {
        (self.size().tiles() as f32).sqrt()
    }

    pub fn height(&self, at: Point) -> f32 {
        f32::from_le_bytes(self.layers.elevation()[self.size().index_of(at)])
    }

    pub fn is_land(&self, at: Point) -> bool {
        self.height(at) > self.sea
    }

    pub fn owner(&self, at: Point) -> Option<u8> {
        let owner = self.layers.bytes(Layer::Ownership)[self.size().index_of(at)];
        (owner != UNCLAIMED).then_some(owner)
    }

    pub(super) fn heights(&self, y: usize) -> &[Float] {
        &self.layers.elevation()[self.row(y)]
    }

    pub(super) fn land(&self) -> Area {
        self.area_where(|y, marks| {
            for (mark, &height) in marks.iter_mut().zip(self.heights(y)) {
                *mark = u8::from(f32::from_le_bytes(height) > self.sea);
            }
        })
    }

    /// The land that rivers and lakes cover.
    pub(super) fn fresh_water(&self) -> Area {
        self.area_where(|y, marks| {
            let rivers = &self.layers.bytes(Layer::RiverMask)[self.row(y)];
            for ((mark, &height), &river) in marks.iter_mut().zip(self.heights(y)).zip(rivers) {
                *mark = u8::from(f32::from_le_bytes(height) > self.sea) & u8::from(river == 1);
            }
        })
    }

    /// Each nation's tiles among these parts of rows, by its number.
    pub fn territories(&self, parts: Vec<Range<usize>>) -> Vec<Area> {
        let mut runs = vec![Vec::new(); UNCLAIMED.into()];
        for part in parts {
            let start = self.size().point_at(part.start);
            for (owner, columns) in runs_of(&self.layers.bytes(Layer::Ownership)[part]) {
                if let Some(runs) = runs.get_mut(usize::from(owner)) {
                    runs.push(Run::new(start.y, start.x + columns.start..start.x + columns.end));
                }
            }
        }
        runs.into_iter().map(Area::from_iter).collect()
    }

    fn row(&self, y: usize) -> Range<usize> {
        y * self.size().width..(y + 1) * self.size().width
    }

    /// The tiles that `mark` sets to 1, given a row's number.
    fn area_where(&self, mark: impl Fn(usize, &mut [u8]) + Sync) -> Area {
        let Size { width, height } = self.size();
        let bands = parallel::map((0..height).step_by(BAND_ROWS), |top| {
            let (mut marks, mut runs) = (vec![0; width], Vec::new());
            for y in top..height.min(top + BAND_ROWS) {
                mark(y, &mut marks);
                runs.extend(runs_of(&marks).filter(|run| run.0 == 1).map(|run| Run::new(y, run.1)));
            }
            runs
        });
        bands.into_iter().flatten().collect()
    }
}

/// Each run of equal bytes, with its value.
fn runs_of(bytes: &[u8]) -> impl Iterator<Item = (u8, Range<usize>)> {
    const AT_ONCE: usize = 16;
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, value) = (end, *bytes.get(end)?);
        let chunks = bytes[end..].as_chunks::<AT_ONCE>().0;
        end += AT_ONCE * chunks.iter().take_while(|&&chunk| chunk == [value; AT_ONCE]).count();
        end += bytes[end..].iter().take_while(|&&byte| byte == value).count();
        Some((value, start..end))
    })
}
