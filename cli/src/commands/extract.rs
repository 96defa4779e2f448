//! `sov extract`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sov_inspect::profile::Profile;

use super::Answer;
use crate::flags::profile::Selection;
use crate::io::output::{Force, StagedFolder};
use crate::print::console::{Console, count, file_size};
use crate::print::escape::plain;
use crate::print::profile::Report;

/// Copy the games' saves out of a browser's profile
///
/// A profile is the folder in which a browser keeps one user's data. This finds the saves, item
/// lists and states that the games stored there, and writes each as an ordinary file. It reads the
/// profiles of Chrome, Edge and Electron, even while they run. It changes nothing in the profile,
/// and takes nothing that belongs to other sites.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov extract ~/.config/google-chrome/Default -o saves/
  sov extract report/IndexedDB --deleted -o saves/
  sov extract Default --origin https://example.com -o saves/

Exit codes: 0 all that was found is whole; 1 something is lost or damaged, or nothing was found; \
2 the job could not be done.")]
pub struct Args {
    /// The profile, or a folder from inside it, such as IndexedDB or Local Storage
    profile: PathBuf,

    #[command(flatten)]
    selection: Selection,

    /// The folder to write the files into
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let mut folder = StagedFolder::new(&args.output)?;
    let name = || args.profile.display().to_string();
    let profile = Profile::open(&args.profile, &args.selection.options()).with_context(name)?;
    let mut files = Vec::new();
    profile.extract(|mut found, content| {
        if let Some((name, content)) = found.path.as_ref().zip(content) {
            found.bytes =
                folder.add(console, name, args.force.existing(), |out| content.write(out))?;
            found.path = Some(args.output.join(name).display().to_string());
        }
        files.push(found);
        anyhow::Ok(())
    })?;
    let written = files.iter().filter(|found| found.path.is_some()).count();
    let bytes = if written > 0 { folder.commit()? } else { 0 };

    let report = Report::new(&args.profile, &profile, files);
    report.print(console, !console.quiet)?;
    if written > 0 && !console.json {
        let (folder, written) = (plain(args.output.display()), count(written, "file"));
        let verdict = if report.is_whole() { "" } else { ", with something lost or damaged" };
        console.summary(format_args!("{folder}: {written}, {}{verdict}", file_size(bytes)));
    }
    Ok((written > 0 && report.is_whole()).into())
}
