//! Times `sov` against baselines taken in the same run, and prints a Markdown table.
//!
//! Usage: `sov-bench [--runs N] [--sweep] [--against SOV] [FILTER]...`. A row runs if its name holds any of the
//! filters. The exit code is 1 if a row misses its *must*. `--sweep` times jobs at three sizes, and
//! `--against` compares this build with another `sov`.

mod against;
mod baselines;
mod lab;
mod quantity;
mod report;
mod rows;
mod sweep;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use lab::Lab;

fn main() -> Result<ExitCode> {
    let mut filters: Vec<String> = std::env::args().skip(1).collect();
    let mut runs = 9;
    if let Some(at) = filters.iter().position(|argument| argument == "--runs") {
        let count = filters.get(at + 1).and_then(|count| count.parse().ok());
        runs = count.filter(|&count| count > 0).context("--runs needs a number above 0")?;
        filters.drain(at..at + 2);
    }
    let mut other = None;
    if let Some(at) = filters.iter().position(|argument| argument == "--against") {
        ensure!(at + 1 < filters.len(), "--against needs the path of another sov");
        other = filters.drain(at..at + 2).nth(1);
    }
    let is_sweep = filters.extract_if(.., |argument| argument == "--sweep").count() > 0;
    let wanted = |name: &str| filters.is_empty() || filters.iter().any(|it| name.contains(it));
    if is_sweep {
        return sweep::print(&mut Lab::new(Vec::new(), runs)?, wanted).map(|()| ExitCode::SUCCESS);
    }
    let (mut rows, inputs) = rows::all();
    rows.retain(|row| wanted(row.name));
    ensure!(!rows.is_empty(), "no row's name holds any of {filters:?}");

    let mut lab = Lab::new(inputs, runs)?;
    if let Some(other) = other {
        return against::print(&mut lab, &rows, other.as_ref()).map(|()| ExitCode::SUCCESS);
    }
    let all_met = report::print(&mut lab, &rows)?;
    Ok(if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
