//! This build beside another, to show that a change made nothing slower or larger.

use std::path::Path;

use anyhow::{Context, Result};

use crate::lab::Lab;
use crate::quantity::{Row, Source, memory};

/// Prints the time and memory of each row that runs `sov`, for this build and for `other`.
pub fn print(lab: &mut Lab, rows: &[Row], other: &Path) -> Result<()> {
    let other = std::path::absolute(other)?;
    let other = shlex::try_quote(other.to_str().context("the path is not text")?)?;
    println!(
        "| job | this build | the other | ratio | memory | the other's |\n|---|--:|--:|--:|--:|--:|"
    );
    for row in rows {
        let Source::Time(command) = row.measured.source else { continue };
        if !command.trim_start_matches('!').starts_with("sov ") {
            continue;
        }
        let [ours, theirs] = lab.alternate([command, &command.replacen("sov", &other, 1)])?;
        let [time, other_time] = [ours, theirs].map(|cost| row.measured.show(cost.seconds));
        let [peak, other_peak] = [ours, theirs].map(|cost| memory(command).show(cost.peak_bytes));
        let (name, ratio) = (row.name, ours.seconds / theirs.seconds);
        println!("| {name} | {time} | {other_time} | {ratio:.2} | {peak} | {other_peak} |");
    }
    Ok(())
}
