//! Strategic points: those that survive, and lists to replace the others from.

use std::collections::HashSet;

use sov_savefmt::json::{self, stringify};
use sov_savefmt::{Header, Result, StrategicPoint, keys};
use sov_worldgen::{Recipe, strategic_points};

use super::account::{Entry, Origin};
use super::patient::Patient;
use super::source::Source;
use crate::support::wording::counted;

pub(super) const PART: &str = "header.strategicPoints";

/// The JSON of each entry of a list.
fn entries(list: Option<&str>) -> Vec<&str> {
    list.and_then(json::entries).unwrap_or_default()
}

/// The JSON of each point that the save still has.
fn surviving_entries<'p>(patient: &'p Patient) -> Vec<&'p str> {
    match patient.diagnosis.wreck.as_ref().map(|wreck| &wreck.fields.points) {
        Some(loose) if !loose.is_empty() => loose.iter().map(String::as_str).collect(),
        _ => entries(patient.members.raw(keys::POINTS)),
    }
}

pub(super) fn surviving(patient: &Patient) -> Vec<StrategicPoint> {
    surviving_entries(patient).into_iter().filter_map(|it| serde_json::from_str(it).ok()).collect()
}

/// The save's points that `list` lacks.
pub(super) fn missing_from<'p>(patient: &'p Patient, list: Option<&str>) -> Vec<&'p str> {
    let listed: HashSet<String> = entries(list).into_iter().map(json::compact).collect();
    let mut ours = surviving_entries(patient);
    ours.retain(|point| !listed.contains(&json::compact(point)));
    ours
}

/// What part of the save's points `other` has too, if the save has any.
pub(super) fn shared(patient: &Patient, other: &Header) -> Option<f64> {
    let count = Some(surviving_entries(patient).len()).filter(|&count| count > 0)?;
    Some(1.0 - missing_from(patient, other.raw(keys::POINTS)).len() as f64 / count as f64)
}

/// The points of the mended layers.
pub(super) fn recomputed(patient: &Patient, sources: &[Source], sea_level: f64) -> Result<String> {
    let recipe = sources.iter().find_map(|source| source.candidate.recipe.clone());
    let recipe = recipe.unwrap_or_else(|| Recipe::classic(patient.size()));
    stringify(&strategic_points(&patient.layers, sea_level, &recipe)?)
}

/// `list`, and after it the save's points that it lacks.
pub(super) fn with_survivors(patient: &Patient, list: &str) -> String {
    format!("[{}]", [entries(Some(list)), missing_from(patient, Some(list))].concat().join(","))
}

/// Replaces bad points from a source that has all the others in the same places, or drops them.
pub(super) fn mend(header: &mut Header, sources: &[Source]) -> Result<Option<Entry>> {
    let bad: HashSet<usize> = header.bad_points().into_iter().collect();
    if bad.is_empty() {
        return Ok(None);
    }
    let ours = entries(header.raw(keys::POINTS));
    let fits = |source: &&Source| {
        let other = &source.candidate.save.header;
        let theirs = entries(other.raw(keys::POINTS));
        let same =
            |at: usize| bad.contains(&at) || json::compact(ours[at]) == json::compact(theirs[at]);
        source.is_trusted()
            && theirs.len() == ours.len()
            && (0..ours.len()).all(same)
            && other.bad_points().is_empty()
    };
    // Damage that leaves the JSON whole runs several points into one of the same length.
    let fills_the_gaps = |source: &&Source| {
        let list = source.candidate.save.header.raw(keys::POINTS);
        let theirs: HashSet<&str> = entries(list).into_iter().collect();
        source.is_trusted()
            && list.map(str::len) == header.raw(keys::POINTS).map(str::len)
            && (0..ours.len()).all(|at| bad.contains(&at) != theirs.contains(ours[at]))
    };
    let (list, entry) = match (sources.iter().find(fits), sources.iter().find(fills_the_gaps)) {
        (None, Some(source)) => {
            let theirs = entries(source.candidate.save.header.raw(keys::POINTS));
            (theirs, Entry::new(PART, source.candidate.origin, None))
        }
        (Some(source), _) => {
            let theirs = entries(source.candidate.save.header.raw(keys::POINTS));
            let list =
                (0..ours.len()).map(|at| if bad.contains(&at) { theirs[at] } else { ours[at] });
            (list.collect::<Vec<_>>(), Entry::new(PART, source.candidate.origin, None))
        }
        (None, None) => {
            let list = (0..ours.len()).filter(|at| !bad.contains(at)).map(|at| ours[at]);
            let loss = format!("{}, which no source has", counted(bad.len(), "bad point"));
            (list.collect(), Entry::new(PART, Origin::Dropped, Some(&loss)))
        }
    };
    let list = format!("[{}]", list.join(","));
    header.set_raw(keys::POINTS, &list)?;
    Ok(Some(entry))
}
