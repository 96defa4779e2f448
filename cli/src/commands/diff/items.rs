//! Printing the changes between two lists, however many there are.

use std::fmt::Write;

use anyhow::Result;
use sov_inspect::diff::BackgroundChange;
use sov_inspect::lists::ChangeInWords;
use sov_savefmt::items::{Change, ChangeKind, Diff};
use sov_savefmt::{json, parallel};

use crate::print::console::{Console, STRONG, count, styled};
use crate::print::escape::{plain, plain_json};

const LINES_PER_JOB: usize = 4096;
const JOBS_PER_BATCH: usize = 16;

/// Prints a line for the change at each index, composing them on every core a batch at a time.
/// `line` must make a type safe to print unless told that it is a mere word.
fn print_lines(
    diff: &Diff,
    indexes: &[usize],
    separator: &str,
    console: &Console,
    line: impl Fn(Change, bool, &mut String) + Sync,
) {
    let is_word = |kind: &str| kind.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let jobs: Vec<_> = indexes.chunks(LINES_PER_JOB).collect();
    for batch in jobs.chunks(JOBS_PER_BATCH) {
        let texts = parallel::map(batch, |job| {
            let mut text = String::new();
            for change in diff.changes_at(job) {
                let are_words =
                    change.before.iter().chain(&change.after).all(|it| is_word(it.kind));
                line(change, are_words, &mut text);
                text += separator;
            }
            let is_last = job.last() == indexes.last();
            text.truncate(text.len() - if is_last { separator.len() } else { 1 });
            text
        });
        texts.iter().for_each(|text| console.unstyled(text));
        if !console.flush() {
            return;
        }
    }
}

pub fn print(diff: &Diff, console: &Console) {
    for kind in ChangeKind::ALL {
        let indexes: Vec<usize> = diff.indexes_of(kind).collect();
        if !indexes.is_empty() {
            console.line(styled(STRONG, format_args!("{} {kind}", count(indexes.len(), "item"))));
        }
        print_lines(diff, &indexes, "\n", console, |change, are_words, text| {
            let written = match are_words {
                true => write!(text, "  {}", ChangeInWords(change)),
                false => write!(text, "  {}", plain(ChangeInWords(change))),
            };
            written.expect("a string takes every write");
        });
    }
}

/// One change a line, so that a huge difference is never held whole.
pub fn print_json(diff: &Diff, backgrounds: &[BackgroundChange], console: &Console) -> Result<()> {
    console.line("{\"items\":[");
    print_lines(diff, &Vec::from_iter(0..diff.len()), ",\n", console, |change, are_words, text| {
        let start = text.len();
        change.push_json(text);
        if !are_words {
            let json = text.split_off(start);
            *text += &plain_json(json);
        }
    });
    match backgrounds {
        [] => console.line("]}"),
        _ => console
            .line(format_args!("],\"lands\":{}}}", plain_json(json::stringify(backgrounds)?))),
    }
    Ok(())
}
