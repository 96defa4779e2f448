//! `sov state set` and `apply`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ArgGroup;
use serde::Serialize;
use sov_inspect::diff::state_change_in_words;
use sov_savefmt::Part;
use sov_savefmt::state::{self, Rules, State, TEMPORARY, ValueKind};
use sov_savefmt::text::is_slip_for;

use super::names::{self, Name};
use super::{StateAndRule, load};
use crate::io::edit::Destination;
use crate::print::console::Console;
use crate::print::escape::plain;

/// Set or remove flags and tags
///
/// The result goes to -o or --in-place. With neither, the edited state is printed; a save needs one
/// of them.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("edits").required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  sov state set state.json i.keys=1 --tag quest.giver=ferryman --in-place")]
pub struct Set {
    /// A state file, or a save that holds a state
    state: PathBuf,

    /// The flags to set. A flag cannot be negative, so a value below 0 is stored as 0
    #[arg(value_name = "PARTITION.NAME=N", value_parser = names::flag, group = "edits")]
    flags: Vec<(Name, f64)>,

    /// Set a tag to this text; may be repeated
    #[arg(long, value_name = "PARTITION.NAME=TEXT", value_parser = names::tag, group = "edits")]
    tag: Vec<(Name, String)>,

    /// Remove this flag; may be repeated
    #[arg(long, value_name = "PARTITION.NAME", group = "edits")]
    unset: Vec<Name>,

    /// Remove this tag; may be repeated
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
        let edit = |state: &mut State| self.apply(state, console);
        let (before, after, ()) = rewrite(&self.state, &self.destination, console, edit)?;
        if console.json {
            return console.json(&after);
        }
        state::diff(&before, &after)
            .iter()
            .for_each(|change| console.summary(plain(state_change_in_words(change))));
        Ok(())
    }

    fn apply(&self, state: &mut State, console: &Console) -> Result<()> {
        for (kind, names) in [(ValueKind::Flags, &self.unset), (ValueKind::Tags, &self.unset_tag)] {
            for name in names {
                if state.unset(kind, &name.partition, &name.name).is_none() {
                    console.warn(not_there(state, kind, name));
                }
            }
        }
        for (Name { partition, name }, value) in &self.flags {
            state.set_flag(partition, name, *value)?;
        }
        for (Name { partition, name }, text) in &self.tag {
            state.set_tag(partition, name, Some(text));
        }
        Ok(())
    }
}

fn not_there(state: &State, kind: ValueKind, name: &Name) -> String {
    let typed = name.to_string();
    let known = ValueKind::ALL.into_iter().flat_map(|kind| {
        state.entries(kind).map(move |(partition, name, _)| (kind, format!("{partition}.{name}")))
    });
    let near = known.filter(|(_, name)| is_slip_for(&typed, name)).min_by_key(|it| it.1 != typed);
    let hint = near.map(|(kind, name)| format!("; the {kind} have {name}")).unwrap_or_default();
    format!("{typed} is not among the {kind}, so there was nothing to unset{hint}")
}

/// Run an action on a state, and print what it changes
///
/// Nothing is written unless you pass -o or --in-place.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov state apply state.json rules.json5 --rule open -o after.json")]
pub struct Apply {
    #[command(flatten)]
    files: StateAndRule,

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
        let action = self.files.rule(console, Rules::action)?;
        let (before, after, killed) = if self.destination.is_given() {
            rewrite(&self.files.state, &self.destination, console, |state| Ok(action.apply(state)))?
        } else {
            let before = load(&self.files.state, console)?;
            let mut after = before.clone();
            let killed = action.apply(&mut after);
            (before, after, killed)
        };
        if console.json {
            return console.json(&Applied { state: &after, killed });
        }
        let changes = state::diff(&before, &after);
        let kill = killed.then(|| "the entity is to be killed".to_owned());
        let mut lines: Vec<String> =
            changes.iter().map(state_change_in_words).map(plain).chain(kill).collect();
        if lines.is_empty() {
            lines.push("nothing changes".to_owned());
        }
        if self.destination.is_given() {
            lines.iter().for_each(|line| console.summary(line));
        } else {
            lines.iter().for_each(|line| console.line(line));
            console.note("nothing was written; -o OUT or --in-place keeps the result");
        }
        Ok(())
    }
}

/// Writes the state at `path` as `edit` leaves it. Gives it before and after, and what `edit` gave.
fn rewrite<R>(
    path: &Path,
    destination: &Destination,
    console: &Console,
    edit: impl FnOnce(&mut State) -> Result<R>,
) -> Result<(State, State, R)> {
    let (before, after, outcome) = destination.edit(path, Part::State, console, |part| {
        let before = part.state(console)?;
        let mut after = before.clone();
        let outcome = edit(&mut after)?;
        Ok((after.to_json_over(&part.text)?, (before, after, outcome)))
    })?;
    let left_out: Vec<_> = after.temporary_names().map(|it| format!("{TEMPORARY}.{it}")).collect();
    if !left_out.is_empty() {
        console.warn(format_args!("left out of the file, as temporary: {}", left_out.join(", ")));
    }
    Ok((before, after, outcome))
}
