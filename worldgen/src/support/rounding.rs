//! Clamping and rounding as the game does them, in forms that become vector code.

/// Clamps to [0, 1], never giving −0.
#[inline(always)]
pub(crate) fn unit(value: f64) -> f64 {
    let floored = if value > 0.0 { value } else { 0.0 };
    if floored < 1.0 { floored } else { 1.0 }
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

/// Adding this leaves a number's nearest whole number in the lowest bits of the sum.
pub(crate) const ROUNDER: f64 = (3_u64 << 51) as f64;

/// A whole number below 2⁵¹ in size, modulo 256. Unlike `as`, this becomes vector code.
#[inline(always)]
pub(crate) fn low_byte(whole: f64) -> u8 {
    (whole + ROUNDER).to_bits() as u8
}
