//! The numbers of a list.
//!
//! The game keeps only the digits before a number's first point or `e`. So it reads `2e-17` as 2,
//! and 0.9999999999999999 as 0.

use std::borrow::Cow;

/// Room to print a number in, as ECMAScript does.
#[derive(Clone, Copy, Default)]
pub(super) struct JsDigits(itoa::Buffer, ryu_js::Buffer);

impl JsDigits {
    #[inline]
    pub fn format(&mut self, value: f64) -> &str {
        // Whole numbers are the usual case, and several times quicker to print as integers.
        match value as i32 {
            whole if f64::from(whole) == value => self.0.format(whole),
            _ => self.1.format(value),
        }
    }

    /// As [`format`](Self::format), but never with an exponent.
    #[inline]
    pub fn format_in_full(&mut self, value: f64) -> Cow<'_, str> {
        match self.format(value) {
            short if short.contains('e') => value.to_string().into(),
            full => full.into(),
        }
    }
}

/// The sum of two numbers as they are written, so that 0.7 + 0.1 is 0.8.
pub(super) fn decimal_sum(a: f64, b: f64) -> f64 {
    let places = |number: f64| number.to_string().split_once('.').map_or(0, |(_, it)| it.len());
    format!("{:.*}", places(a).max(places(b)), a + b).parse().unwrap_or(a + b)
}
