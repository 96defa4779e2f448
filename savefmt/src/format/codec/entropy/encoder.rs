//! Collects a band's numbers, fits a table to each context and writes the stream.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::bits::BitWriter;
use super::codes::{Code, Codes};
use super::distribution::Distribution;
use super::token::TOKEN_SLOTS;
use super::{Fields, SLOTS, STATE_BITS, STATES, token_of};

thread_local! {
    /// The last band's buffers. Allocators hand ones this large back to the system, and faulting
    /// them in afresh for each band took a third of the time.
    static SPARE: Cell<(Vec<u32>, Vec<u16>)> = Cell::default();
}

/// Numbers waiting to be coded, in the order that the decoder will ask for them.
pub(in crate::format::codec) struct Numbers {
    contexts: usize,
    values: Vec<u32>,
    /// Each number's context, times [`TOKEN_SLOTS`], plus its token.
    keys: Vec<u16>,
}

#[inline(always)]
fn key(context: u32, number: u32) -> u16 {
    // One at a time, most numbers are their own token, and a branch beats the conversion.
    context as u16 * TOKEN_SLOTS as u16 + if number < 8 { number as u16 } else { token_of(number) }
}

impl Numbers {
    pub fn new(contexts: usize, capacity: usize) -> Self {
        let (mut values, mut keys) = SPARE.take();
        values.clear();
        keys.clear();
        values.reserve(capacity);
        keys.reserve(capacity);
        Self { contexts, values, keys }
    }

    /// Adds a number, and returns its place for [`Numbers::replace`].
    #[inline(always)]
    pub fn push(&mut self, context: u32, number: u32) -> usize {
        self.values.push(number);
        self.keys.push(key(context, number));
        self.values.len() - 1
    }

    /// Fills in a number that was not known when its turn came.
    pub fn replace(&mut self, place: usize, context: u32, number: u32) {
        self.values[place] = number;
        self.keys[place] = key(context, number);
    }

    /// Adds the `wanted` ones of `numbers`, whose `tokens` are known already.
    #[inline(always)]
    pub fn push_some<const N: usize>(
        &mut self,
        wanted: Range<usize>,
        contexts: &[u16; N],
        tokens: &[u16; N],
        numbers: &[u32; N],
    ) {
        let mut keys = [0; N];
        for lane in 0..N {
            keys[lane] = contexts[lane] * TOKEN_SLOTS as u16 + tokens[lane];
        }
        self.keys.extend_from_slice(&keys[wanted.clone()]);
        self.values.extend_from_slice(&numbers[wanted]);
    }

    /// Appends to `output` a stream of the method's own `fields`, the tables and the numbers.
    pub fn write(self, mut fields: Fields, output: &mut Vec<u8>) {
        let mut codes = Codes::with_capacity(self.contexts);
        let mut most_bits = u64::from(STATE_BITS) * STATES as u64;
        for counts in self.counts().as_chunks().0 {
            let distribution = Distribution::fit(counts);
            distribution.write(&mut fields);
            let added = codes.add_context(distribution.shares());
            let bits = |(code, &count): (&Code, &u32)| u64::from(count) * code.most_bits();
            most_bits += added.iter().zip(counts).map(bits).sum::<u64>();
        }
        let mut buffer = BitWriter::buffer_for(most_bits + fields.bits());
        let writer = BitWriter::new(&mut buffer);
        let (writer, states) =
            dispatch!(Level::new(), _ => codes.write(&self.keys, &self.values, writer));
        for state in states {
            fields.push(state - SLOTS as u32, STATE_BITS);
        }
        output.extend_from_slice(writer.finish(&fields));
        SPARE.set((self.values, self.keys));
    }

    /// How often each key occurs. Neighbours are often equal, so they are tallied apart.
    fn counts(&self) -> Vec<u32> {
        let mut tallies = vec![[0u32; 4]; self.contexts * TOKEN_SLOTS];
        let (rounds, rest) = self.keys.as_chunks::<4>();
        for round in rounds {
            for (turn, &key) in round.iter().enumerate() {
                tallies[usize::from(key)][turn] += 1;
            }
        }
        for &key in rest {
            tallies[usize::from(key)][0] += 1;
        }
        tallies.iter().map(|tally| tally.iter().sum()).collect()
    }
}
