//! `sov view`: the web export, in a temporary folder and in a browser.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use sov_savefmt::files::Existing;

use super::Answer;
use crate::io::web::WebFolder;
use crate::print::console::Console;
use crate::print::escape::plain;

/// Explore a world in the browser, or compare two
///
/// The page lets you zoom, read any tile's values and search for places. With two saves it shows
/// where they differ, and with a damaged save it shows what is wrong.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov view world.sov
  sov view before.sov after.sov

The page is written to a temporary folder. It opens in your usual browser, or in the program that \
the environment variable BROWSER names. To keep or share it, use `sov export --for web`.")]
pub struct Args {
    /// The save to look at
    save: PathBuf,

    /// A later save, to compare it with
    other: Option<PathBuf>,

    /// Write the page and print its path, but start no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let web = WebFolder::of(console, &args.save, args.other.as_deref())?;
    let folder = temporary_folder().context("cannot make a temporary folder")?;
    web.write(console, folder.path(), Existing::Keep)?;
    // The browser reads it long after this has ended.
    let page = folder.keep().join("index.html");

    let launch = || match std::env::var("BROWSER") {
        Ok(browser) if !browser.is_empty() => open::with_detached(&page, browser),
        _ => open::that_detached(&page),
    };
    let opened = (!args.no_open).then(launch);
    let path = page.display().to_string();
    match console.json {
        true => console.json(&json!({ "path": path, "opened": matches!(opened, Some(Ok(()))) }))?,
        false => console.line(plain(path)),
    }
    if let Some(Err(error)) = opened {
        console.warn(format_args!("no browser could be started ({error}); open that file in one"));
    }
    Ok(Answer::Yes)
}

/// Only its owner can read it, since a save may be a player's.
fn temporary_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("sov-view-").tempdir()
}
