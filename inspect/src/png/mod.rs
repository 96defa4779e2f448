//! The one PNG writer.

pub(crate) mod zlib;

use std::io::{self, BufRead, Seek, SeekFrom};

use png::{BitDepth, ColorType};
use sov_savefmt::{Error, Result, Rgb, Size};

use self::zlib::{Repeats, compress_rows};

const TAG_KEYWORD: &str = "sov";
const MAX_CHUNK_BYTES: usize = 1 << 30;

/// Pixels to be written as a PNG file: row-major, top row first.
#[derive(Clone, Copy, Debug)]
pub struct Png<'a> {
    size: Size,
    samples: &'a [u8],
    color: ColorType,
    depth: BitDepth,
    palette: &'a [Rgb],
    /// Of the palette's first colours. The others are opaque.
    opacities: &'a [u8],
}

impl<'a> Png<'a> {
    /// One index a pixel, into a palette of up to 256 colours.
    pub fn indexed(size: Size, indices: &'a [u8], palette: &'a [Rgb]) -> Self {
        Self { color: ColorType::Indexed, palette, ..Self::grey(size, indices) }
    }

    /// The same indexed pixels, with an opacity for each colour of the palette.
    pub(crate) fn translucent(self, opacities: &'a [u8]) -> Self {
        Self { opacities, ..self }
    }

    /// One colour a pixel.
    pub fn rgb(size: Size, colors: &'a [Rgb]) -> Self {
        Self { color: ColorType::Rgb, ..Self::grey(size, colors.as_flattened()) }
    }

    /// A colour and an opacity a pixel.
    pub fn rgba(size: Size, colors: &'a [[u8; 4]]) -> Self {
        Self { color: ColorType::Rgba, ..Self::grey(size, colors.as_flattened()) }
    }

    /// 8-bit grey.
    pub fn grey(size: Size, samples: &'a [u8]) -> Self {
        let (color, depth) = (ColorType::Grayscale, BitDepth::Eight);
        Self { size, samples, color, depth, palette: &[], opacities: &[] }
    }

    /// 16-bit grey.
    pub fn grey16(size: Size, samples: &'a [u16]) -> Self {
        Self { depth: BitDepth::Sixteen, ..Self::grey(size, bytemuck::cast_slice(samples)) }
    }

    /// The file's bytes, the same for any number of threads. There must be one pixel for each
    /// position of the size, and a colour in the palette for each index.
    pub fn encode(self) -> Result<Vec<u8>> {
        let Size { width, height } = self.size;
        let needed = [width, height].into_iter().try_fold(self.pixel_bytes(), usize::checked_mul);
        if self.samples.is_empty() || needed != Some(self.samples.len()) {
            let pixels = self.samples.len() / self.pixel_bytes();
            return Err(Error::Misuse(format!("{pixels} pixels make no {} picture", self.size)));
        }
        if self.color == ColorType::Indexed {
            let (highest, colors) =
                (self.samples.iter().copied().fold(0, u8::max), self.palette.len());
            if !(usize::from(highest) + 1..=256).contains(&colors) {
                let message = format!(
                    "expected a palette of {} to 256 colours, found {colors}",
                    usize::from(highest) + 1
                );
                return Err(Error::Misuse(message));
            }
        }
        self.encode_sound(false)
    }

    /// Encodes pixels that are known to be sound. [`is_render`] recognises a `tagged` file.
    pub(crate) fn encode_sound(self, tagged: bool) -> Result<Vec<u8>> {
        // A picture is stored as RGB only when it has too many colours for a palette.
        let repeats = if self.color == ColorType::Rgb { Repeats::Few } else { Repeats::Bytes };
        let stream = compress_rows(self.size.height, 1 + self.row_bytes(), repeats, |y, row| {
            self.filter_row(y, row);
        })?;
        let mut file = Vec::new();
        file.try_reserve(stream.len() + 1024).map_err(io::Error::from)?;
        self.write_chunks(&stream, tagged, &mut file).map_err(io::Error::other)?;
        Ok(file)
    }

    fn pixel_bytes(&self) -> usize {
        self.color.samples() * self.depth as usize / 8
    }

    fn row_bytes(&self) -> usize {
        self.size.width * self.pixel_bytes()
    }

    /// Writes the filter's number, then the row as differences from the one above.
    fn filter_row(&self, y: usize, out: &mut [u8]) {
        const UP: u8 = 2;
        let row = |y: usize| &self.samples[y * self.row_bytes()..][..self.row_bytes()];
        out[0] = UP;
        let out = &mut out[1..];
        out.copy_from_slice(row(y));
        if y > 0 {
            out.iter_mut()
                .zip(row(y - 1))
                .for_each(|(byte, above)| *byte = byte.wrapping_sub(*above));
        }
        if self.depth == BitDepth::Sixteen {
            out.as_chunks_mut::<2>().0.iter_mut().for_each(|sample| sample.reverse());
        }
    }

    fn write_chunks(
        &self,
        stream: &[u8],
        tagged: bool,
        file: &mut Vec<u8>,
    ) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(file, self.size.width as u32, self.size.height as u32);
        encoder.set_color(self.color);
        encoder.set_depth(self.depth);
        if self.color == ColorType::Indexed {
            encoder.set_palette(self.palette.as_flattened());
        }
        if !self.opacities.is_empty() {
            encoder.set_trns(self.opacities);
        }
        if tagged {
            encoder.add_text_chunk(TAG_KEYWORD.into(), tag_for(stream))?;
        }
        let mut writer = encoder.write_header()?;
        for part in stream.rchunks(MAX_CHUNK_BYTES).rev() {
            writer.write_chunk(png::chunk::IDAT, part)?;
        }
        writer.finish()
    }
}

/// The tag holds the pixels' checksum, which ends their stream. Image editors keep text chunks, so
/// without it a render that somebody had painted on would still count as one, and be replaced.
fn tag_for(stream: &[u8]) -> String {
    let checksum = stream.last_chunk().map_or(0, |&bytes| u32::from_be_bytes(bytes));
    format!("render {checksum:08x}")
}

/// Whether a file is a render that nobody has edited, so that another may replace it.
pub fn is_render(mut file: impl BufRead + Seek) -> bool {
    // The checksum, its chunk's own CRC, then the end chunk.
    const FROM_END: i64 = -(4 + 4 + 12);
    let mut checksum = [0; 4];
    let read = file.seek(SeekFrom::End(FROM_END)).and_then(|_| file.read_exact(&mut checksum));
    read.and_then(|()| file.rewind()).is_ok()
        && png::Decoder::new(file).read_info().is_ok_and(|reader| {
            let texts = &reader.info().uncompressed_latin1_text;
            texts
                .iter()
                .any(|chunk| chunk.keyword == TAG_KEYWORD && chunk.text == tag_for(&checksum))
        })
}
