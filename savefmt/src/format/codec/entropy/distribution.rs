//! How likely each token is in one context, and the table of slots that follows from it.

use super::token::{ESCAPE, TOKEN_SLOTS, TOKENS, plain_bits};
use super::{BitReader, Fields, SLOTS, unzigzag, zigzag};
use crate::format::codec::Malformed;

/// Slots are dealt to the tokens this far apart. Being odd, it reaches each slot once, and being near
/// the golden section of [`SLOTS`], it scatters each token evenly.
const STRIDE: usize = 159;
const LARGEST_ROOT: u32 = 255;
/// Counts are scaled down to this total: finer ones cost more to store than they save.
const RESOLUTION: u64 = 8192;

/// The square root of each token's weight. A count's own noise grows as its root does, so whole
/// roots are as exact as is useful.
pub(super) struct Distribution {
    roots: [u32; TOKEN_SLOTS],
}

impl Distribution {
    /// Fits `counts`. Tokens too rare to earn a slot are left to the escape.
    pub fn fit(counts: &[u32; TOKEN_SLOTS]) -> Self {
        let total: u64 = counts.iter().map(|&count| u64::from(count)).sum();
        if total == 0 {
            return Self { roots: *counts };
        }
        let mut counts = counts.map(u64::from);
        for token in 0..ESCAPE {
            if counts[token] * u64::from(32 - plain_bits(token)) < total / SLOTS as u64 {
                counts[ESCAPE] += std::mem::take(&mut counts[token]);
            }
        }
        let root = |count: u64| {
            let twice = (4 * count * RESOLUTION / total.max(RESOLUTION)).isqrt();
            twice.div_ceil(2).max(1) as u32
        };
        Self { roots: counts.map(|count| if count == 0 { 0 } else { root(count) }) }
    }

    pub fn write(&self, fields: &mut Fields) {
        let listed = self.roots.iter().rposition(|&root| root > 0).map_or(0, |last| last + 1);
        fields.push_gamma(listed as u32);
        let mut previous = 0;
        for &root in &self.roots[..listed] {
            fields.push_gamma(zigzag(root as i32 - previous));
            previous = root as i32;
        }
    }

    pub fn read(bits: &mut BitReader) -> Result<Self, Malformed> {
        let listed = bits.read_gamma()? as usize;
        let mut roots = [0; TOKEN_SLOTS];
        let mut previous = 0u32;
        for root in roots[..TOKENS].get_mut(..listed).ok_or(Malformed)? {
            previous = previous.wrapping_add_signed(unzigzag(bits.read_gamma()?));
            if previous > LARGEST_ROOT {
                return Err(Malformed);
            }
            *root = previous;
        }
        Ok(Self { roots })
    }

    /// How many of the table's slots each token gets, unless the context is unused.
    pub fn shares(&self) -> Option<[u32; TOKEN_SLOTS]> {
        let weights = self.roots.map(|root| root * root);
        let total: u32 = weights.iter().sum();
        if total == 0 {
            return None;
        }
        let spare = SLOTS as u32 - weights.iter().filter(|&&weight| weight > 0).count() as u32;
        let mut shares =
            weights.map(|weight| if weight == 0 { 0 } else { 1 + weight * spare / total });
        let heaviest = (0..TOKENS).max_by_key(|&token| weights[token])?;
        shares[heaviest] += SLOTS as u32 - shares.iter().sum::<u32>();
        Some(shares)
    }
}

/// For each n, the first n slots that are dealt, as a bit for each slot.
static DEALT: [[u64; SLOTS / 64]; SLOTS + 1] = {
    let mut dealt = [[0; SLOTS / 64]; SLOTS + 1];
    let mut count = 0;
    while count < SLOTS {
        let slot = count * STRIDE % SLOTS;
        dealt[count + 1] = dealt[count];
        dealt[count + 1][slot / 64] |= 1 << (slot % 64);
        count += 1;
    }
    dealt
};

/// Visits, in rising order, the `share` slots of a token that comes after `earlier` other slots.
#[inline(always)]
pub(super) fn for_each_slot(earlier: u32, share: u32, mut visit: impl FnMut(u8)) {
    let (before, after) = (DEALT[earlier as usize], DEALT[(earlier + share) as usize]);
    for word in 0..SLOTS / 64 {
        let mut slots = after[word] ^ before[word];
        while slots != 0 {
            visit(word as u8 * 64 + slots.trailing_zeros() as u8);
            slots &= slots - 1;
        }
    }
}
