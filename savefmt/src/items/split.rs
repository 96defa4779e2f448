//! Cutting a text into its lists, in either spelling.

use std::ops::Range;

use super::record::is_item_id;

/// Where one list's id and its items are written.
pub(super) struct Section {
    pub id: Range<usize>,
    pub items: Range<usize>,
}

/// The parts of `range` between each `delimiter`.
pub(super) fn parts(
    text: &str,
    range: Range<usize>,
    delimiter: u8,
) -> impl Iterator<Item = Range<usize>> {
    let Range { start, end } = range;
    let ends = memchr::memchr_iter(delimiter, &text.as_bytes()[range]).map(move |at| start + at);
    ends.chain([end]).scan(start, |start, end| Some(std::mem::replace(start, end + 1)..end))
}

/// The lists after a `name:`. The game writes an empty one without its `|`.
pub(super) fn named(text: &str, range: Range<usize>) -> impl Iterator<Item = Section> {
    parts(text, range, b'/').map(|Range { start, end }| match text[start..end].find('|') {
        Some(bar) => Section { id: start..start + bar, items: start + bar + 1..end },
        None => Section { id: start..end, items: end..end },
    })
}

/// The lists of the plain spelling, each of which ends where the next one's id begins.
pub(super) fn plain(text: &str, range: Range<usize>) -> impl Iterator<Item = Section> {
    let mut parts = parts(text, range.clone(), b'|');
    let first = parts.next().expect("there is always one part");
    parts.scan(first, move |id, part| {
        let is_last = part.end == range.end;
        let length = if is_last { None } else { id_start(&text[part.clone()]) };
        let end = length.map_or(part.end, |length| part.start + length);
        Some(Section { id: std::mem::replace(id, end..part.end), items: part.start..end })
    })
}

/// Where the next list's id begins in `part`, which holds items, white space and then that id.
fn id_start(part: &str) -> Option<usize> {
    let part = part.trim_end();
    let (before, last_word) = part.rsplit_once(char::is_whitespace)?;
    let last_word_start = part.len() - last_word.len();
    if last_word.starts_with('_') || !part[before.len()..].starts_with(['\r', '\n']) {
        return Some(last_word_start);
    }
    Some(wrapped_id_start(part).unwrap_or(last_word_start))
}

/// In text that was wrapped at any column, a line break can fall inside the id after a space.
fn wrapped_id_start(part: &str) -> Option<usize> {
    let in_id = |next: char| next.is_ascii_alphanumeric() || matches!(next, '\r' | '\n');
    let before = part.trim_end_matches(in_id);
    let before = before.strip_suffix('_').map_or(before, |it| it.trim_end_matches(['\r', '\n']));
    let head = part[before.len()..].split(['\r', '\n']).next()?;
    let open_item = before.strip_suffix([' ', '\t'])?.trim_end().rsplit(';').next()?;
    // After a comma and a stray space, the head is the item's last field if it can be.
    let is_type = open_item.matches(',').count() == 2 && is_item_id(head);
    let is_field = open_item.ends_with(',') && (is_type || head.parse::<f64>().is_ok());
    (!is_field).then_some(before.len())
}
