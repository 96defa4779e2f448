//! A picture in memory.

use sov_savefmt::{Error, Grid, Point, Result, Rgb, Size, memory, parallel};

use super::BAND_ROWS;
use crate::png::Png;

/// A picture to draw on and to save. It takes a byte a pixel until it needs a 257th colour.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) pixels: Pixels,
}

#[derive(Clone, Debug)]
pub(super) enum Pixels {
    /// Every index is inside the palette.
    Indexed {
        indices: Grid<u8>,
        palette: Vec<Rgb>,
    },
    Direct(Grid<Rgb>),
}

impl Pixels {
    pub fn size(&self) -> Size {
        match self {
            Self::Indexed { indices, .. } => indices.size(),
            Self::Direct(colors) => colors.size(),
        }
    }
}

impl Picture {
    /// A picture of one colour.
    pub fn new(size: Size, background: Rgb) -> Result<Self> {
        if size.width.checked_mul(size.height).is_none_or(|pixels| pixels == 0) {
            return Err(Error::Misuse(format!("a picture cannot have {size} pixels")));
        }
        Ok(Self::indexed(Grid::zeroed(size)?, vec![background]))
    }

    pub(crate) fn indexed(indices: Grid<u8>, palette: Vec<Rgb>) -> Self {
        Self { pixels: Pixels::Indexed { indices, palette } }
    }

    pub(super) fn direct(colors: Grid<Rgb>) -> Self {
        Self { pixels: Pixels::Direct(colors) }
    }

    /// The extent in pixels.
    pub fn size(&self) -> Size {
        self.pixels.size()
    }

    #[cfg(feature = "drawing")]
    pub(super) fn row(&self, y: usize) -> std::borrow::Cow<'_, [Rgb]> {
        match &self.pixels {
            Pixels::Indexed { indices, palette } => {
                indices.row(y).iter().map(|&index| palette[usize::from(index)]).collect()
            }
            Pixels::Direct(colors) => colors.row(y).into(),
        }
    }

    /// The colour of a pixel, if it is in the picture.
    pub fn color_at(&self, x: usize, y: usize) -> Option<Rgb> {
        self.size().contains(Point::new(x, y)).then(|| match &self.pixels {
            Pixels::Indexed { indices, palette } => palette[usize::from(indices.row(y)[x])],
            Pixels::Direct(colors) => colors.row(y)[x],
        })
    }

    /// The picture as a PNG file, tagged as a render so that a later one may replace it.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        self.untagged_png().encode_sound(true)
    }

    pub(crate) fn untagged_png(&self) -> Png<'_> {
        match &self.pixels {
            Pixels::Indexed { indices, palette } => {
                Png::indexed(indices.size(), indices.tiles(), palette)
            }
            Pixels::Direct(colors) => Png::rgb(colors.size(), colors.tiles()),
        }
    }

    /// Four opaque bytes a pixel, top row first, as a browser's `ImageData` holds them.
    pub fn to_rgba(&self) -> Result<Vec<u8>> {
        let pixels = self.converted(|[r, g, b]| [r, g, b, u8::MAX])?;
        Ok(pixels.into_vec().into_flattened())
    }

    /// Every pixel's colour, passed through `convert`.
    pub(crate) fn converted<T: bytemuck::Pod + Send + Sync>(
        &self,
        convert: impl Fn(Rgb) -> T + Sync,
    ) -> Result<Grid<T>> {
        let size = self.size();
        let mut converted: Vec<T> = memory::zeroed(size.tiles())?;
        let band = (BAND_ROWS * size.width).max(1);
        match &self.pixels {
            Pixels::Indexed { indices, palette } => {
                let table: Vec<T> = palette.iter().map(|&color| convert(color)).collect();
                let bands = converted.chunks_mut(band).zip(indices.tiles().chunks(band));
                parallel::for_each(bands, |(to, from)| {
                    to.iter_mut()
                        .zip(from)
                        .for_each(|(to, &index)| *to = table[usize::from(index)]);
                });
            }
            Pixels::Direct(colors) => {
                let bands = converted.chunks_mut(band).zip(colors.tiles().chunks(band));
                parallel::for_each(bands, |(to, from)| {
                    to.iter_mut().zip(from).for_each(|(to, &color)| *to = convert(color));
                });
            }
        }
        Grid::from_vec(size, converted)
    }
}
