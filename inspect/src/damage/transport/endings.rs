//! Saves whose line feeds were rewritten, as Git and FTP do to what they take for text.

use memchr::memmem;
use sov_savefmt::{
    Code, FRAME_MAGIC, Finding, FormatVersion, HEADER_START, LINE_ENDING_PROBE, Layers, Reading,
    Result, memory,
};

use super::returns::{Undone, has_own_pairs, put_back_returns};

/// The readable header of version 2 is shorter than this.
const PROBE_WITHIN: usize = 8 << 20;

/// The file as it was before its line endings were rewritten, if that is what happened.
pub(crate) fn undo(
    bytes: &[u8],
    reading: &Reading,
    guide: Option<&Layers>,
) -> Result<Option<(Finding, Undone)>> {
    let probe = rewritten_probe(bytes);
    let version = reading.summary().map(|summary| summary.format_version);
    if version == Some(FormatVersion::V2) && probe.is_none() {
        return Ok(None);
    }
    let feeds = memchr::memchr_iter(b'\n', bytes).count();
    let pairs = memmem::find_iter(bytes, b"\r\n").count();
    let grew = probe.unwrap_or(pairs == feeds);

    if probe.is_none() && (feeds == 0 || !grew && has_own_pairs(bytes)) {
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
    let undone = match probe {
        Some(_) => Undone { bytes: inner.with_line_endings_restored()?, ..Undone::default() },
        None => put_back_returns(&stripped, &inner, guide)?,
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
    Ok((probe.is_some() || is_shown).then_some((cause.counting(count), undone)))
}

/// Whether a version 2 file grew, if the bytes before its first frame show that it was rewritten.
fn rewritten_probe(bytes: &[u8]) -> Option<bool> {
    let start = &bytes[..bytes.len().min(PROBE_WITHIN)];
    let lead = &start[..memmem::find(start, FRAME_MAGIC)?];
    let [cr, lf, end_of_file, _] = *LINE_ENDING_PROBE;
    let grew = lead.ends_with(&[cr, lf, end_of_file, cr, lf]);
    let shrank = lead.ends_with(&[lf, end_of_file, lf]) && !lead.ends_with(LINE_ENDING_PROBE);
    (grew || shrank).then_some(grew)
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
