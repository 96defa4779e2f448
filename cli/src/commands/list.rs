//! `sov list`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;
use sov_savefmt::files::{FolderStore, Listed};
use sov_savefmt::{Finding, Summary};

use super::Answer;
use crate::print::console::{BAD, Console, DOUBTFUL, STRONG, file_size, styled};
use crate::print::escape::plain;
use crate::print::table;

/// List a folder's saves, newest first, from their headers alone
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov list saves/
  sov list --json | jq -r '.saves[0].path'")]
pub struct Args {
    /// The folder, or one save
    #[arg(default_value = ".")]
    dir: PathBuf,
}

#[derive(Serialize)]
struct Entry<'l> {
    path: String,
    bytes: u64,
    #[serde(flatten)]
    summary: Option<&'l Summary>,
    findings: &'l [Finding],
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let name = || args.dir.display().to_string();
    let saves = match std::fs::metadata(&args.dir).with_context(name)?.is_dir() {
        true => FolderStore::new(&args.dir).list().with_context(name)?,
        false => vec![Listed::of(args.dir.clone())],
    };
    if console.json {
        console
            .json(&serde_json::json!({ "saves": saves.iter().map(entry).collect::<Vec<_>>() }))?;
    } else if saves.is_empty() {
        console.note(format_args!("no .sov files in {}", name()));
    } else {
        let titles = ["FILE", "SAVED (UTC)", "NAME", "SEED", "MAP", "FORMAT", "SIZE", "DAMAGE"];
        let titles = titles.map(|title| styled(STRONG, title));
        table::print(console, [titles].into_iter().chain(saves.iter().map(row)));
    }
    Ok(Answer::Yes)
}

fn entry(save: &Listed) -> Entry<'_> {
    let path = save.path.display().to_string();
    Entry { path, bytes: save.bytes, summary: save.summary.as_ref(), findings: &save.findings }
}

fn row(save: &Listed) -> [String; 8] {
    let field = |read: fn(&Summary) -> Option<String>| {
        save.summary.as_ref().and_then(read).map_or("?".to_owned(), table::cell)
    };
    let code =
        |finding: &Finding| styled(if finding.is_error() { BAD } else { DOUBTFUL }, finding.code);
    let mut codes: Vec<String> = save.findings.iter().map(code).collect();
    codes.dedup();
    [
        plain(save.path.file_name().unwrap_or_default().display()),
        field(|summary| crate::process::clock::date(summary.created_at?)),
        field(|summary| summary.name.clone()),
        field(|summary| Some(summary.seed.as_ref()?.to_string())),
        field(|summary| Some(summary.size?.to_string())),
        field(|summary| {
            let kind = if summary.base.is_some() { " delta" } else { "" };
            Some(format!("{}{kind}", summary.format_version))
        }),
        file_size(save.bytes),
        codes.join(", "),
    ]
}
