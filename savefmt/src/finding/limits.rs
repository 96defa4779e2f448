//! The largest saves that are read or written. Anything past them is refused before allocation.

use crate::{Code, Finding, Size};

/// The longest side of a map, in tiles.
pub const MAX_SIDE: usize = 32768;
/// The most tiles in a map.
pub const MAX_TILES: usize = 1 << 28;
/// The longest header, in bytes.
pub const MAX_HEADER_BYTES: usize = 64 << 20;
/// The deepest nesting of JSON arrays and objects.
pub const MAX_JSON_DEPTH: usize = 128;
/// The most keys that a header may have, not counting those of the objects in it.
pub const MAX_HEADER_KEYS: usize = 1 << 16;
/// The longest record of a recipe that is read from a header, in bytes.
pub const MAX_RECIPE_BYTES: usize = 256 << 10;
/// The longest item list, in bytes.
pub const MAX_LIST_BYTES: usize = 1 << 30;
/// The longest land, state or rule file, in bytes.
pub const MAX_TEXT_BYTES: usize = 64 << 20;
/// The most values in a land, state or rule file. Each takes far more memory than text.
pub const MAX_TEXT_VALUES: usize = 1_000_000;
/// The longest name of a rule, with the names of the groups around it, in bytes.
pub const MAX_RULE_NAME_BYTES: usize = 1024;

/// What a gzip may hold beyond the length that its save states, or eight times its own size if more.
pub const MAX_UNSTATED_BYTES: u64 = 256 << 20;

/// The size `width` × `height`, if a map may have it.
pub fn checked_size(width: u64, height: u64) -> Result<Size, Finding> {
    let sides = 1..=MAX_SIDE as u64;
    if sides.contains(&width) && sides.contains(&height) && width * height <= MAX_TILES as u64 {
        return Ok(Size::new(width as usize, height as usize));
    }
    let message = format!(
        "a map of {width}x{height} is outside the limits: \
         1 to {MAX_SIDE} tiles a side, and {MAX_TILES} tiles in all"
    );
    Err(Finding::new(Code::OverLimit, message))
}
