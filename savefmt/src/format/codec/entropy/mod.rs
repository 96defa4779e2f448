//! The entropy coder under every method: tabled asymmetric numeral systems, one table a context.
//!
//! A method turns tiles into 32-bit numbers, mostly small, and gives each a context that the
//! decoder can work out from earlier tiles. A number is stored as a token, which names a range of
//! numbers, and then some plain bits. "Streams" in `docs/format.md` defines the terms.

mod bits;
mod codes;
mod decoder;
mod distribution;
mod encoder;
mod token;

pub(super) use bits::{BitReader, Fields, Stream};
pub(super) use decoder::{Decoder, Tables};
pub(super) use encoder::Numbers;
pub(super) use token::{token_of, unzigzag, zigzag};

/// States that take turns, so that one number's table look-up need not wait for the last one's.
const STATES: usize = 4;
/// A state picks one of a table's slots. Larger tables were slower, and saved under one percent.
const STATE_BITS: u32 = u8::BITS;
const SLOTS: usize = 1 << STATE_BITS;
