//! The encoder's tables, and the walk back through the numbers that writes their bits.

use super::bits::{BitWriter, low_bits};
use super::distribution::for_each_slot;
use super::token::{ESCAPE, TOKEN_SLOTS, plain_bits};
use super::{SLOTS, STATE_BITS, STATES};

/// How to write one token in one context.
#[derive(Clone, Copy, Default)]
pub(super) struct Code {
    /// Added to a state, it leaves in the upper half how many of the state's bits are written out.
    state_bits: u32,
    /// Added to what is left of the state, it gives the place in [`Codes::next_states`].
    offset: u16,
    plain_bits: u16,
}

impl Code {
    pub fn most_bits(&self) -> u64 {
        u64::from(self.state_bits.wrapping_add(1 << 16) >> 16) + u64::from(self.plain_bits)
    }
}

/// The decoder's tables, inverted. States here are the decoder's plus the size of a table.
pub(super) struct Codes {
    by_key: Vec<Code>,
    next_states: Vec<u16>,
}

impl Codes {
    pub fn with_capacity(contexts: usize) -> Self {
        Self {
            by_key: Vec::with_capacity(contexts * TOKEN_SLOTS),
            next_states: Vec::with_capacity(contexts * SLOTS),
        }
    }

    /// Adds the next context, and returns its codes.
    pub fn add_context(&mut self, shares: Option<[u32; TOKEN_SLOTS]>) -> &[Code] {
        let start = self.by_key.len();
        let codes = shares.map_or([Code::default(); TOKEN_SLOTS], |shares| self.invert(&shares));
        self.by_key.extend(codes);
        &self.by_key[start..]
    }

    fn invert(&mut self, shares: &[u32; TOKEN_SLOTS]) -> [Code; TOKEN_SLOTS] {
        let first = self.next_states.len();
        self.next_states.resize(first + SLOTS, 0);
        let (next_states, mut filled) = (&mut self.next_states[first..][..SLOTS], 0);
        let starts = shares.map(|share| {
            let earlier = filled as u32;
            if share > 0 {
                for_each_slot(earlier, share, |slot| {
                    next_states[filled] = SLOTS as u16 + u16::from(slot);
                    filled += 1;
                });
            }
            first as u32 + earlier
        });
        std::array::from_fn(|token| {
            let token = if shares[token] == 0 { ESCAPE } else { token };
            let most = STATE_BITS - shares[token].max(1).ilog2();
            Code {
                state_bits: (most << 16).wrapping_sub(shares[token] << most),
                offset: starts[token].wrapping_sub(shares[token]) as u16,
                plain_bits: plain_bits(token) as u16,
            }
        })
    }

    /// Writes the numbers, last first, and returns the states that the decoder starts from.
    #[inline(always)]
    pub fn write<'a>(
        &self,
        keys: &[u16],
        values: &[u32],
        writer: BitWriter<'a>,
    ) -> (BitWriter<'a>, [u32; STATES]) {
        let mut coder = Coder {
            by_key: &self.by_key,
            next_states: &self.next_states,
            writer,
            states: [SLOTS as u32; STATES],
        };
        let (first_keys, keys) = keys.as_rchunks::<STATES>();
        let (first_values, values) = values.as_rchunks::<STATES>();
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
        let state_bits = state.wrapping_add(code.state_bits) >> 16;
        let count = state_bits + u32::from(code.plain_bits);
        // A token's base is a multiple of its range, so the plain bits are the value's lowest.
        let bits =
            low_bits(low_bits(state.into(), state_bits) | u64::from(value) << state_bits, count);
        let next =
            self.next_states[usize::from(((state >> state_bits) as u16).wrapping_add(code.offset))];
        self.states = [next.into(), first, second, third];
        (bits, count)
    }
}
