//! Findings as text.

use std::fmt::Display;

use sov_inspect::migrate::kept_faults;
use sov_savefmt::{Code, Finding, Save};

use crate::print::console::{BAD, Console, DOUBTFUL, styled};
use crate::print::escape::plain;
use crate::print::remedies::flags;

/// A finding, with the flags that may help.
pub fn described(finding: &Finding) -> String {
    format!("{finding}{}", flags(finding.remedies))
}

/// Warns of each finding of the file called `name`.
pub fn warn<'f>(
    console: &Console,
    name: impl Display,
    findings: impl IntoIterator<Item = &'f Finding>,
) {
    findings.into_iter().for_each(|it| console.warn(format_args!("{name}: {}", described(it))));
}

/// Warns of those findings that may be damage, which an edit leaves where it is.
pub fn warn_of_damage(console: &Console, name: impl Display, findings: &[Finding]) {
    let may_be_damage = |it: &&Finding| matches!(it.code, Code::Zeroed | Code::Overwritten);
    warn(console, name, findings.iter().filter(may_be_damage));
}

/// Warns of each bad value, and of trailing bytes. Both are kept as they are.
pub fn about_values(console: &Console, name: impl Display, save: &Save) {
    warn(console, name, &kept_faults(save));
}

/// A finding as a line of a report, after its severity.
pub fn finding_line(finding: &Finding) -> String {
    let style = if finding.is_error() { BAD } else { DOUBTFUL };
    format!("{}: {}", styled(style, finding.severity), plain(described(finding)))
}
