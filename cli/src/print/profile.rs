//! What was found in a browser's profile, and what it has lost.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use sov_inspect::profile::{Found, Profile};
use sov_savefmt::Finding;

use crate::print::console::Console;
use crate::print::escape::plain;
use crate::print::findings::finding_line;
use crate::print::{listing, remedies, table};

pub struct Report<'r> {
    path: &'r Path,
    profile: &'r Profile,
    files: Vec<Found>,
}

impl<'r> Report<'r> {
    pub fn new(path: &'r Path, profile: &'r Profile, mut files: Vec<Found>) -> Self {
        let time = |found: &Found| found.summary.as_ref().and_then(|it| it.created_at);
        files.sort_by_key(|it| {
            (it.origin.clone(), it.status.is_old(), !it.is_save, Reverse(time(it)))
        });
        Self { path, profile, files }
    }

    /// Each finding, with the name of its file.
    fn findings(&self) -> impl Iterator<Item = (String, &Finding)> {
        let of_stores =
            self.profile.findings.iter().map(|it| (it.path.display().to_string(), &it.finding));
        let of_files =
            self.files.iter().flat_map(|file| file.findings.iter().map(|it| (name(file), it)));
        of_stores.chain(of_files)
    }

    pub fn is_whole(&self) -> bool {
        !self.findings().any(|(_, finding)| finding.is_error())
    }

    pub fn print(&self, console: &Console, with_table: bool) -> Result<()> {
        for note in &self.profile.notes {
            console.note(format_args!("{}{}", note.message, remedies::flags(note.remedies)));
        }
        if self.files.is_empty() {
            console.warn(format_args!(
                "{}: found no save, state or moved list of the games'",
                self.path.display()
            ));
        }
        if console.json {
            let (saves, texts): (Vec<_>, Vec<_>) = self.files.iter().partition(|it| it.is_save);
            let stores = self.profile.findings.iter();
            let stores = stores.map(
                |it| json!({ "path": it.path.display().to_string(), "findings": [it.finding] }),
            );
            return console.json(
                &json!({ "saves": saves, "texts": texts, "stores": Vec::from_iter(stores) }),
            );
        }
        for site in self.files.chunk_by(|a, b| a.origin == b.origin).filter(|_| with_table) {
            let row = |file: &Found| {
                let unknown = if file.is_save { "?" } else { "" };
                listing::row(
                    plain(name(file)),
                    file.summary.as_ref(),
                    unknown,
                    file.bytes,
                    &file.findings,
                )
            };
            console.line(plain(&site[0].origin));
            listing::print(console, site.iter().map(row));
        }
        for (name, finding) in self.findings() {
            console.line(format_args!("{}: {}", plain(name), finding_line(finding)));
        }
        let is_mendable = |file: &Found| {
            file.path.as_ref().is_some_and(|it| it.ends_with(".sov"))
                && file.findings.iter().any(Finding::is_error)
        };
        if self.files.iter().any(is_mendable) {
            console.note("`sov validate` checks an extracted save, and `sov repair` mends it");
        }
        Ok(())
    }
}

fn name(file: &Found) -> String {
    file.path.clone().unwrap_or_else(|| format!("{} (lost)", table::cell(file.key.clone())))
}
