//! The table.

use anyhow::{Context, Result};

use crate::baselines;
use crate::lab::Lab;
use crate::quantity::{Quantity, Row};

/// Prints each row as it is measured, then the baselines. Returns whether every *must* was met.
pub fn print(lab: &mut Lab, rows: &[Row]) -> Result<bool> {
    println!("| job | measured | must | aim | verdict |\n|---|--:|---|---|---|");
    let mut all_met = true;
    for row in rows {
        let mut measure = |quantity| lab.measure(quantity).context(row.name);
        let (must, aim, measured) = (measure(row.must)?, measure(row.aim)?, measure(row.measured)?);
        let verdict = match (measured <= must, measured <= aim) {
            (true, true) => "meets the aim",
            (true, false) => "meets the must",
            (false, _) => "**misses**",
        };
        all_met &= measured <= must;
        let (must, aim) = (target(row.must, must), target(row.aim, aim));
        let mut verdict = verdict.to_owned();
        for &peer in &row.peers {
            verdict +=
                &format!("; {} {}", peer.name.unwrap_or_default(), peer.show(measure(peer)?));
        }
        println!("| {} | {} | {must} | {aim} | {verdict} |", row.name, row.measured.show(measured));
    }
    let mut used = Vec::new();
    for baseline in baselines::ALL {
        if let Some(name) = baseline.name.filter(|_| lab.has_measured(baseline)) {
            used.push(format!("{name} {}", baseline.show(lab.measure(baseline)?)));
        }
    }
    let cores = std::thread::available_parallelism()?;
    println!("\nMedians of whole processes on {cores} cores. Baselines: {}.", used.join(", "));
    Ok(all_met)
}

/// A limit, and the ratio that it comes from: `183 ms (NOISE / 7.5)`.
fn target(quantity: Quantity, value: f64) -> String {
    let (limit, tidy) = (quantity.show(value), |ratio: f64| (ratio * 100.0).round() / 100.0);
    match (quantity.name, quantity.factor) {
        (None, _) => limit,
        (Some(name), 1.0) => format!("{limit} ({name})"),
        (Some(name), factor @ ..=0.5) => format!("{limit} ({name} / {})", tidy(factor.recip())),
        (Some(name), factor) => format!("{limit} ({} × {name})", tidy(factor)),
    }
}
