//! Marks on a picture. Whatever falls outside it is clipped.
//!
//! The plain views need these without the `drawing` feature, and in a picture's own palette.

use sov_savefmt::{Grid, Point, Rect, Result, Rgb, Size};

use super::picture::{Picture, Pixels};

/// Draws on a picture in one colour. Positions are in pixels.
pub struct Pen<'a> {
    pixels: &'a mut Pixels,
    color: Rgb,
    /// The colour's place in the palette, if there is one.
    index: u8,
}

impl Picture {
    /// A pen of this colour. It fails only for lack of memory, on outgrowing the palette.
    pub fn pen(&mut self, color: Rgb) -> Result<Pen<'_>> {
        let index = self.index_for(color)?;
        Ok(Pen { pixels: &mut self.pixels, color, index })
    }

    /// Copies another picture onto this one, with its top-left corner at `at`.
    pub fn paste(&mut self, other: &Self, at: Point) -> Result<()> {
        if let Pixels::Indexed { indices: source, palette } = &other.pixels {
            let table: Vec<u8> =
                palette.iter().map(|&color| self.index_for(color)).collect::<Result<_>>()?;
            match &mut self.pixels {
                Pixels::Indexed { indices, .. } => copy(source, indices, at, |i| table[i as usize]),
                Pixels::Direct(colors) => copy(source, colors, at, |i| palette[i as usize]),
            }
            return Ok(());
        }
        self.drop_palette()?;
        if let (Pixels::Direct(source), Pixels::Direct(colors)) = (&other.pixels, &mut self.pixels)
        {
            copy(source, colors, at, |color| color);
        }
        Ok(())
    }

    /// The colour's place in the palette; meaningless if the picture has none afterwards.
    fn index_for(&mut self, color: Rgb) -> Result<u8> {
        let Pixels::Indexed { palette, .. } = &mut self.pixels else { return Ok(0) };
        let index = palette.iter().position(|&known| known == color).unwrap_or(palette.len());
        if index > usize::from(u8::MAX) {
            self.drop_palette()?;
        } else if index == palette.len() {
            palette.push(color);
        }
        Ok(index as u8)
    }

    fn drop_palette(&mut self) -> Result<()> {
        if matches!(self.pixels, Pixels::Indexed { .. }) {
            self.pixels = Pixels::Direct(self.converted(|color| color)?);
        }
        Ok(())
    }
}

fn copy<S: Copy, T>(source: &Grid<S>, target: &mut Grid<T>, at: Point, convert: impl Fn(S) -> T) {
    for (from, to) in (0..source.size().height).zip(at.y..target.size().height) {
        let pixels = target.row_mut(to).iter_mut().skip(at.x);
        pixels.zip(source.row(from)).for_each(|(to, &from)| *to = convert(from));
    }
}

impl Pen<'_> {
    /// Fills a rectangle.
    pub fn rect(&mut self, rect: Rect) {
        match self.pixels {
            Pixels::Indexed { indices, .. } => fill(indices, rect, self.index),
            Pixels::Direct(colors) => fill(colors, rect, self.color),
        }
    }

    /// Fills the pixels within a Manhattan distance of the centre.
    pub fn diamond(&mut self, centre: Point<i32>, radius: u32) {
        self.rows_around(centre, radius, |off| i64::from(radius) - off);
    }

    /// Fills the pixels within a distance of the centre.
    pub fn disc(&mut self, centre: Point<i32>, radius: u32) {
        let squared = u64::from(radius) * (u64::from(radius) + 1);
        self.rows_around(centre, radius, |off| (squared - (off as u64).pow(2)).isqrt() as i64);
    }

    /// Fills the rows within `radius` of the centre, each as far as `reach` gives for its distance.
    fn rows_around(&mut self, centre: Point<i32>, radius: u32, reach: impl Fn(i64) -> i64) {
        let (x, y, radius) = (i64::from(centre.x), i64::from(centre.y), i64::from(radius));
        for row in (y - radius).max(0)..(y + radius + 1).min(self.size().height as i64) {
            let reach = reach((row - y).abs());
            let (left, right) = ((x - reach).max(0), (x + reach + 1).max(0));
            self.rect(Rect::new(left as usize, row as usize, (right - left) as usize, 1));
        }
    }

    /// Covers a share of one pixel, from 0 to 255. With a palette, the share is rounded to few
    /// steps, and once the palette is full the nearest colour in it stands in.
    #[cfg(feature = "drawing")]
    pub(super) fn tint(&mut self, at: Point, cover: u8) {
        use super::color::blend;
        let share = f32::from(cover) / 255.0;
        let (indices, palette) = match self.pixels {
            Pixels::Direct(colors) => return colors[at] = blend(colors[at], self.color, share),
            Pixels::Indexed { indices, .. } if cover == u8::MAX => return indices[at] = self.index,
            Pixels::Indexed { indices, palette } => (indices, palette),
        };
        let color =
            blend(palette[usize::from(indices[at])], self.color, (share * 8.0).round() / 8.0);
        let index = palette.iter().position(|&known| known == color).unwrap_or_else(|| {
            palette.extend((palette.len() < 256).then_some(color));
            let off = |known: Rgb| {
                known.into_iter().zip(color).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>()
            };
            (0..palette.len()).min_by_key(|&index| off(palette[index])).unwrap_or_default()
        });
        indices[at] = index as u8;
    }

    pub(super) fn size(&self) -> Size {
        self.pixels.size()
    }
}

fn fill<T: Copy>(grid: &mut Grid<T>, rect: Rect, value: T) {
    let Size { width, height } = grid.size();
    let columns =
        rect.origin.x.min(width)..rect.origin.x.saturating_add(rect.size.width).min(width);
    for y in rect.origin.y..rect.origin.y.saturating_add(rect.size.height).min(height) {
        grid.row_mut(y)[columns.clone()].fill(value);
    }
}
