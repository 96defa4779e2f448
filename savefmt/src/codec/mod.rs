//! How version 2 compresses one band of one layer. The first byte names the method.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

use crate::Layer;

const STORED: u8 = 0;
const DEFLATED: u8 = 1;

/// The bytes are not an encoding of a band of this size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed;

/// How many rows the encoder prefers in a band of a map this wide.
pub(crate) fn band_rows(width: usize) -> usize {
    (128_000 / width).clamp(32, 4096)
}

/// Compresses whole rows of `layer`. The result is at most one byte longer than `band`.
pub(crate) fn encode(_layer: Layer, _width: usize, band: &[u8]) -> Vec<u8> {
    let mut encoded = Vec::with_capacity(band.len() + 1);
    encoded.push(DEFLATED);
    let mut deflater = Compress::new(Compression::fast(), false);
    match deflater.compress_vec(band, &mut encoded, FlushCompress::Finish) {
        Ok(Status::StreamEnd) => encoded,
        _ => [&[STORED], band].concat(),
    }
}

/// Fills `band`, which is whole rows of `layer`, from what [`encode`] made of it.
pub(crate) fn decode(
    _layer: Layer,
    _width: usize,
    encoded: &[u8],
    band: &mut [u8],
) -> Result<(), Malformed> {
    match encoded.split_first() {
        Some((&STORED, body)) if body.len() == band.len() => {
            band.copy_from_slice(body);
            Ok(())
        }
        Some((&DEFLATED, body)) => {
            let mut inflater = Decompress::new(false);
            let status = inflater.decompress(body, band, FlushDecompress::Finish);
            let filled = inflater.total_out() == band.len() as u64;
            if matches!(status, Ok(Status::StreamEnd)) && filled { Ok(()) } else { Err(Malformed) }
        }
        _ => Err(Malformed),
    }
}
