//! Which damage keeps a save from loading.

use sov_inspect::damage::check_for_loading;
use sov_savefmt::{Contents, Finding, Reading, Result};

/// Fails with the cause of any damage to the structure, and if `wary`, with a confirmed hole.
pub fn check(contents: &Contents, reading: &Reading, wary: bool) -> Result<()> {
    let mut holes = check_for_loading(contents, reading)?.findings.into_iter();
    Ok(holes.find(|hole| wary && Finding::is_error(hole)).map_or(Ok(()), Err)?)
}
