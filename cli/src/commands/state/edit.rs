//! `sov state set` and `apply`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ArgGroup;
use serde::Serialize;
use sov_savefmt::state::{self, Change, Rules, State, TEMPORARY, Value, ValueKind};

use super::Trial;
use super::names::{self, Name};
use crate::carrier::{Carrier, Destination, Part};
use crate::console::Console;
use crate::escape::plain;
use crate::input::Input;
use crate::output::Output;

/// Set or remove flags and tags. A bare state is printed unless -o or --in-place is given
#[derive(clap::Args)]
#[command(group(ArgGroup::new("edits").required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  sov state set state.json i.keys=1 --tag quest.giver=ferryman --in-place")]
pub struct Set {
    /// A state file, or a save
    state: PathBuf,

    /// The flags to set. Below 0 gives 0
    #[arg(value_name = "PARTITION.NAME=N", value_parser = names::flag, group = "edits")]
    flags: Vec<(Name, f64)>,

    /// Set a tag
    #[arg(long, value_name = "PARTITION.NAME=TEXT", value_parser = names::tag, group = "edits")]
    tag: Vec<(Name, String)>,

    /// Remove a flag
    #[arg(long, value_name = "PARTITION.NAME", group = "edits")]
    unset: Vec<Name>,

    /// Remove a tag
    #[arg(long, value_name = "PARTITION.NAME", group = "edits")]
    unset_tag: Vec<Name>,

    #[command(flatten)]
    destination: Destination,
}

impl Set {
    pub fn run(&self, console: &Console) -> Result<()> {
        let names = self.flags.iter().map(|it| &it.0).chain(self.tag.iter().map(|it| &it.0));
        if let Some(name) = names.into_iter().find(|name| name.partition == TEMPORARY) {
            bail!(
                "{name} is in the temporary partition, which is never stored; \
                 to try a value, use `sov state check --set`"
            );
        }
        let input = Input::open(&self.state)?;
        let carrier = Carrier::open(&input, Part::State)?;
        let output = self.destination.or_stdout(&input, carrier.is_in_save())?;
        let before = carrier.state(console)?;
        let after = self.applied_to(before.clone())?;
        persist(&after, &carrier, &output, console)?;
        if console.json {
            return console.json(&after);
        }
        state::diff(&before, &after).iter().for_each(|change| console.summary(describe(change)));
        Ok(())
    }

    fn applied_to(&self, mut state: State) -> Result<State> {
        for (kind, names) in [(ValueKind::Flags, &self.unset), (ValueKind::Tags, &self.unset_tag)] {
            names.iter().for_each(|it| drop(state.unset(kind, &it.partition, &it.name)));
        }
        for (Name { partition, name }, value) in &self.flags {
            state.set_flag(partition, name, *value)?;
        }
        for (Name { partition, name }, text) in &self.tag {
            state.set_tag(partition, name, Some(text));
        }
        Ok(state)
    }
}

/// Apply an action and print what changed. Nothing is written without -o or --in-place
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov state apply state.json rules.json5 --rule open -o after.json")]
pub struct Apply {
    #[command(flatten)]
    trial: Trial,

    #[command(flatten)]
    destination: Destination,
}

#[derive(Serialize)]
struct Applied<'a> {
    #[serde(flatten)]
    state: &'a State,
    killed: bool,
}

impl Apply {
    pub fn run(&self, console: &Console) -> Result<()> {
        let action = self.trial.rule(console, Rules::action)?;
        let input = Input::open(&self.trial.state)?;
        let carrier = Carrier::open(&input, Part::State)?;
        let output = self.destination.named(&input, carrier.is_in_save())?;
        let before = carrier.state(console)?;
        let mut after = before.clone();
        let killed = action.apply(&mut after);
        if let Some(output) = &output {
            persist(&after, &carrier, output, console)?;
        }
        if console.json {
            return console.json(&Applied { state: &after, killed });
        }
        let changes = state::diff(&before, &after);
        let kill = killed.then(|| "the entity is to be killed".to_owned());
        let mut lines: Vec<String> = changes.iter().map(describe).chain(kill).collect();
        if lines.is_empty() {
            lines.push("nothing changes".to_owned());
        }
        if output.is_some() {
            lines.iter().for_each(|line| console.summary(line));
        } else {
            lines.iter().for_each(|line| console.line(line));
            console.note("nothing was written; -o OUT or --in-place keeps the result");
        }
        Ok(())
    }
}

fn persist(state: &State, carrier: &Carrier, output: &Output, console: &Console) -> Result<()> {
    carrier.write(&state.to_json_over(&carrier.text)?, output, console)?;
    let left_out: Vec<_> = state.temporary_names().map(|it| format!("{TEMPORARY}.{it}")).collect();
    if !left_out.is_empty() {
        console.warn(format_args!("left out of the file, as temporary: {}", left_out.join(", ")));
    }
    Ok(())
}

/// `flag i.gold: 3 -> 8`.
pub fn describe(change: &Change) -> String {
    let Change { kind, partition, name, before, after } = change;
    let [before, after] =
        [before, after].map(|value| value.as_ref().map_or("unset".to_owned(), Value::to_string));
    let noun = kind.key().trim_end_matches('s');
    plain(format_args!("{noun} {partition}.{name}: {before} -> {after}"))
}
