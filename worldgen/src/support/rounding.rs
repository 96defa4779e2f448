//! Clamping and rounding as the game does them, in forms that become vector code.

/// Clamps to [0, 1], never giving −0.
#[inline(always)]
pub(crate) fn unit<T: PartialOrd + From<u8>>(value: T) -> T {
    between(0.into(), 1.into(), value)
}

/// Clamps, giving `least` for NaN. Unlike `clamp`, it has no check that keeps a loop from vectors.
#[inline(always)]
pub(crate) fn between<T: PartialOrd>(least: T, most: T, value: T) -> T {
    let floored = if value > least { value } else { least };
    if floored < most { floored } else { most }
}

/// The nearest whole number, halves upward. Adding a half errs only just below 0.5, and no
/// result of the generator turns on that value.
#[inline(always)]
pub(crate) fn round(value: f64) -> f64 {
    (value + 0.5).floor()
}

/// The largest `f32` not above `value`. Any `f32` is above it exactly when it is above `value`.
#[inline(always)]
pub fn narrow_down(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) > value { nearest.next_down() } else { nearest }
}

/// The smallest `f32` not below `value`.
#[inline(always)]
pub(crate) fn narrow_up(value: f64) -> f32 {
    -narrow_down(-value)
}

/// Adding this leaves a number's nearest whole number in the lowest bits of the sum.
pub(crate) const ROUNDER: f64 = (3_u64 << 51) as f64;

/// A whole number below 2⁵¹ in size, modulo 256. Unlike `as`, this becomes vector code.
#[inline(always)]
pub(crate) fn low_byte(whole: f64) -> u8 {
    (whole + ROUNDER).to_bits() as u8
}
