//! Collecting the findings of a text file, however many faults it has.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{Code, Finding, Severity, TextPosition};

/// How many findings of one code are spelled out. Placing each costs a pass over the text.
const LISTED_PER_CODE: usize = 50;
const EXCERPT_CHARS: usize = 60;

/// Findings in the order found, with all but the first of each code only counted.
pub(crate) struct Report {
    listed: usize,
    findings: Vec<Finding>,
    counts: BTreeMap<Code, usize>,
}

impl Default for Report {
    fn default() -> Self {
        Self::listing(LISTED_PER_CODE)
    }
}

impl Report {
    /// A report that spells out this many findings of each code.
    pub fn listing(listed: usize) -> Self {
        Self { listed, findings: Vec::new(), counts: BTreeMap::new() }
    }

    /// Counts a finding of `code`, and makes it if it will be listed.
    pub fn add(&mut self, code: Code, make: impl FnOnce() -> Finding) {
        let count = self.counts.entry(code).or_default();
        *count += 1;
        if *count <= self.listed {
            self.findings.push(make());
        }
    }

    pub fn finish(mut self) -> Vec<Finding> {
        for (code, count) in self.counts {
            let unlisted = count.saturating_sub(self.listed);
            let last = self.findings.iter().rfind(|finding| finding.code == code);
            if let Some(&Finding { severity, .. }) = last.filter(|_| unlisted > 0) {
                let summary = Finding::new(code, format!("and {unlisted} more of this kind"));
                self.findings.push(Finding { severity, ..summary.counting(unlisted) });
            }
        }
        self.findings
    }
}

impl Finding {
    /// The same finding, where it does not stop the job.
    pub(crate) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Places the finding at a span of `text`, by bytes and by line and column.
    pub(crate) fn within(self, text: &str, span: Range<usize>) -> Self {
        self.at_text(TextPosition::of(text, span.start)).at_bytes(span)
    }
}

/// The start of `text` between backticks, on one line, to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut quoted = String::from('`');
    let mut characters = text.chars();
    for character in characters.by_ref().take(EXCERPT_CHARS) {
        match character.is_control() {
            true => quoted.extend(character.escape_default()),
            false => quoted.push(character),
        }
    }
    quoted + if characters.next().is_some() { "…`" } else { "`" }
}

/// Refuses a text of more than `limit` bytes.
pub(crate) fn check_length(text: &str, limit: usize) -> Result<(), Finding> {
    if text.len() <= limit {
        return Ok(());
    }
    let message = format!("expected at most {} MiB, found {} bytes", limit >> 20, text.len());
    Err(Finding::new(Code::OverLimit, message))
}
