//! `sov validate`.

mod check;
mod github;
mod junit;
mod report;

use std::path::PathBuf;

use anyhow::{Result, bail};
use sov_inspect::profile::Profile;
use sov_inspect::validate::Options;

use self::report::Report;
use super::Answer;
use crate::io::input;
use crate::io::lands;
use crate::print::console::{Console, count};

/// Check files, and report everything that is wrong with them
///
/// This checks Sovereign's saves, On Land's item lists and land files, and the Support framework's
/// states and rules. It tells them apart by their contents and names, and skips a folder's other
/// files. An error makes a file invalid. A warning does not, unless you pass --strict.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov validate world.sov
  sov validate --strict --format github content/
  sov validate --deep --recipe isles.toml isles.sov

Exit codes: 0 every file is valid; 1 some file is not; 2 a file could not be opened, or none \
was found.")]
pub struct Args {
    /// The files to check, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Also generate each save's world again from its seed, and warn where the save's terrain
    /// differs
    #[arg(long)]
    deep: bool,

    /// The file of generator settings for --deep to use, in place of each save's own
    #[arg(long, value_name = "FILE", requires = "deep")]
    recipe: Option<PathBuf>,

    /// Check item lists against this folder of land files [default: the land files among the paths]
    #[arg(long, value_name = "DIR")]
    lands: Option<PathBuf>,

    /// Count a file with warnings as invalid too
    #[arg(long)]
    strict: bool,

    /// How to print the report [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    /// A line for each error or warning
    Text,
    /// One JSON value, as with --json
    Json,
    /// JUnit XML, with a test case for each file
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    let format = match (args.format, console.json) {
        (None | Some(Format::Json), true) => Format::Json,
        (Some(_), true) => bail!("--json and --format ask for two formats; give one of them"),
        (format, false) => format.unwrap_or(Format::Text),
    };
    let recipe = args.recipe.as_deref().map(crate::flags::recipe::read).transpose()?;
    let lands = lands::load_optional(args.lands.as_deref(), console)?;
    let options = Options { deep: args.deep, recipe: recipe.as_ref(), lands: lands.as_ref() };

    let (files, passed_over) = check::all(&args.paths, &options, console);
    for profile in args.paths.iter().filter(|path| path.is_dir() && Profile::is_at(path)) {
        console.note(format_args!(
            "{} holds a browser's profile, whose databases are not checked; `sov list` reads them",
            profile.display()
        ));
    }
    if files.is_empty() {
        let paths: Vec<String> = args.paths.iter().map(|path| input::name(path)).collect();
        bail!("{}: found no saves (.sov), item lists, lands, states or rules", paths.join(", "));
    }
    let report = Report { files, passed_over, strict: args.strict };
    match format {
        Format::Text => report.print_text(console),
        Format::Json => report.print_json(console)?,
        Format::Junit => console.line(junit::document(&report)?),
        Format::Github => github::print(&report, console),
    }

    let failures: Vec<String> =
        report.files.iter().filter_map(|file| file.failure_line()).collect();
    match &failures[..] {
        [] => Ok(report.files.iter().all(|file| report.passes(file)).into()),
        [only] => bail!("{only}"),
        _ => {
            bail!("{} could not be checked\n{}", count(failures.len(), "file"), failures.join("\n"))
        }
    }
}
