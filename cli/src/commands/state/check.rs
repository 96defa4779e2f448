//! `sov state check`.

use anyhow::Result;
use sov_savefmt::state::{Logic, Rules, Verdict};
use sov_savefmt::text::js_number;

use super::names::{self, Name};
use super::{Answer, StateAndRule, load};
use crate::print::console::{BAD, Console, GOOD, STRONG, styled};
use crate::print::escape::plain;

/// Check whether a state meets a requirement, and show why
///
/// The requirement is printed as a tree of its conditions. Each shows its flag's value, and those
/// that make the requirement fail are marked.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov state check state.json rules.json5 --rule gate --set t.lap=2

Exit codes: 0 the requirement holds; 1 it fails; 2 it could not be checked.")]
pub struct Args {
    #[command(flatten)]
    files: StateAndRule,

    /// Check as if a flag had this value; may be repeated. Nothing is written, so it may be a flag
    /// of the partition `t`, which is never stored
    #[arg(long, value_name = "PARTITION.NAME=N", value_parser = names::flag)]
    set: Vec<(Name, f64)>,
}

pub fn run(args: &Args, console: &Console) -> Result<Answer> {
    let requirement = args.files.rule(console, Rules::requirement)?;
    let mut state = load(&args.files.state, console)?;
    for (Name { partition, name }, value) in &args.set {
        state.set_flag(partition, name, *value)?;
    }
    let verdict = requirement.explain(&state);
    if console.json {
        console.json(&verdict)?;
    } else {
        print(&verdict, 0, Some(true), console);
    }
    Ok(verdict.holds().into())
}

/// `needed` is what this part must come to for the whole to hold, unless that is already settled.
fn print(verdict: &Verdict, depth: usize, needed: Option<bool>, console: &Console) {
    let missed = needed.filter(|needed| *needed != verdict.holds());
    let outcome = if verdict.holds() { styled(GOOD, "holds") } else { styled(BAD, "FAILS") };
    let line = |text: String, is_leaf: bool| {
        let blame = match missed.filter(|_| is_leaf) {
            Some(true) => styled(STRONG, "  <- in the way"),
            Some(false) => styled(STRONG, "  <- in the way, by holding"),
            None => String::new(),
        };
        console.line(format_args!("{outcome}  {:indent$}{text}{blame}", "", indent = 2 * depth));
    };
    match verdict {
        Verdict::Check { check, value, .. } => {
            line(format!("{}  (is {})", plain(check), js_number(*value)), true);
        }
        Verdict::Group { logic, negated, conditions, .. } => {
            let title = match (logic, negated) {
                (Logic::And, false) => "all of",
                (Logic::And, true) => "not all of",
                (Logic::Or, false) => "any of",
                (Logic::Or, true) => "none of",
            };
            let is_empty = conditions.is_empty();
            line(format!("{title}{}", if is_empty { " nothing" } else { "" }), is_empty);
            for condition in conditions {
                print(condition, depth + 1, missed.map(|needed| needed != *negated), console);
            }
        }
    }
}
