//! A quick `pow` that gives the exact binary32 result, or else says that it cannot.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::support::rounding::ROUNDER;

/// `f32(pow(base, power) · factor)`, by the formula that defines it.
pub(super) fn exact(base: f64, power: f64, factor: f64) -> f32 {
    (libm::pow(base, power) * factor) as f32
}

/// The results of a `pow` that is off by up to one in its last place.
pub(super) fn on_any_engine(base: f64, power: f64, factor: f64) -> [f32; 2] {
    let ours = libm::pow(base, power);
    [ours.next_down(), ours.next_up()].map(|theirs| (theirs * factor) as f32)
}

/// The first half of [`quick`], for a base in [0, 1].
#[inline(always)]
pub(super) fn exponent(base: f64, power: f64) -> f64 {
    ln(base) * power
}

/// [`exact`] for any base within `slack` of this one, or NaN where the rounding is in doubt.
/// It has no branches or tables, so a loop over it becomes vector code.
#[inline(always)]
pub(super) fn quick(base: f64, slack: f64, power: f64, exponent: f64, factor: f64) -> f32 {
    let value = exp(exponent) * factor;
    // Ten times what the two series and their roundings can be off by, and twice the slack's part.
    let doubt = value * ((1.0 + power) * 4e-13 + 2.0 * power * slack / base);
    let (low, high) = ((value - doubt) as f32, (value + doubt) as f32);
    if (low == high) & (exponent > -80.0) & (base > 1e-300 + 4.0 * slack) { high } else { f32::NAN }
}

#[inline(always)]
fn ln(value: f64) -> f64 {
    // Splits the value into 2ᵏ·m, with m between √½ and √2.
    let biased = (value.to_bits() + (1_f64.to_bits() - FRAC_1_SQRT_2.to_bits())) >> 52;
    let k = f64::from_bits(ROUNDER.to_bits() + biased) - (ROUNDER + 1023.0);
    let m = f64::from_bits((value.to_bits() + 1_f64.to_bits()).wrapping_sub(biased << 52));
    let z = (m - 1.0) / (m + 1.0);
    let terms = const { [2.0, 2. / 3., 2. / 5., 2. / 7., 2. / 9., 2. / 11., 2. / 13., 2. / 15.] };
    k * LN_2 + z * degree_seven(terms, z * z)
}

#[inline(always)]
fn exp(value: f64) -> f64 {
    let shifted = value * LOG2_E + ROUNDER;
    let r = value - (shifted - ROUNDER) * LN_2;
    // The Padé approximant of order 5: (even + odd) / (even − odd).
    let squared = r * r;
    let even = 30240.0 + squared * (3360.0 + squared * 30.0);
    let odd = r * (15120.0 + squared * (420.0 + squared));
    f64::from_bits(((even + odd) / (even - odd)).to_bits().wrapping_add(shifted.to_bits() << 52))
}

/// Estrin's scheme, whose halves do not wait for each other.
#[inline(always)]
fn degree_seven(c: [f64; 8], x: f64) -> f64 {
    let squared = x * x;
    let low = (c[0] + c[1] * x) + (c[2] + c[3] * x) * squared;
    let high = (c[4] + c[5] * x) + (c[6] + c[7] * x) * squared;
    low + high * (squared * squared)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    fn quick(base: f64, slack: f64, power: f64, factor: f64) -> f32 {
        super::quick(base, slack, power, exponent(base, power), factor)
    }

    #[test]
    fn the_exact_form_is_the_pinned_one() {
        assert_eq!(exact(0.37254302611915674, 1.4, 1.0), 0.25098458);
        assert!(quick(0.37254302611915674, 0.0, 1.4, 1.0).is_nan());
        assert_eq!(on_any_engine(0.37254302611915674, 1.4, 1.0), [0.25098455, 0.25098458]);
    }

    #[test]
    fn the_quick_form_is_exact_or_abstains_and_seldom_abstains() {
        let mut random = Stream::new(&1.into(), "pow");
        let mut abstained = 0;
        for round in 0..200_000 {
            let base = random.draw().powi(1 + round % 3);
            let power = [0.0, 0.3, 1.0, 1.4, 2.0, random.above(0.0, 3.0)][random.pick(6)];
            let factor = [1.0, random.draw()][random.pick(2)];
            match quick(base, 0.0, power, factor) {
                value if value.is_nan() => abstained += 1,
                value => assert_eq!(value, exact(base, power, factor), "{base}^{power}·{factor}"),
            }
            let error = exp(ln(base) * power) / libm::pow(base, power) - 1.0;
            assert!(base == 0.0 || error.abs() < (1.0 + power) * 4e-14, "{base}^{power}: {error}");
        }
        assert!(abstained < 1000, "{abstained}");
    }

    #[test]
    fn an_answer_holds_for_every_base_within_the_slack() {
        let mut random = Stream::new(&2.into(), "pow");
        for round in 0..50_000 {
            let (base, power, slack) =
                (random.draw().powi(1 + round % 9), random.above(0.0, 3.0), 1e-9);
            let value = quick(base, slack, power, 1.0);
            let ends = [base - slack, base + slack].map(|base| exact(base.max(0.0), power, 1.0));
            assert!(value.is_nan() || ends == [value; 2], "{base}^{power}");
        }
    }

    #[test]
    fn extreme_operands_are_exact_or_abstain() {
        for base in [0.0, 5e-324, 1e-200, 1e-30, 0.5, 1.0 - 1e-16, 1.0] {
            for power in [0.0, 1e-300, 1e-3, 1.0, 50.0, 1e6] {
                let value = quick(base, 0.0, power, 1.0);
                assert!(value.is_nan() || value == exact(base, power, 1.0), "{base}^{power}");
            }
        }
    }
}
