//! Saves whose line feeds were rewritten, as Git and FTP do to what they take for text.

use memchr::memmem;
use sov_savefmt::{
    Code, Finding, FormatVersion, HEADER_START, Layers, Reading, Result, TileRun, memory,
};

use super::realign;

/// What version 2's four bytes before the first frame become, and whether the file grew.
const REWRITTEN_CANARIES: [(&[u8], bool); 2] =
    [(b"\r\n\x1a\r\nSOVF", true), (b"\n\x1a\nSOVF", false)];
/// The readable header of version 2 is shorter than this.
const CANARY_WITHIN: usize = 8 << 20;

/// A file with its line endings as they were, or as near to that as could be told.
#[derive(Default)]
pub(super) struct Undone {
    pub bytes: Vec<u8>,
    pub guessed: Vec<TileRun>,
    /// Whether floats were out of step, which a mere cut cannot explain.
    pub floats_moved: bool,
}

/// The file as it was before its line endings were rewritten, if that is what happened.
pub(super) fn undo(
    bytes: &[u8],
    reading: &Reading,
    guides: &[Layers],
) -> Result<Option<(Finding, Undone)>> {
    let canary = rewritten_canary(bytes);
    let version = reading.summary().map(|summary| summary.format_version);
    if version == Some(FormatVersion::V2) && canary.is_none() {
        return Ok(None);
    }
    let feeds = memchr::memchr_iter(b'\n', bytes).count();
    let pairs = memmem::find_iter(bytes, b"\r\n").count();
    let grew = canary.unwrap_or(pairs == feeds);

    if canary.is_none() && (feeds == 0 || !grew && feeds > 8000 && has_own_pairs(bytes)) {
        return Ok(None);
    }
    let mut stripped =
        with_whole_header(if grew { without_returns(bytes)? } else { memory::copied(bytes)? });
    let stated = Reading::new(&stripped).stated_length();
    // A cut may fall between a CR that was added and its LF.
    if grew && stated > Some(stripped.len() as u64) {
        stripped.pop_if(|last| *last == b'\r');
    }
    let inner = Reading::new(&stripped);
    let first_feed = memchr::memchr(b'\n', bytes).unwrap_or(0);
    let Some(stated) = stated.filter(|&stated| (first_feed as u64) < stated) else {
        return Ok(None);
    };
    let undone = match canary {
        Some(_) => Undone { bytes: inner.with_line_endings_restored()?, ..Undone::default() },
        None => realign::put_back_returns(&stripped, &inner, guides)?,
    };
    let is_shown = match grew {
        true => pairs > 1 || stated + 1 == bytes.len() as u64,
        false => undone.floats_moved,
    };
    let count = undone.bytes.len().abs_diff(bytes.len());
    let what = if grew { "LF was rewritten as CRLF" } else { "CRLF was rewritten as LF" };
    let message = format!(
        "{what} in about {count} places, as Git and FTP do to text; \
         put `*.sov binary` in .gitattributes, or transfer in binary mode"
    );
    let first =
        undone.bytes.iter().zip(bytes).position(|(was, is)| was != is).unwrap_or(first_feed);
    let cause = Finding::new(Code::LineEndings, message).at_bytes(first..bytes.len());
    Ok((canary.is_some() || is_shown).then_some((cause.counting(count), undone)))
}

/// Whether a version 1 file's floats hold the CRLF pairs that chance gives them: about one line feed
/// in 400 has a CR before it, and one in 100,000 has two.
pub(super) fn has_own_pairs(bytes: &[u8]) -> bool {
    let floats = &bytes[..bytes.len() / 3 * 2];
    memmem::find_iter(floats, b"\r\n").count() > memchr::memchr_iter(b'\n', floats).count() / 4000
}

fn rewritten_canary(bytes: &[u8]) -> Option<bool> {
    let start = &bytes[..bytes.len().min(CANARY_WITHIN)];
    let lead = &start[..memmem::find(start, b"SOVF")? + 4];
    let rewritten = REWRITTEN_CANARIES.iter().find(|(canary, _)| lead.ends_with(canary));
    rewritten.filter(|_| !lead.ends_with(b"\r\n\x1a\nSOVF")).map(|&(_, grew)| grew)
}

/// `bytes` with each CRLF as LF. Pairs of the save's own are then short of their CR.
fn without_returns(bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut stripped, mut length, mut from) = (memory::zeroed(bytes.len())?, 0, 0);
    for end in memmem::find_iter(bytes, b"\r\n").chain([bytes.len()]) {
        stripped[length..][..end - from].copy_from_slice(&bytes[from..end]);
        length += end - from;
        from = end + 1;
    }
    stripped.truncate(length);
    Ok(stripped)
}

/// Puts back the CR of a pair in the length field, and those of a header laid out with CRLF.
fn with_whole_header(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.get(HEADER_START - 1) == Some(&b'{')
        && let Some(feed) = memchr::memchr(b'\n', &bytes[..HEADER_START - 1])
    {
        bytes.insert(feed, b'\r');
    }
    let Some(text) = Reading::new(&bytes).readable_header().map(|json| json.text().to_owned())
    else {
        return bytes;
    };
    let with_returns = text.replace('\n', "\r\n");
    if bytes.starts_with(&(with_returns.len() as u32).to_le_bytes()) && with_returns != text {
        bytes.splice(HEADER_START..HEADER_START + text.len(), with_returns.bytes());
    }
    bytes
}
