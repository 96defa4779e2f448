//! What a run found, as text and as JSON.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use sov_inspect::validate::is_mendable;
use sov_savefmt::Finding;

use crate::io::input;
use crate::print::console::{Console, GOOD, count, styled};
use crate::print::escape::plain;
use crate::print::findings::finding_line;

/// One file's outcome.
pub struct Checked {
    pub path: PathBuf,
    pub findings: Vec<Finding>,
    /// Why it could not be checked at all.
    pub failure: Option<String>,
}

impl Checked {
    pub fn new(path: PathBuf, outcome: Result<Vec<Finding>, String>) -> Self {
        let failure = outcome.as_ref().err().cloned();
        Self { path, findings: outcome.unwrap_or_default(), failure }
    }

    pub fn name(&self) -> String {
        input::name(&self.path)
    }

    pub fn failure_line(&self) -> Option<String> {
        Some(plain(format_args!("{}: {}", self.name(), self.failure.as_ref()?)))
    }
}

pub struct Report {
    pub files: Vec<Checked>,
    /// How many files in the folders are none of ours.
    pub passed_over: usize,
    pub strict: bool,
}

impl Report {
    /// Whether a finding makes its file invalid.
    pub fn fails(&self, finding: &Finding) -> bool {
        self.strict || finding.is_error()
    }

    pub fn passes(&self, file: &Checked) -> bool {
        file.failure.is_none() && !file.findings.iter().any(|finding| self.fails(finding))
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.files.iter().flat_map(|file| &file.findings)
    }

    /// `3 files, 2 valid: 1 error, 0 warnings`, after a line for any that were passed over.
    pub fn totals(&self) -> String {
        let valid = self.files.iter().filter(|file| self.passes(file)).count();
        let errors = self.findings().filter(|finding| finding.is_error()).count();
        let warnings = count(self.findings().count() - errors, "warning");
        let (files, errors) = (count(self.files.len(), "file"), count(errors, "error"));
        let others = match self.passed_over {
            0 => String::new(),
            others => format!("{} passed over\n", count(others, "other file")),
        };
        format!("{others}{files}, {valid} valid: {errors}, {warnings}")
    }

    pub fn print_text(&self, console: &Console) {
        for file in self.files.iter().filter(|file| file.failure.is_none()) {
            let name = plain(file.name());
            if file.findings.is_empty() {
                console.summary(format_args!("{name}: {}", styled(GOOD, "ok")));
            }
            for finding in &file.findings {
                console.line(format_args!("{name}: {}", finding_line(finding)));
            }
        }
        if self.files.len() + self.passed_over > 1 {
            console.summary(self.totals());
        }
        if self.findings().any(is_mendable) {
            console.note("`sov inspect` shows the damage to a save, and `sov repair` mends it");
        }
    }

    pub fn print_json(&self, console: &Console) -> Result<()> {
        #[derive(Serialize)]
        struct Entry<'r> {
            path: String,
            valid: bool,
            findings: &'r [Finding],
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<&'r str>,
        }

        let entries = self.files.iter().map(|file| Entry {
            path: file.path.display().to_string(),
            valid: self.passes(file),
            findings: &file.findings,
            error: file.failure.as_deref(),
        });
        console.json(&serde_json::json!({ "files": entries.collect::<Vec<_>>(), "passedOver": self.passed_over }))
    }
}
