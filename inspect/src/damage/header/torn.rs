//! Version 2 files that start as one save and end as another, because a write stopped early.

use sov_savefmt::json::Document;
use sov_savefmt::{Code, Finding, FormatVersion, HEADER_START, Reading, Result, keys};

use super::members::Members;
use crate::damage::payload::bits_between;

/// Other damage can change one member and leave it well formed, but hardly two.
const FEWEST_CHANGED: usize = 2;

/// Says so if the header at the start of a damaged `file` is not of the save whose spare header
/// ends it.
pub(crate) fn find(file: &[u8]) -> Result<Option<Finding>> {
    // With the start out of reach, the reader turns to the spare header.
    let tail = Reading::new(file.get(HEADER_START..).unwrap_or_default());
    let is_version_2 = tail.summary().is_some_and(|it| it.format_version == FormatVersion::V2);
    let Some(spare) = tail.readable_header().filter(|_| is_version_2) else { return Ok(None) };
    let start = Members::of_file(file)?.whole;
    let differs = |&(key, json): &(&str, &str)| spare.raw(key).is_some_and(|other| other != json);
    // Damage flips a bit of a time, or loses digits.
    let times = start.raw(keys::CREATED_AT).zip(spare.raw(keys::CREATED_AT));
    let is_other_time = times
        .is_some_and(|(a, b)| a.len() == b.len() && bits_between(a.as_bytes(), b.as_bytes()) > 1);
    if start.members().filter(differs).count() < FEWEST_CHANGED && !is_other_time {
        return Ok(None);
    }
    let id = |header: &Document| header.string(keys::ID).unwrap_or_default();
    let message = format!(
        "a later write was torn: the file starts as the save {:?} and goes on as {:?}, which it \
         was replacing",
        id(&start),
        id(spare)
    );
    Ok(Some(Finding::new(Code::TornWrite, message).at_bytes(0..HEADER_START)))
}
