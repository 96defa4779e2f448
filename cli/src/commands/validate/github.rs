//! A report as workflow commands, which GitHub Actions shows as annotations.

use super::report::{Checked, Report};
use crate::print::console::Console;
use crate::print::escape::plain;
use crate::print::findings::described;

pub fn print(report: &Report, console: &Console) {
    for file in &report.files {
        if let Some(failure) = &file.failure {
            console.line(annotation("error", file, "title=not checked", failure));
        }
        for finding in &file.findings {
            let level = if report.fails(finding) { "error" } else { "warning" };
            let at = finding.place.text.map(|at| format!("line={},col={},", at.line, at.column));
            let properties = format!("{}title={}", at.unwrap_or_default(), finding.code);
            console.line(annotation(level, file, &properties, &described(finding)));
        }
    }
    console.summary(report.totals());
}

/// The message names the file too, since the job's log shows nothing but the message.
fn annotation(level: &str, file: &Checked, properties: &str, message: &str) -> String {
    // GitHub matches a path against the repository's, which have no `./` and no backslashes.
    let path = file.path.strip_prefix(".").unwrap_or(&file.path).display().to_string();
    let path = escaped(&path.replace(std::path::MAIN_SEPARATOR, "/"));
    let path = plain(path.replace(':', "%3A").replace(',', "%2C"));
    let message = escaped(&plain(format_args!("{}: {message}", file.name())));
    format!("::{level} file={path},{properties}::{message}")
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
