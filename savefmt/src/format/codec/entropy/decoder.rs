//! Reads numbers back from a stream.

use std::ops::Range;

use super::bits::{WORD_BITS, low_bits};
use super::distribution::{Distribution, for_each_slot};
use super::token::{BASES, TOKEN_SLOTS, plain_bits};
use super::{BitReader, SLOTS, STATE_BITS, STATES};
use crate::format::codec::Malformed;

/// What to do in one state of one context.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// How many bits complete the next state.
    state_bits: u8,
    /// That many ones.
    state_mask: u8,
    /// What those bits are added to.
    next: u8,
    /// How many bits the number takes: those, and then the token's plain bits.
    all_bits: u8,
    /// What the plain bits are added to.
    base: u32,
}

/// The decoding table of every context.
pub(in crate::format::codec) struct Tables(Vec<[Slot; SLOTS]>);

impl Tables {
    pub fn read(bits: &mut BitReader, contexts: usize) -> Result<Self, Malformed> {
        let mut tables = vec![[Slot::default(); SLOTS]; contexts];
        for table in &mut tables {
            if let Some(shares) = Distribution::read(bits)?.shares() {
                fill(table, shares);
            }
        }
        Ok(Self(tables))
    }
}

fn fill(table: &mut [Slot; SLOTS], shares: [u32; TOKEN_SLOTS]) {
    let mut earlier = 0;
    for (token, share) in shares.into_iter().enumerate().filter(|&(_, share)| share > 0) {
        // Ranks run from the share to below twice that, so the higher ones need one bit fewer.
        let (mut rank, most_bits) = (share, STATE_BITS - share.ilog2());
        for_each_slot(earlier, share, |slot| {
            let state_bits = most_bits - (rank << most_bits >> (STATE_BITS + 1));
            table[usize::from(slot)] = Slot {
                state_bits: state_bits as u8,
                state_mask: ((1u32 << state_bits) - 1) as u8,
                next: (rank << state_bits) as u8,
                all_bits: (state_bits + plain_bits(token)) as u8,
                base: BASES[token],
            };
            rank += 1;
        });
        earlier += share;
    }
}

/// Any bits decode to some numbers; [`Decoder::finish`] tells whether they were a whole stream.
#[derive(Clone, Copy)]
pub(in crate::format::codec) struct Decoder<'a> {
    slots: &'a [Slot],
    bits: BitReader<'a>,
    states: [usize; STATES],
}

impl<'a> Decoder<'a> {
    /// Starts on the `bits` that follow `tables`.
    pub fn new(tables: &'a Tables, mut bits: BitReader<'a>) -> Self {
        let states = std::array::from_fn(|_| bits.read(STATE_BITS) as usize);
        Self { slots: tables.0.as_flattened(), bits, states }
    }

    /// The next number, which was pushed with `context`.
    #[inline(always)]
    pub fn read(&mut self, context: u32) -> u32 {
        let slot = self.slot(context << STATE_BITS, 0);
        let word = self.bits.take(slot.all_bits.into());
        self.step(slot, word)
    }

    /// Reads the `wanted` ones of `numbers`, each in its context. The rest are overwritten too.
    #[inline(always)]
    pub fn read_some<const N: usize>(
        &mut self,
        wanted: Range<usize>,
        contexts: &[u16; N],
        numbers: &mut [u32; N],
    ) {
        for lane in 0..N {
            numbers[lane] = u32::from(contexts[lane]) << STATE_BITS;
        }
        // A local copy stays in registers, and in a full round the states need not be moved.
        let mut local = *self;
        let (rounds, rest) = numbers[wanted].as_chunks_mut::<STATES>();
        for [first, second, third, fourth] in rounds {
            [*first, *second] = local.read_pair([*first, *second]);
            [*third, *fourth] = local.read_pair([*third, *fourth]);
        }
        *self = local;
        for number in rest {
            *number = self.read(*number >> STATE_BITS);
        }
    }

    /// Two numbers, given where their tables start. One word nearly always holds both.
    #[inline(always)]
    fn read_pair(&mut self, tables: [u32; 2]) -> [u32; 2] {
        let (earlier, later) = (self.slot(tables[0], 0), self.slot(tables[1], 1));
        let counts = [u32::from(earlier.all_bits), u32::from(later.all_bits)];
        let words = if counts[0] + counts[1] <= WORD_BITS {
            let word = self.bits.take(counts[0] + counts[1]);
            [word, word.wrapping_shr(counts[0])]
        } else {
            [self.bits.take(counts[0]), self.bits.take(counts[1])]
        };
        [self.step(earlier, words[0]), self.step(later, words[1])]
    }

    #[inline(always)]
    fn slot(&self, table: u32, turn: usize) -> &'a Slot {
        &self.slots[table as usize + self.states[turn]]
    }

    /// The number that `slot` makes of the bits at the low end of `word`.
    #[inline(always)]
    fn step(&mut self, slot: &Slot, word: u64) -> u32 {
        let [_, second, third, fourth] = self.states;
        let next = slot.next | word as u8 & slot.state_mask;
        self.states = [second, third, fourth, next.into()];
        slot.base + low_bits(word, slot.all_bits.into()).wrapping_shr(slot.state_bits.into()) as u32
    }

    /// Checks that the stream ends here, in the states that the encoder began with.
    pub fn finish(self) -> Result<(), Malformed> {
        if self.bits.is_at_end() && self.states == [0; STATES] { Ok(()) } else { Err(Malformed) }
    }
}
