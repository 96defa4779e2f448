//! The one PNG writer.

use std::io::{self, BufRead, Seek, SeekFrom};

use png::{BitDepth, ColorType};
use sov_savefmt::{Result, Rgb, Size};

use crate::zlib::{Repeats, compress_rows};

const TAG_KEYWORD: &str = "sov";
const MAX_CHUNK_BYTES: usize = 1 << 30;

/// Pixels on their way into a PNG file: row-major, top row first.
#[derive(Clone, Copy, Debug)]
pub struct Png<'a> {
    size: Size,
    samples: &'a [u8],
    color: ColorType,
    depth: BitDepth,
    palette: &'a [Rgb],
    tagged: bool,
}

impl<'a> Png<'a> {
    /// One index a pixel, into a palette of up to 256 colours.
    pub fn indexed(size: Size, indices: &'a [u8], palette: &'a [Rgb]) -> Self {
        Self { color: ColorType::Indexed, palette, ..Self::grey(size, indices) }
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
        Self { size, samples, color, depth, palette: &[], tagged: false }
    }

    /// 16-bit grey.
    pub fn grey16(size: Size, samples: &'a [u16]) -> Self {
        Self { depth: BitDepth::Sixteen, ..Self::grey(size, bytemuck::cast_slice(samples)) }
    }

    pub(super) fn tagged_as_render(self) -> Self {
        Self { tagged: true, ..self }
    }

    /// The file's bytes, the same for any number of threads.
    ///
    /// # Panics
    /// If there is not one pixel for each position of the size.
    pub fn encode(self) -> Result<Vec<u8>> {
        assert_eq!(self.samples.len(), self.row_bytes() * self.size.height, "one pixel a position");
        // A picture is stored as RGB only when it has too many colours for a palette.
        let repeats = if self.color == ColorType::Rgb { Repeats::Few } else { Repeats::Bytes };
        let stream = compress_rows(self.size.height, 1 + self.row_bytes(), repeats, |y, row| {
            self.filter_row(y, row);
        })?;
        let mut file = Vec::new();
        file.try_reserve(stream.len() + 1024).map_err(io::Error::from)?;
        self.write_chunks(&stream, &mut file).map_err(io::Error::other)?;
        Ok(file)
    }

    fn row_bytes(&self) -> usize {
        self.size.width * self.color.samples() * self.depth as usize / 8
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

    fn write_chunks(&self, stream: &[u8], file: &mut Vec<u8>) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(file, self.size.width as u32, self.size.height as u32);
        encoder.set_color(self.color);
        encoder.set_depth(self.depth);
        if self.color == ColorType::Indexed {
            encoder.set_palette(self.palette.as_flattened());
        }
        if self.tagged {
            encoder.add_text_chunk(TAG_KEYWORD.into(), tag_for(stream))?;
        }
        let mut writer = encoder.write_header()?;
        for part in stream.rchunks(MAX_CHUNK_BYTES).rev() {
            writer.write_chunk(png::chunk::IDAT, part)?;
        }
        writer.finish()
    }
}

/// The tag quotes the pixels' checksum, which ends their stream. Image editors keep text chunks,
/// so a bare tag would let a render replace somebody's painting over one.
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
