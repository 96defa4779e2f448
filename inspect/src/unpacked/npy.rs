//! Layers as NumPy's `.npy` files.

use std::borrow::Cow;
use std::io::Write;

use sov_savefmt::{Error, Layer, Result, Size, memory};

const MAGIC: &[u8] = b"\x93NUMPY";

fn own_type(layer: Layer) -> &'static str {
    if layer.is_float() { "<f4" } else { "|u1" }
}

pub(super) fn write(layer: Layer, size: Size, bytes: &[u8], out: &mut dyn Write) -> Result<()> {
    // With the ten bytes before it, this puts the data at a multiple of 64, as the format asks.
    const LENGTH: u8 = 118;
    let (dtype, Size { width, height }) = (own_type(layer), size);
    let fields =
        format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    let fields = format!("{fields:0$}\n", usize::from(LENGTH) - 1);
    out.write_all(&[MAGIC, &[1, 0, LENGTH, 0], fields.as_bytes()].concat())?;
    Ok(out.write_all(bytes)?)
}

/// Reads an array of any plain number type, since NumPy's arithmetic changes types freely.
pub(super) fn read(layer: Layer, size: Size, file: &[u8]) -> Result<Cow<'_, [u8]>> {
    let array = Array::parse(file)
        .ok_or_else(|| Error::unsuitable("expected a two-dimensional array from numpy.save"))?;
    super::check_size(size, array.size)?;
    let (item_bytes, value) = reader(array.dtype).ok_or_else(|| {
        Error::unsuitable(format!(
            "expected little-endian numbers such as '{}', found '{}'",
            own_type(layer),
            array.dtype
        ))
    })?;
    let needed = size.tiles() as u64 * item_bytes as u64;
    if array.data.len() as u64 != needed {
        return Err(Error::unsuitable(format!(
            "expected {needed} bytes of data, found {}",
            array.data.len()
        )));
    }
    let same_type = array.dtype == own_type(layer);
    if same_type && !array.by_columns {
        return Ok(array.data.into());
    }
    let mut bytes = memory::zeroed(layer.byte_len(size))?;
    for (index, tile) in bytes.chunks_exact_mut(layer.tile_bytes()).enumerate() {
        let at = size.point_at(index);
        let position = if array.by_columns { at.x * size.height + at.y } else { index };
        let item = &array.data[position * item_bytes..][..item_bytes];
        match value(item) {
            _ if same_type => tile.copy_from_slice(item),
            value if layer.is_float() => tile.copy_from_slice(&(value as f32).to_le_bytes()),
            value if f64::from(value as u8) == value => tile[0] = value as u8,
            value => {
                return Err(Error::unsuitable(format!(
                    "at {at}: expected a whole number from 0 to 255, found {value}"
                )));
            }
        }
    }
    Ok(bytes.into())
}

type ReadItem = fn(&[u8]) -> f64;

/// The length of one item of a type, and how to read it.
fn reader(dtype: &str) -> Option<(usize, ReadItem)> {
    macro_rules! read {
        ($type:ty) => {
            (size_of::<$type>(), |item| <$type>::from_le_bytes(item.as_chunks().0[0]) as f64)
        };
    }
    Some(match dtype {
        "|u1" | "|b1" => read!(u8),
        "|i1" => read!(i8),
        "<u2" => read!(u16),
        "<i2" => read!(i16),
        "<u4" => read!(u32),
        "<i4" => read!(i32),
        "<u8" => read!(u64),
        "<i8" => read!(i64),
        "<f4" => read!(f32),
        "<f8" => read!(f64),
        _ => return None,
    })
}

struct Array<'a> {
    dtype: &'a str,
    by_columns: bool,
    size: Size,
    data: &'a [u8],
}

impl<'a> Array<'a> {
    fn parse(file: &'a [u8]) -> Option<Self> {
        let (length, rest) = match file.strip_prefix(MAGIC)? {
            [1, _, a, b, rest @ ..] => ([*a, *b, 0, 0], rest),
            [2 | 3, _, a, b, c, d, rest @ ..] => ([*a, *b, *c, *d], rest),
            _ => return None,
        };
        let (fields, data) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
        let fields = str::from_utf8(fields).ok()?;
        let after = |key: &str| Some(fields.split_once(key)?.1.trim_start());
        let (height, width) =
            after("'shape':")?.strip_prefix('(')?.split_once(')')?.0.split_once(',')?;
        Some(Self {
            dtype: after("'descr':")?.split('\'').nth(1)?,
            by_columns: after("'fortran_order':")?.starts_with("True"),
            size: Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?),
            data,
        })
    }
}
