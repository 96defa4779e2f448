//! One zlib stream, made of strips that are compressed side by side.

use std::io;

use sov_savefmt::{Result, memory, parallel};
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Strategy};

/// Large enough that starting afresh costs under 1%, small enough to stay in a core's cache.
const STRIP_BYTES: usize = 256 << 10;
const HEADER: [u8; 2] = [0x78, 0x5E];
/// An empty block that is marked as the last.
const FINAL_BLOCK: [u8; 2] = [0x03, 0x00];

/// What kind of repetition the data has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Repeats {
    /// Runs of one byte. On the rows of a map, looking for nothing else is quicker and smaller.
    Bytes,
    /// Hardly any: small differences, as in a shaded picture. One fixed code then does nearly as
    /// well in a quarter of the time.
    Few,
    /// Longer patterns.
    Patterns,
}

/// Compresses `rows` rows of `row_bytes` each, which `fill` writes given their number.
///
/// The strips depend only on the shape of the data, so any number of threads gives the same bytes.
pub(crate) fn compress_rows(
    rows: usize,
    row_bytes: usize,
    repeats: Repeats,
    fill: impl Fn(usize, &mut [u8]) + Sync,
) -> Result<Vec<u8>> {
    let strip_rows = STRIP_BYTES.div_ceil(row_bytes);
    let strips = parallel::try_map((0..rows).step_by(strip_rows), |top| -> Result<_> {
        let mut plain = memory::zeroed(strip_rows.min(rows - top) * row_bytes)?;
        plain.chunks_exact_mut(row_bytes).zip(top..).for_each(|(row, y)| fill(y, row));
        Ok((open_ended_blocks(&plain, repeats)?, adler32(1, &plain), plain.len()))
    })?;

    let mut stream = Vec::new();
    let length = strips.iter().map(|strip| strip.0.len()).sum::<usize>() + 8;
    stream.try_reserve(length).map_err(io::Error::from)?;
    stream.extend(HEADER);
    let mut checksum = 1;
    for (blocks, strip_checksum, length) in strips {
        stream.extend(blocks);
        checksum = adler32_combine(checksum, strip_checksum, length as u64);
    }
    stream.extend(FINAL_BLOCK);
    stream.extend(checksum.to_be_bytes());
    Ok(stream)
}

/// Deflate blocks that end on a byte boundary, so that more can follow.
fn open_ended_blocks(plain: &[u8], repeats: Repeats) -> Result<Vec<u8>> {
    const NO_HEADER: i32 = -15;
    const FLUSH_BYTES: usize = 16;
    let strategy = match repeats {
        Repeats::Few => return with_fixed_code(plain),
        Repeats::Bytes => Strategy::Rle,
        Repeats::Patterns => Strategy::Default,
    };
    let config = DeflateConfig { level: 2, window_bits: NO_HEADER, strategy, ..Default::default() };
    let mut deflate = Deflate::new_with_config(config);
    let mut blocks = memory::zeroed(zlib_rs::compress_bound(plain.len()) + FLUSH_BYTES)?;
    deflate
        .compress(plain, &mut blocks, DeflateFlush::SyncFlush)
        .map_err(|error| io::Error::other(error.as_str()))?;
    memory::copied(&blocks[..deflate.total_out() as usize])
}

/// `fdeflate` writes only whole streams, of one block. This takes the block out and opens its end,
/// which relies on details of that crate, so its version is pinned.
fn with_fixed_code(plain: &[u8]) -> Result<Vec<u8>> {
    const IS_LAST: u8 = 1;
    /// An empty stored block is three zero bits, more up to a byte boundary, and then this.
    const NO_LENGTH: [u8; 4] = [0, 0, 0xFF, 0xFF];
    let mut compressor = fdeflate::Compressor::new(Vec::new())?;
    compressor.write_data(plain)?;
    let stream = compressor.finish()?;
    let block = &stream[HEADER.len()..stream.len() - size_of::<u32>()];
    // The code that ends the block ends in a 1, so any zero bits above that are padding.
    let has_three_zeros = block[block.len() - 1].leading_zeros() >= 3;
    let mut blocks = [block, if has_three_zeros { &[] } else { &[0] }, &NO_LENGTH].concat();
    blocks[0] &= !IS_LAST;
    Ok(blocks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_of_every_kind_join_at_whatever_bit_they_end() {
        let mut random = fastrand::Rng::with_seed(1);
        let sizes = (1..70).map(|width| (1, width)).chain([(5, STRIP_BYTES / 2 + 1)]);
        for (rows, width) in sizes {
            let plain = Vec::from_iter((0..rows * width).map(|_| random.u8(..) >> random.u8(..8)));
            for repeats in [Repeats::Few, Repeats::Bytes, Repeats::Patterns] {
                let fill = |y, row: &mut [u8]| row.copy_from_slice(&plain[y * width..][..width]);
                let stream = compress_rows(rows, width, repeats, fill).unwrap();
                let read = fdeflate::decompress_to_vec(&stream).unwrap();
                assert!(read == plain, "{rows}x{width}, {repeats:?}");
            }
        }
    }
}
