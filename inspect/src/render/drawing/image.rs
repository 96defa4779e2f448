//! A picture stretched smoothly, one row at a time.

use sov_savefmt::{Rgb, Size};

use crate::render::picture::Picture;
use crate::render::round_small;

pub(super) struct Stretched<'a> {
    picture: &'a Picture,
    size: Size,
    columns: Vec<Taps>,
}

/// Four source positions with their weights.
type Taps = [(usize, f32); 4];

/// Catmull and Rom's cubic, which keeps ridges crisp where a straight blend shows the grid.
fn taps(at: usize, from: usize, to: usize) -> Taps {
    let source = (at as f64 + 0.5) * from as f64 / to as f64 - 0.5;
    let (whole, t) = (source.floor() as isize, (source - source.floor()) as f32);
    let weights = [
        ((2.0 - t) * t - 1.0) * t,
        (3.0 * t - 5.0) * t * t + 2.0,
        ((4.0 - 3.0 * t) * t + 1.0) * t,
        (t - 1.0) * t * t,
    ];
    let position = |tap: usize| (whole + tap as isize - 1).clamp(0, from as isize - 1) as usize;
    std::array::from_fn(|tap| (position(tap), weights[tap] / 2.0))
}

impl<'a> Stretched<'a> {
    pub fn new(picture: &'a Picture, size: Size) -> Self {
        let columns = (0..size.width).map(|x| taps(x, picture.size().width, size.width));
        Self { picture, size, columns: columns.collect() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn row(&self, y: usize) -> Vec<Rgb> {
        let source = self.picture.size();
        if source == self.size {
            return self.picture.row(y).into_owned();
        }
        let mut blended = vec![[0.0f32; 4]; source.width];
        for (y, weight) in taps(y, source.height, self.size.height) {
            for (sum, color) in blended.iter_mut().zip(self.picture.row(y).iter()) {
                (0..3).for_each(|channel| sum[channel] += weight * f32::from(color[channel]));
            }
        }
        let pixel = |taps: &Taps| {
            let mut sum = [0.0f32; 4];
            for &(x, weight) in taps {
                (0..4).for_each(|channel| sum[channel] += weight * blended[x][channel]);
            }
            let [red, green, blue, _] = sum.map(|it| round_small(it.clamp(0.0, 255.0)) as u8);
            [red, green, blue]
        };
        self.columns.iter().map(pixel).collect()
    }
}
