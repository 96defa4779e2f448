//! Numbers as tokens: 0 to 7 stand for themselves, then two tokens share each power of two.

/// How many tokens there are.
pub(super) const TOKENS: usize = 63;
/// The token followed by a whole 32-bit number. It can stand in for any other.
pub(super) const ESCAPE: usize = TOKENS - 1;
/// The length of arrays indexed by token: a power of two, so that a mask is the bounds check.
pub(super) const TOKEN_SLOTS: usize = 64;

/// The smallest number of each token.
pub(super) const BASES: [u32; TOKEN_SLOTS] = {
    let mut bases = [0; TOKEN_SLOTS];
    let mut token = 1;
    while token < ESCAPE {
        bases[token] = bases[token - 1] + (1 << plain_bits(token - 1));
        token += 1;
    }
    bases
};

/// How many bits follow `token` to say which of its numbers is meant.
pub(super) const fn plain_bits(token: usize) -> u32 {
    match token {
        0..8 => 0,
        ESCAPE => 32,
        _ => token as u32 / 2 - 2,
    }
}

/// The token whose range holds `number`.
#[inline(always)]
pub(in crate::format::codec) fn token_of(number: u32) -> u16 {
    // A float's exponent and first mantissa bit are the token, and unlike a count of leading
    // zeros the conversion vectorises everywhere. The mask stops it from rounding up.
    let capped = number.min(1 << 30);
    let top_bits = ((capped & !(capped >> 8)) as i32 as f32).to_bits() >> 22;
    (if capped < 8 { capped } else { top_bits - 252 }) as u16
}

/// Maps 0, -1, 1, -2, … to 0, 1, 2, 3, ….
#[inline(always)]
pub(in crate::format::codec) fn zigzag(signed: i32) -> u32 {
    ((signed << 1) ^ (signed >> 31)) as u32
}

/// The inverse of [`zigzag`].
#[inline(always)]
pub(in crate::format::codec) fn unzigzag(number: u32) -> i32 {
    (number >> 1) as i32 ^ -((number & 1) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_of_every_range_map_to_its_token() {
        for (token, &base) in BASES.iter().enumerate().take(ESCAPE) {
            assert_eq!(token_of(base) as usize, token);
            assert_eq!(token_of(base + (1 << plain_bits(token)) - 1) as usize, token);
        }
        assert_eq!([1 << 30, u32::MAX].map(token_of), [ESCAPE as u16; 2]);
    }
}
