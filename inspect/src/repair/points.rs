//! Strategic points: those that survive, and lists to replace the others from.

use std::collections::HashSet;

use sov_savefmt::json;
use sov_savefmt::{Header, Result, keys};

use super::account::{Entry, Source};
use super::sources::Sources;
use crate::damage::{Reference, Remains};
use crate::support::wording::counted;

const PART: &str = "header.strategicPoints";

/// The JSON of each entry of a list.
fn entries(list: Option<&str>) -> Vec<&str> {
    list.and_then(json::entries).unwrap_or_default()
}

/// `list`, and after it the save's points that it lacks.
pub(super) fn with_survivors(remains: &Remains, list: &str) -> String {
    format!(
        "[{}]",
        [entries(Some(list)), remains.points_missing_from(Some(list))].concat().join(",")
    )
}

/// Replaces bad points from a source that has all the others, or drops them.
pub(super) fn mend(header: &mut Header, sources: &Sources) -> Result<Option<Entry>> {
    let bad: HashSet<usize> = header.bad_points().into_iter().collect();
    if bad.is_empty() {
        return Ok(None);
    }
    let (own, ours) = (header.raw(keys::POINTS), entries(header.raw(keys::POINTS)));
    let good = Vec::from_iter((0..ours.len()).filter(|at| !bad.contains(at)).map(|at| ours[at]));
    // Damage that leaves the JSON whole may run several points into one of the same length.
    let fits = |donor: &&Reference| {
        let list = donor.header().raw(keys::POINTS);
        let theirs: HashSet<String> = entries(list).into_iter().map(json::compact).collect();
        (entries(list).len() == ours.len() || list.map(str::len) == own.map(str::len))
            && good.iter().all(|point| theirs.contains(&json::compact(point)))
            && donor.header().bad_points().is_empty()
    };
    let (list, entry) = match sources.trusted().find(fits) {
        Some(donor) => {
            (entries(donor.header().raw(keys::POINTS)), Entry::new(PART, donor.source(), None))
        }
        None => {
            let loss = format!("{}, which no source has", counted(bad.len(), "bad point"));
            (good, Entry::new(PART, Source::Dropped, Some(&loss)))
        }
    };
    let list = format!("[{}]", list.join(","));
    header.set_raw(keys::POINTS, &list)?;
    Ok(Some(entry))
}
