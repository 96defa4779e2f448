//! Reading the numbers of a PNG, JPEG, TIFF or NumPy file.

use std::fmt::Display;
use std::io::Cursor;

use image::codecs::jpeg::JpegDecoder;
use image::{DynamicImage, ImageDecoder};
use sov_savefmt::{Error, Point, Result, Size, limits};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::Heightmap;
use crate::earthlike::field::{self, Field};
use crate::support::npy::Array;
use crate::support::png::{PngReader, Samples};

/// What elevation models hold where they have no data, even if they do not say so.
const NO_DATA: [f32; 3] = [-9999.0, -32767.0, -32768.0];
/// No height is this great, so such a value is a mark for no data too.
const IMPOSSIBLE: f32 = 1e9;
/// The greys by which JPEG's compression moves a smooth picture.
const JPEG_NOISE: f32 = 3.0;

/// What kind of number a file holds.
#[derive(Clone, Copy)]
enum Numbers {
    /// Whole numbers from black at 0 to this for white.
    Shades(f32),
    /// Whole numbers of a signed or wide type, which are metres.
    Whole,
    /// Shades if they all lie from 0 to 1, and otherwise metres.
    Floats,
}

impl Heightmap {
    /// Reads a PNG, JPEG, TIFF or NumPy file, which it tells apart by their contents.
    pub fn read(file: &[u8]) -> Result<Self> {
        match file {
            [0x89, b'P', b'N', b'G', ..] => Self::from_png(file),
            [0xff, 0xd8, ..] => Self::from_jpeg(file),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::from_tiff(file),
            [0x93, b'N', b'U', b'M', ..] => Self::from_npy(file),
            _ => Err(Error::unsuitable(
                "expected a PNG, JPEG, TIFF, .npy or .r16 file; export it again as one of those, \
                 or set heightmap.columns if it is bare 16-bit numbers",
            )),
        }
    }

    /// Reads a PNG of any depth. Colours count by their brightness, and transparency as sea.
    pub fn from_png(png: &[u8]) -> Result<Self> {
        let reader = PngReader::new(png, "heightmap")?;
        let (size, channels) = (reader.size(), reader.channels());
        match reader.samples()? {
            Samples::Eight(samples) => {
                Self::of_pixels(size, channels, u8::MAX.into(), |at| samples[at].into())
            }
            Samples::Sixteen(samples) => {
                Self::of_pixels(size, channels, u16::MAX.into(), |at| samples[at].into())
            }
        }
    }

    fn from_jpeg(file: &[u8]) -> Result<Self> {
        let failed = |error| unreadable("JPEG", error);
        let mut decoder = JpegDecoder::new(Cursor::new(file)).map_err(failed)?;
        checked_size(decoder.dimensions())?;
        // The decoder would fill in the rest with grey.
        if is_cut_short(file) {
            return Err(unreadable("JPEG", "it is cut short"));
        }
        let orientation = decoder.orientation().map_err(failed)?;
        let mut picture = DynamicImage::from_decoder(decoder).map_err(failed)?;
        picture.apply_orientation(orientation);
        let picture = picture.into_luma8();
        let (size, samples) = (checked_size(picture.dimensions())?, picture.as_raw());
        let heightmap = Self::of_pixels(size, 1, u8::MAX.into(), |at| samples[at].into())?;
        Ok(Self { step: JPEG_NOISE, ..heightmap })
    }

