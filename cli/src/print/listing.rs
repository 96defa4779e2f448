//! Saves as the rows of a table.

use sov_savefmt::{Finding, Summary};

use crate::print::console::{BAD, Console, DOUBTFUL, STRONG, file_size, styled};
use crate::print::table;

pub type Row = [String; 8];

pub fn print(console: &Console, rows: impl IntoIterator<Item = Row>) {
    let titles = ["FILE", "SAVED (UTC)", "NAME", "SEED", "MAP", "FORMAT", "SIZE", "DAMAGE"];
    table::print(console, [titles.map(|title| styled(STRONG, title))].into_iter().chain(rows));
}

/// `unknown` stands for each field that `summary` lacks.
pub fn row(
    file: String,
    summary: Option<&Summary>,
    unknown: &str,
    bytes: u64,
    findings: &[Finding],
) -> Row {
    let field = |read: fn(&Summary) -> Option<String>| {
        summary.and_then(read).map_or(unknown.to_owned(), table::cell)
    };
    let code =
        |finding: &Finding| styled(if finding.is_error() { BAD } else { DOUBTFUL }, finding.code);
    let mut codes: Vec<String> = findings.iter().map(code).collect();
    codes.dedup();
    [
        file,
        field(|summary| crate::process::clock::date(summary.created_at?)),
        field(|summary| summary.name.clone()),
        field(|summary| Some(summary.seed.as_ref()?.to_string())),
        field(|summary| Some(summary.size?.to_string())),
        field(|summary| {
            let kind = if summary.base.is_some() { " delta" } else { "" };
            Some(format!("{}{kind}", summary.format_version))
        }),
        file_size(bytes),
        codes.join(", "),
    ]
}
