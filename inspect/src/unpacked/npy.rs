//! Layers as NumPy's `.npy` files.

use std::borrow::Cow;
use std::io::Write;

use sov_savefmt::{Error, Layer, Result, Size, memory};
use sov_worldgen::npy::{Array, MAGIC};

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

/// Reads an array of any plain number type.
pub(super) fn read(layer: Layer, size: Size, file: &[u8]) -> Result<Cow<'_, [u8]>> {
    let array = Array::parse(file)?;
    super::check_size(size, array.size)?;
    let same_type = array.dtype == own_type(layer);
    if same_type && !array.by_columns {
        return Ok(array.data.into());
    }
    let mut bytes = memory::zeroed(layer.byte_len(size))?;
    for (index, tile) in bytes.chunks_exact_mut(layer.tile_bytes()).enumerate() {
        let at = size.point_at(index);
        match array.value(at) {
            _ if same_type => tile.copy_from_slice(array.item(at)),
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
