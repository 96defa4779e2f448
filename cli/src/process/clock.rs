//! Times, as saves store them and as people read them.

use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use sov_savefmt::Meta;

/// The `id` and `createdAt` of a new save. `SOURCE_DATE_EPOCH` fixes both, and then only `identity`
/// tells one save's id from another's.
pub fn stamp(created_at: Option<u64>, identity: &str) -> Result<(String, u64)> {
    let fixed =
        std::env::var("SOURCE_DATE_EPOCH").ok().filter(|seconds| !seconds.trim().is_empty());
    let Some(seconds) = fixed else {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let time = created_at.unwrap_or(now.as_millis() as u64);
        return Ok((Meta::new_id(time, fastrand::u64(..)), time));
    };
    let milliseconds =
        seconds.trim().parse::<u64>().ok().and_then(|seconds| seconds.checked_mul(1000));
    let milliseconds = milliseconds.with_context(|| {
        format!("SOURCE_DATE_EPOCH: expected seconds since 1970, found {seconds:?}")
    })?;
    let time = created_at.unwrap_or(milliseconds);
    Ok((Meta::new_id(time, crc32fast::hash(identity.as_bytes()).into()), time))
}

/// Milliseconds since 1970 as `2025-06-01 14:05:09` in UTC, unless that is past the year 9999.
pub fn date(milliseconds: u64) -> Option<String> {
    const YEAR_10000: u64 = 253_402_300_800_000;
    let time = (milliseconds < YEAR_10000)
        .then(|| UNIX_EPOCH + std::time::Duration::from_millis(milliseconds))?;
    Some(humantime::format_rfc3339_seconds(time).to_string().replace('T', " ").replace('Z', ""))
}
