//! Printing the differences between two saves.

use sov_inspect::diff::{SaveDiff, Section};

use crate::print::console::{Console, STRONG, styled};
use crate::print::escape::plain;
use crate::print::table;

/// The lines of a section that are printed without `--all`.
const LISTED: usize = 20;

pub fn print(console: &Console, diff: &SaveDiff, all: bool) {
    let most = if all { usize::MAX } else { LISTED };
    for Section { title, lines } in diff.sections(&table::name) {
        let total = lines.len();
        console.line(styled(STRONG, title));
        lines.take(most).for_each(|(line, _)| console.line(plain(format_args!("  {line}"))));
        if total > most {
            console.line(format_args!("  and {} more; --all lists them", total - most));
        }
    }
}