    fn from_tiff(file: &[u8]) -> Result<Self> {
        let failed = |error| unreadable("TIFF", error);
        let mut decoder = Decoder::new(Cursor::new(file)).map_err(failed)?;
        let size = checked_size(decoder.dimensions().map_err(failed)?)?;
        let mut limits = Limits::default();
        // Room for four channels of the widest type.
        limits.decoding_buffer_size =
            limits.decoding_buffer_size.max(size.tiles().saturating_mul(32));
        limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(file.len());
        let mut decoder = decoder.with_limits(limits);
        let no_data = decoder.get_tag_ascii_string(Tag::GdalNodata).ok();
        let no_data = no_data.and_then(|text| text.trim().parse::<f64>().ok()).map(|it| it as f32);
        let color = decoder.colortype().map_err(failed)?;
        let is_picture = match color {
            ColorType::Gray(1 | 8 | 16 | 32 | 64) => false,
            ColorType::Multiband { bit_depth: 8 | 16 | 32 | 64, num_samples } => num_samples == 2,
            ColorType::GrayA(8 | 16)
            | ColorType::RGB(8 | 16 | 32)
            | ColorType::RGBA(8 | 16 | 32) => true,
            other => {
                return Err(unreadable(
                    "TIFF",
                    format!("its colours are {other:?}, and not grey or RGB"),
                ));
            }
        };
        macro_rules! read {
            ($samples:ident, $numbers:expr) => {{
                // Of a file that keeps its channels apart, only the first is decoded.
                let channels = $samples.len() / size.tiles();
                let sample = |at: usize| {
                    Some($samples[at] as f32).filter(|&it| Some(it) != no_data).unwrap_or(f32::NAN)
                };
                match $numbers {
                    Numbers::Shades(white) if is_picture => {
                        Self::of_pixels(size, channels, white, sample)
                    }
                    numbers => {
                        Self::of_numbers(size, numbers, |at| sample(size.index_of(at) * channels))
                    }
                }
            }};
        }
        match decoder.read_image().map_err(failed)? {
            DecodingResult::U8(bytes) if color == ColorType::Gray(1) => {
                let bit = |at: Point| {
                    bytes[at.y * size.width.div_ceil(8) + at.x / 8] >> (7 - at.x % 8) & 1
                };
                Self::of_numbers(size, Numbers::Shades(1.0), |at| bit(at).into())
            }
            DecodingResult::U8(samples) => read!(samples, Numbers::Shades(u8::MAX.into())),
            DecodingResult::U16(samples) => read!(samples, Numbers::Shades(u16::MAX.into())),
            DecodingResult::U32(samples) => read!(samples, Numbers::Whole),
            DecodingResult::I8(samples) => read!(samples, Numbers::Whole),
            DecodingResult::I16(samples) => read!(samples, Numbers::Whole),
            DecodingResult::I32(samples) => read!(samples, Numbers::Whole),
            DecodingResult::F32(samples) => read!(samples, Numbers::Floats),
            DecodingResult::F64(samples) => read!(samples, Numbers::Floats),
            _ => Err(unreadable("TIFF", "its numbers are half floats or 64-bit integers")),
        }
    }

    fn from_npy(file: &[u8]) -> Result<Self> {
        let array = Array::parse(file)?;
        let size = limits::checked_size(array.size.width as u64, array.size.height as u64)?;
        let numbers = match array.dtype {
            "|b1" => Numbers::Shades(1.0),
            "|u1" => Numbers::Shades(u8::MAX.into()),
            "<u2" => Numbers::Shades(u16::MAX.into()),
            "<f4" | "<f8" => Numbers::Floats,
            _ => Numbers::Whole,
        };
        Self::of_numbers(size, numbers, |at| array.value(at) as f32)
    }

    /// A picture of grey or RGB pixels, perhaps with opacity. `sample` gives their channels in turn.
    pub(super) fn of_pixels(
        size: Size,
        channels: usize,
        white: f32,
        sample: impl Fn(usize) -> f32 + Sync,
    ) -> Result<Self> {
        let channel = |at: Point, channel: usize| sample(size.index_of(at) * channels + channel);
        let opacity =
            |at| if channels.is_multiple_of(2) { channel(at, channels - 1) / white } else { 1.0 };
        let grey = |at| {
            if channels < 3 {
                channel(at, 0)
            } else {
                brightness([0, 1, 2].map(|it| channel(at, it)))
            }
        };
        let values = field::from_cells(size, |at| {
            if opacity(at) > 0.0 { opacity(at) * grey(at) } else { f32::NAN }
        })?;
        let opacity =
            channels.is_multiple_of(2).then(|| field::from_cells(size, opacity)).transpose()?;
        Ok(Self { values, opacity, white: Some(white), step: 1.0, is_landmask: false })
    }

    fn of_numbers(
        size: Size,
        numbers: Numbers,
        value: impl Fn(Point) -> f32 + Sync,
    ) -> Result<Self> {
        let is_data = |value: &f32| value.abs() < IMPOSSIBLE && !NO_DATA.contains(value);
        let values: Field =
            field::from_cells(size, |at| Some(value(at)).filter(is_data).unwrap_or(f32::NAN))?;
        let are_shades =
            || values.tiles().iter().all(|value| value.is_nan() || (0.0..=1.0).contains(value));
        let (white, step) = match numbers {
            Numbers::Shades(white) => (Some(white), 1.0),
            Numbers::Whole => (None, 1.0),
            Numbers::Floats => (are_shades().then_some(1.0), 0.0),
        };
        Ok(Self { values, opacity: None, white, step, is_landmask: false })
    }
}

/// Whether a JPEG's pixels run to the end of the file, with no mark that ends the picture.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the pixels are skipped, since one may hold a whole thumbnail.
    let mut rest = &jpeg[2..];
    while let &[0xff, marker, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        let length =
            if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    !rest.windows(2).any(|bytes| bytes == END_OF_IMAGE)
}

/// Rec. 709 luma, in a form that leaves a grey exactly as it is.
fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    green + 0.2126 * (red - green) + 0.0722 * (blue - green)
}

fn checked_size((width, height): (u32, u32)) -> Result<Size> {
    Ok(limits::checked_size(width.into(), height.into())?)
}

fn unreadable(format: &str, cause: impl Display) -> Error {
    Error::unsuitable(format!(
        "expected a {format} heightmap, but it cannot be read ({cause}); \
         export it again, as a 16-bit grey TIFF or PNG"
    ))
}
