//! Collects a band's numbers, fits a table to each context and writes the stream.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::bits::{BitWriter, low_bits};
use super::distribution::{Distribution, spread};
use super::token::{BASES, ESCAPE, TOKEN_SLOTS, plain_bits};
use super::{Fields, SLOTS, STATE_BITS, STATES, token_of};

/// Numbers waiting to be coded, in the order that the decoder will ask for them.
pub(in crate::codec) struct Numbers {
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
        Self { contexts, values: Vec::with_capacity(capacity), keys: Vec::with_capacity(capacity) }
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
    pub fn write(&self, mut fields: Fields, output: &mut Vec<u8>) {
        let mut codes = Codes {
            by_key: Vec::with_capacity(self.contexts * TOKEN_SLOTS),
            next_states: Vec::with_capacity(self.contexts * SLOTS),
        };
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
        let (writer, states) = dispatch!(Level::new(), _ => codes.write(self, writer));
        for state in states {
            fields.push(state - SLOTS as u32, STATE_BITS);
        }
        output.extend_from_slice(writer.finish(&fields));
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

/// How to write one token in one context.
#[derive(Clone, Copy, Default)]
struct Code {
    /// Added to a state, it leaves in the upper half how many bits the state must shed.
    shed: u32,
    /// Added to what is left of the state, it gives the place in [`Codes::next_states`].
    offset: u32,
    base: u32,
    plain_bits: u32,
}

impl Code {
    fn most_bits(&self) -> u64 {
        u64::from((self.shed.wrapping_add(1 << 16) >> 16) + self.plain_bits)
    }
}

/// The decoder's tables, inverted. States here are the decoder's plus the size of a table.
struct Codes {
    by_key: Vec<Code>,
    next_states: Vec<u16>,
}

impl Codes {
    fn add_context(&mut self, shares: Option<[u32; TOKEN_SLOTS]>) -> &[Code] {
        let start = self.by_key.len();
        let codes = shares.map_or([Code::default(); TOKEN_SLOTS], |shares| self.invert(&shares));
        self.by_key.extend(codes);
        &self.by_key[start..]
    }

    fn invert(&mut self, shares: &[u32; TOKEN_SLOTS]) -> [Code; TOKEN_SLOTS] {
        let mut end = self.next_states.len() as u32;
        let starts = shares.map(|share| {
            end += share;
            end - share
        });
        self.next_states.resize(end as usize, 0);
        let mut places = starts;
        for (state, token) in (SLOTS as u16..).zip(spread(shares)) {
            let place = &mut places[usize::from(token) % TOKEN_SLOTS];
            self.next_states[*place as usize] = state;
            *place += 1;
        }
        std::array::from_fn(|token| {
            let token = if shares[token] == 0 { ESCAPE } else { token };
            let most = STATE_BITS - shares[token].max(1).ilog2();
            Code {
                shed: (most << 16).wrapping_sub(shares[token] << most),
                offset: starts[token].wrapping_sub(shares[token]),
                base: BASES[token],
                plain_bits: plain_bits(token),
            }
        })
    }

    /// Writes the numbers, last first, and returns the states that the decoder starts from.
    #[inline(always)]
    fn write<'a>(
        &self,
        numbers: &Numbers,
        writer: BitWriter<'a>,
    ) -> (BitWriter<'a>, [u32; STATES]) {
        let mut coder = Coder {
            by_key: &self.by_key,
            next_states: &self.next_states,
            writer,
            states: [SLOTS as u32; STATES],
        };
        let (first_keys, keys) = numbers.keys.as_rchunks::<STATES>();
        let (first_values, values) = numbers.values.as_rchunks::<STATES>();
        for (keys, values) in keys.iter().zip(values).rev() {
            for turn in [2, 0] {
                let later = coder.code(keys[turn + 1], values[turn + 1]);
                let earlier = coder.code(keys[turn], values[turn]);
                coder.writer.prepend_both(earlier, later);
            }
        }
        for (&key, &value) in first_keys.iter().zip(first_values).rev() {
            let (bits, count) = coder.code(key, value);
            coder.writer.prepend(bits, count);
        }
        (coder.writer, coder.states)
    }
}

struct Coder<'codes, 'output> {
    by_key: &'codes [Code],
    next_states: &'codes [u16],
    writer: BitWriter<'output>,
    states: [u32; STATES],
}

impl Coder<'_, '_> {
    /// Steps back over one number, and returns the bits that it takes and how many they are.
    #[inline(always)]
    fn code(&mut self, key: u16, value: u32) -> (u64, u32) {
        let [first, second, third, state] = self.states;
        let code = &self.by_key[usize::from(key)];
        let shed = state.wrapping_add(code.shed) >> 16;
        let bits = low_bits(state.into(), shed) | u64::from(value - code.base) << shed;
        let next = self.next_states[(state >> shed).wrapping_add(code.offset) as usize];
        self.states = [next.into(), first, second, third];
        (bits, shed + code.plain_bits)
    }
}
