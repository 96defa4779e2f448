//! What a command that passes a save through says of it.

use std::fmt::Display;

use sov_savefmt::{Finding, Save};

use crate::console::{BAD, Console, DOUBTFUL, styled};
use crate::escape::plain;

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

/// A finding as a line of a report, after its severity.
pub fn finding_line(finding: &Finding) -> String {
    let style = if finding.is_error() { BAD } else { DOUBTFUL };
    format!("{}: {}", styled(style, finding.severity), plain(finding))
}
