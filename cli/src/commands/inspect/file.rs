//! A file's header, byte map and findings as text.
//!
//! Git shows this as the file, so it never has the path, and its columns have fixed widths: a line
//! changes only when what it says does.

use std::collections::BTreeSet;

use sov_inspect::Json;
use sov_inspect::describe::{Description, Excerpt, Stretch};
use sov_inspect::lists::Totals;
use sov_savefmt::items::ItemList;
use sov_savefmt::state::{State, ValueKind};
use sov_savefmt::{RegionState, json, keys};

use super::heading;
use crate::print::console::{BAD, Console, GOOD, count, file_size, styled};
use crate::print::escape::plain;
use crate::print::findings::finding_line;
use crate::process::clock;

/// A longer value is summed up.
const LONGEST_VALUE: usize = 240;

pub fn print(console: &Console, description: &Description) {
    // Any edit of the header moves every offset, and only damage makes them worth that noise.
    let has_errors = description.findings.iter().any(|it| it.finding.is_error());
    let shows_bytes = description.stats.is_none() || has_errors;

    let (bytes, gzip) =
        (description.bytes, if description.gzipped { ", out of a gzip" } else { "" });
    match shows_bytes {
        true => console.line(format_args!(
            "{} ({}){gzip}",
            count(bytes, "byte"),
            file_size(bytes as u64)
        )),
        false => console.line(format_args!("Bytes: {}{gzip}", states(&description.regions))),
    }

    if !description.header.is_empty() {
        heading(console, "Header");
    }
    for (key, value) in &description.header {
        console.line(plain(format_args!("  {:<16} {}", json::excerpt(key), shown(key, value))));
    }
    if shows_bytes {
        byte_map(console, "Byte map", &description.regions);
        byte_map(console, "Byte map, restored", &description.restored_regions);
    }

    heading(console, "Findings");
    if description.findings.is_empty() {
        console.line(format_args!("  {}", styled(GOOD, "none")));
    }
    for exhibit in &description.findings {
        let mut finding = exhibit.finding.clone();
        finding.place.bytes.take_if(|_| !shows_bytes);
        console.line(format_args!("  {}", finding_line(&finding)));
        if let (Some(excerpt), Some(bytes)) = (&exhibit.around, &finding.place.bytes) {
            hex(console, excerpt, bytes.start);
        }
    }
}

/// The states that occur in a byte map.
fn states(stretches: &[Stretch]) -> String {
    let states = BTreeSet::from_iter(stretches.iter().map(|stretch| stretch.state.to_string()));
    Vec::from_iter(states).join(", ")
}

fn shown(key: &str, value: &Json) -> String {
    let text = value.text();
    if let Some(date) = text.parse().ok().filter(|_| key == keys::CREATED_AT).and_then(clock::date)
    {
        return format!("{text} ({date} UTC)");
    }
    if text.len() <= LONGEST_VALUE {
        return text.to_owned();
    }
    let (size, crc) = (file_size(text.len() as u64), crc32fast::hash(text.as_bytes()));
    if let Some(what) = carried(key, text) {
        return format!("{what}, {size}, CRC {crc:08x}; `sov {key} show` lists them");
    }
    let what = value.entry_count().map_or_else(|| json::excerpt(text), |n| format!("{n} entries"));
    format!("{what}, {size}, CRC {crc:08x}")
}

/// What a readable moved list or state holds. Each has a command named as its key is.
fn carried(key: &str, text: &str) -> Option<String> {
    match key {
        keys::ITEMS => {
            let Totals { items, lists, .. } =
                Totals::of(&ItemList::parse(&json::string(text)?).ok()?, None);
            Some(format!("{} in {}", count(items, "item"), count(lists, "list")))
        }
        keys::STATE => {
            let state = State::parse(text).ok()?;
            let [flags, tags] =
                [ValueKind::Flags, ValueKind::Tags].map(|kind| state.entries(kind).count());
            Some(format!("{} and {}", count(flags, "flag"), count(tags, "tag")))
        }
        _ => None,
    }
}

fn byte_map(console: &Console, title: &str, stretches: &[Stretch]) {
    if stretches.is_empty() {
        return;
    }
    heading(console, title);
    console.line(format_args!("  {:>10}  {:>10}  {:<8}  content", "offset", "length", "state"));
    for Stretch { offset, length, content, rows, state } in stretches {
        let padded = format!("{state:<8}");
        let state = match state {
            RegionState::Present => padded,
            RegionState::Verified => styled(GOOD, padded),
            RegionState::Damaged | RegionState::Missing => styled(BAD, padded),
        };
        let rows = rows.as_ref().map(|rows| format!(", rows {rows:?}")).unwrap_or_default();
        console.line(format_args!("  {offset:>10}  {length:>10}  {state}  {content}{rows}"));
    }
}

/// A line before the finding, and a marked one from its first byte on. Offsets are decimal, as
/// those of findings and of the byte map are.
fn hex(console: &Console, excerpt: &Excerpt, start: u64) {
    let lead = (start - excerpt.offset as u64).min(excerpt.bytes.len() as u64) as usize;
    let (before, from) = excerpt.bytes.split_at(lead);
    let lines = [(' ', excerpt.offset, before), ('>', excerpt.offset + lead, from)];
    for (mark, offset, bytes) in lines.into_iter().filter(|(.., bytes)| !bytes.is_empty()) {
        let digits: String = bytes.iter().map(|byte| format!("{byte:02x} ")).collect();
        let letter = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
        let (letters, width) = (bytes.iter().map(letter).collect::<String>(), 3 * Excerpt::REACH);
        console.line(plain(format_args!("  {mark}{offset:>9}  {digits:<width$} |{letters}|")));
    }
}
