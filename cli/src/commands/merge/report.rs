//! What a merge came to, as text or JSON.

use anyhow::Result;
use serde::Serialize;
use sov_inspect::Json;
use sov_inspect::merge::{Conflict, Renumbering, Side, Subject, Versions};
use sov_savefmt::{Size, json};

use crate::print::console::{Console, STRONG, count, styled};
use crate::print::escape::plain;
use crate::print::table;

/// The conflicts that are printed without `--all`.
const LISTED: usize = 20;

#[derive(Serialize)]
pub struct Report {
    pub winner: Side,
    pub conflicts: Vec<Conflict>,
    pub renumbered: Vec<Renumbering>,
    /// The map's size, if saves were merged.
    #[serde(skip)]
    pub size: Option<Size>,
}

impl Report {
    /// `is_settled` if the user chose the winner.
    pub fn print(&self, console: &Console, is_settled: bool, all: bool) -> Result<()> {
        if console.json {
            return console.json(self);
        }
        for Renumbering { name, side, from, to, .. } in &self.renumbered {
            let nation = sov_inspect::owner_label(Some(from), name.as_deref().map(table::name));
            console.summary(plain(format_args!("{nation} of {side} is now nation {to}")));
        }
        let (total, winner) = (self.conflicts.len(), self.winner);
        if total == 0 {
            console.summary("merged with no conflicts");
            return Ok(());
        }
        // Conflicts that remain are the result, and settled ones only a summary.
        let print =
            |line: String| if is_settled { console.summary(line) } else { console.line(line) };
        let outcome = if is_settled { "settled for" } else { "in which the result holds" };
        print(styled(STRONG, format_args!("{}, {outcome} {winner}", count(total, "conflict"))));
        let most = if all { total } else { LISTED };
        for (conflict, number) in self.conflicts.iter().zip(1..=most) {
            let reasons = Vec::from_iter(conflict.reasons.iter().map(|reason| reason.in_words()));
            print(plain(format_args!("{number:>4}. {}: {}", conflict.subject, reasons.join("; "))));
            details(conflict, winner, self.size)
                .into_iter()
                .for_each(|it| print(format!("      {}", plain(it))));
        }
        if total > most {
            print(format!("  and {} more; --all lists them", total - most));
        }
        if !is_settled {
            console.note("the result is written; to let theirs win, merge again with --prefer theirs --force");
        }
        Ok(())
    }
}

fn details(conflict: &Conflict, winner: Side, size: Option<Size>) -> Vec<String> {
    if let Subject::Region(region) = &conflict.subject {
        let contested = count(region.contested.count(), "tile");
        let layers = Vec::from_iter(region.layers.iter().map(|layer| layer.key())).join(", ");
        let loser = winner.other();
        return vec![format!("{contested} contested; left out from {loser}: {layers}")];
    }
    let Some(Versions { base, ours, theirs }) = &conflict.values else { return Vec::new() };
    let in_words = |value: &Json| match size.and_then(|size| conflict.position(value, size)) {
        Some(at) => at.to_string(),
        None => shown(value.text()),
    };
    let line = |(label, value): (&str, &Option<Json>)| {
        format!("{label:<7} {}", value.as_ref().map_or("none".into(), in_words))
    };
    [("base", base), ("ours", ours), ("theirs", theirs)].map(line).into()
}

/// An item or a point is shown whole.
fn shown(json: &str) -> String {
    const LONGEST: usize = 120;
    if json.len() <= LONGEST { json.to_owned() } else { json::excerpt(json) }
}
