//! Which damage keeps a save from loading.

use sov_inspect::damage;
use sov_savefmt::{Code, Content, Contents, Finding, Reading, Result};

/// Fails with the cause of any damage to the structure, and if `wary`, with a hole in whole layers.
pub fn check(contents: &Contents, reading: &Reading, wary: bool) -> Result<()> {
    if !wary && contents.check().is_ok() && reading.survey().findings.is_empty() {
        return Ok(());
    }
    let is_whole = reading.check().is_ok();
    let is_excused = |finding: &Finding| {
        finding.code == Code::Zeroed && is_whole && (!wary || starts_a_row(finding, reading))
    };
    let mut findings = damage::diagnose(contents, reading)?.findings.into_iter();
    findings.find(|finding| finding.is_error() && !is_excused(finding)).map_or(Ok(()), Err)?;
    Ok(contents.check()?)
}

/// A disk knows nothing of rows, so zeros that start with one are a map that was left blank there.
/// Refusing those would keep a game from the save that it has just made.
fn starts_a_row(finding: &Finding, reading: &Reading) -> bool {
    let size = reading.summary().and_then(|summary| summary.size);
    let Some((size, zeros)) = size.zip(finding.place.bytes.as_ref()) else { return false };
    reading.survey().regions.iter().any(|region| match &region.content {
        Content::Tiles(run) if region.bytes.contains(&zeros.start) => {
            let row_bytes = (size.width * run.layer.tile_bytes()) as u64;
            (zeros.start - region.bytes.start).is_multiple_of(row_bytes)
        }
        _ => false,
    })
}
