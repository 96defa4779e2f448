//! The table.

use anyhow::{Context, Result};

use crate::baselines;
use crate::lab::Lab;
use crate::quantity::{Limit, Quantity, Row};

/// Prints each row as it is measured, then the baselines. Returns whether every *must* was met.
pub fn print(lab: &mut Lab, rows: &[Row]) -> Result<bool> {
    println!("| job | measured | must | aim | verdict |\n|---|--:|---|---|---|");
    let mut all_met = true;
    for row in rows {
        let mut measure = |quantity| lab.measure(quantity).context(row.name);
        let mut total = |limit: &Limit| limit.0.iter().map(|&it| measure(it)).sum::<Result<f64>>();
        let (must, aim, measured) = (total(&row.must)?, total(&row.aim)?, measure(row.measured)?);
        let verdict = match (measured <= must, measured <= aim) {
            (true, true) => "meets the aim",
            (true, false) => "meets the must",
            (false, _) => "**misses**",
        };
        all_met &= measured <= must;
        let (must, aim) = (target(&row.must, must), target(&row.aim, aim));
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

/// A limit, and the ratios that it comes from: `183 ms (NOISE / 7.5)`.
fn target(Limit(terms): &Limit, value: f64) -> String {
    let limit = terms[0].show(value);
    match terms.iter().map(ratio).collect::<Option<Vec<_>>>() {
        Some(ratios) => format!("{limit} ({})", ratios.join(" + ")),
        None => limit,
    }
}

fn ratio(quantity: &Quantity) -> Option<String> {
    let tidy = |ratio: f64| (ratio * 100.0).round() / 100.0;
    Some(match (quantity.name?, quantity.factor) {
        (name, 1.0) => name.to_owned(),
        (name, factor) if factor <= 0.5 || tidy(factor) != factor && factor < 1.0 => {
            format!("{name} / {}", tidy(factor.recip()))
        }
        (name, factor) => format!("{} × {name}", tidy(factor)),
    })
}
