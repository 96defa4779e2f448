//! `sov state`.

mod check;
mod edit;
mod names;
mod show;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sov_savefmt::Part;
use sov_savefmt::state::{Rules, State};

use super::Answer;
use crate::io::input::{Input, is_standard_stream};
use crate::io::part::PartText;
use crate::print::console::Console;

/// Read and edit flags and tags, bare or inside a save, and try rules on them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov state set world.sov i.keys=1 --tag quest.giver=ferryman --in-place
  sov state get world.sov i.keys
  sov state check world.sov rules.json5 --rule gate --set t.lap=2
  sov state apply world.sov rules.json5 --rule open --in-place")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Get(show::Get),
    Set(edit::Set),
    Show(show::Show),
    Check(check::Args),
    Apply(edit::Apply),
}

pub fn run(args: Args, console: &Console) -> Result<Answer> {
    match args.command {
        Command::Check(args) => return check::run(&args, console),
        Command::Get(args) => args.run(console),
        Command::Set(args) => args.run(console),
        Command::Show(args) => args.run(console),
        Command::Apply(args) => args.run(console),
    }?;
    Ok(Answer::Yes)
}

fn load(path: &Path, console: &Console) -> Result<State> {
    PartText::open(&Input::open(path)?, Part::State)?.state(console)
}

/// A state, and a rule to try on it.
#[derive(clap::Args)]
struct StateAndRule {
    /// A state file, or a save
    state: PathBuf,

    /// A rule file: JSON5, or rules as pasted from a script
    rules: PathBuf,

    /// Which rule, if the file has several; `gate` also finds `Requirements.gate`
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
}

impl StateAndRule {
    /// The rule that `choose` picks from the file.
    fn rule<T: Clone>(
        &self,
        console: &Console,
        choose: for<'r> fn(&'r Rules, Option<&str>) -> sov_savefmt::Result<&'r T>,
    ) -> Result<T> {
        if is_standard_stream(&self.state) && is_standard_stream(&self.rules) {
            bail!("only one of the state and the rules can come from stdin");
        }
        let input = Input::open(&self.rules)?;
        let rules = Rules::parse(&input.text()?).with_context(|| input.to_string())?;
        rules.warnings().iter().for_each(|it| console.warn(format_args!("{input}: {it}")));
        match choose(&rules, self.rule.as_deref()) {
            Ok(rule) => Ok(rule.clone()),
            Err(error) if rules.iter().nth(1).is_some() => bail!("{input}: {error} (see --rule)"),
            Err(error) => bail!("{input}: {error}"),
        }
    }
}
