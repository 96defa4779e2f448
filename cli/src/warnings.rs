//! What a command that passes a save through says of it.

use std::fmt::Display;

use sov_savefmt::Save;

use crate::console::Console;

/// Warns of each bad value, and of trailing bytes. Both are kept as they are.
pub fn about_values(console: &Console, name: impl Display, save: &Save) {
    for finding in sov_inspect::validate::bad_values(save) {
        console.warn(format_args!("{name}: {finding}"));
    }
    if !save.trailing.is_empty() {
        let count = save.trailing.len();
        console
            .warn(format_args!("{name}: trailing-bytes: {count} bytes follow the end of the save"));
    }
}
