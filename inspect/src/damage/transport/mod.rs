//! What happens to a whole file on its way: wrapping, decoding as text, and new line endings.

pub(super) mod decoded;
pub(super) mod endings;
mod returns;
pub(super) mod wrapped;
