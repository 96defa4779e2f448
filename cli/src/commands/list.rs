//! `sov list`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;
use sov_inspect::profile::Profile;
use sov_savefmt::files::{FolderStore, Listed};
use sov_savefmt::{Finding, Summary};

use super::Answer;
use crate::flags::profile::Selection;
use crate::print::console::Console;
use crate::print::escape::plain;
use crate::print::listing;
use crate::print::profile::Report;

/// List the saves in a folder or in a browser's profile, newest first
///
/// Each save is shown with its time, name, seed, size and any damage that was noticed. A profile is
/// the folder in which a browser keeps one user's data; `sov extract` copies the saves out of one.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov list saves/
  sov list ~/.config/google-chrome/Default
  sov list --json | jq -r '.saves[0].path'")]
pub struct Args {
    /// A folder of saves, a browser's profile, or one save
    #[arg(default_value = ".")]
    dir: PathBuf,

    #[command(flatten)]
    selection: Selection,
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
    let has_no_saves = saves.iter().all(|save| save.path == args.dir && save.summary.is_none());
    if args.selection.is_given() || has_no_saves && Profile::is_at(&args.dir) {
        return list_profile(&args, console);
    }
    if console.json {
        console
            .json(&serde_json::json!({ "saves": saves.iter().map(entry).collect::<Vec<_>>() }))?;
    } else if saves.is_empty() {
        console.note(format_args!("no .sov files in {} (subfolders are not searched)", name()));
    } else {
        listing::print(console, saves.iter().map(row));
    }
    Ok(Answer::Yes)
}

fn entry(save: &Listed) -> Entry<'_> {
    let path = save.path.display().to_string();
    Entry { path, bytes: save.bytes, summary: save.summary.as_ref(), findings: &save.findings }
}

fn row(save: &Listed) -> listing::Row {
    let file = plain(save.path.file_name().unwrap_or_default().display());
    listing::row(file, save.summary.as_ref(), "?", save.bytes, &save.findings)
}

fn list_profile(args: &Args, console: &Console) -> Result<Answer> {
    let name = || args.dir.display().to_string();
    let profile = Profile::open(&args.dir, &args.selection.options()).with_context(name)?;
    let mut files = Vec::new();
    profile.extract(|found, _| {
        files.push(found);
        anyhow::Ok(())
    })?;
    Report::new(&args.dir, &profile, files).print(console, true)?;
    Ok(Answer::Yes)
}
