//! Printing the many numbers of a list.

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
}
