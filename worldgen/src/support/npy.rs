//! The one reader of NumPy's `.npy` files, for heightmaps and unpacked layers.

use sov_savefmt::{Error, Point, Result, Size};

/// How every such file begins.
pub const MAGIC: &[u8] = b"\x93NUMPY";

type ReadItem = fn(&[u8]) -> f64;

/// A two-dimensional array of any plain number type, since NumPy's arithmetic changes types freely.
pub struct Array<'a> {
    /// NumPy's name for the type, such as `<f4`.
    pub dtype: &'a str,
    /// Whether the data is in Fortran's order.
    pub by_columns: bool,
    /// Its columns and rows.
    pub size: Size,
    /// Every item's bytes.
    pub data: &'a [u8],
    item_bytes: usize,
    read: ReadItem,
}

impl<'a> Array<'a> {
    /// Reads the header, and checks that the data is all there.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let (dtype, by_columns, size, data) = fields(file)
            .ok_or_else(|| Error::unsuitable("expected a two-dimensional array from numpy.save"))?;
        let (item_bytes, read) = reader(dtype).ok_or_else(|| {
            Error::unsuitable(format!(
                "expected little-endian numbers such as '<f4' or '|u1', found '{dtype}'"
            ))
        })?;
        let needed = (size.tiles() as u64).saturating_mul(item_bytes as u64);
        if data.len() as u64 != needed {
            return Err(Error::unsuitable(format!(
                "expected {needed} bytes of data, found {}",
                data.len()
            )));
        }
        Ok(Self { dtype, by_columns, size, data, item_bytes, read })
    }

    /// The bytes of one item.
    #[inline]
    pub fn item(&self, at: Point) -> &'a [u8] {
        let position =
            if self.by_columns { at.x * self.size.height + at.y } else { self.size.index_of(at) };
        &self.data[position * self.item_bytes..][..self.item_bytes]
    }

    /// The value of one item.
    #[inline]
    pub fn value(&self, at: Point) -> f64 {
        (self.read)(self.item(at))
    }
}

/// The type, whether it is stored by columns, the size and the data.
fn fields(file: &[u8]) -> Option<(&str, bool, Size, &[u8])> {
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
    let size = Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?);
    let by_columns = after("'fortran_order':")?.starts_with("True");
    Some((after("'descr':")?.split('\'').nth(1)?, by_columns, size, data))
}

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
