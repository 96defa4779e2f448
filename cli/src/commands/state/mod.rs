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

/// Show and edit a game's progress, and try rules on it
///
/// The Support framework keeps a game's progress in a state, which holds flags (numbers) and tags
/// (texts). Each has a name inside a group called a partition, so i.keys is `keys` in the partition
/// `i`. A rule is either a requirement, which tests flags, or an action, which changes them. These
/// commands work on a state, whether it is a file of its own or inside a save.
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
    /// A state file, or a save that holds a state
    state: PathBuf,

    /// A file of rules, in JSON5 or pasted from a game's script
    rules: PathBuf,

    /// The rule to use, if the file has several. The end of its name is enough, so `gate` finds
    /// `Requirements.gate`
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
