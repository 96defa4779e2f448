//! The one PNG decoder, for heightmaps and painted layers.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::{ImageDecoder, ImageError, Limits};
use sov_savefmt::{Error, Result, Size, limits, memory};

/// The most that is held of a file apart from its pixels, such as a colour profile.
const MAX_METADATA_BYTES: u64 = 64 << 20;

/// A PNG file whose header has been read.
pub struct PngReader<'a> {
    decoder: PngDecoder<Cursor<&'a [u8]>>,
    noun: &'static str,
}

/// The channels of every pixel, row-major. A palette is expanded to its colours.
pub enum Samples {
    /// From a file of up to 8 bits a channel.
    Eight(Vec<u8>),
    /// From a file of 16.
    Sixteen(Vec<u16>),
}

impl<'a> PngReader<'a> {
    /// Reads the header. Errors call the file a PNG `noun`.
    pub fn new(file: &'a [u8], noun: &'static str) -> Result<Self> {
        let mut limits = Limits::no_limits();
        limits.max_alloc = Some(MAX_METADATA_BYTES);
        let decoder = PngDecoder::with_limits(Cursor::new(file), limits);
        Ok(Self { decoder: decoder.map_err(|error| unreadable(noun, error))?, noun })
    }

    /// The extent in pixels.
    pub fn size(&self) -> Size {
        let (width, height) = self.decoder.dimensions();
        Size::new(width as usize, height as usize)
    }

    /// 1 for grey or 3 for colour, and one more for opacity, which comes last.
    pub fn channels(&self) -> usize {
        self.decoder.color_type().channel_count().into()
    }

    /// Decodes the pixels, unless there are more than a map may have.
    pub fn samples(self) -> Result<Samples> {
        match usize::from(self.decoder.color_type().bytes_per_pixel()) == self.channels() {
            true => self.decode().map(Samples::Eight),
            false => self.decode().map(Samples::Sixteen),
        }
    }

    fn decode<T: bytemuck::Pod>(self) -> Result<Vec<T>> {
        let (width, height) = self.decoder.dimensions();
        let size = limits::checked_size(width.into(), height.into())?;
        let mut samples = memory::zeroed(size.tiles() * self.channels())?;
        let read = self.decoder.read_image(bytemuck::cast_slice_mut(&mut samples));
        read.map(|()| samples).map_err(|error| unreadable(self.noun, error))
    }
}

fn unreadable(noun: &str, error: ImageError) -> Error {
    Error::unsuitable(format!(
        "expected a PNG {noun}, but it cannot be read ({error}); \
         export it again as an 8- or 16-bit PNG"
    ))
}
