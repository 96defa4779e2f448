//! Values copied out of a browser's tools, which print them as string literals.

use std::borrow::Cow;
use std::ops::Range;

use super::unquote;

/// A console takes the first of these that the value does not have.
pub(crate) const QUOTES: [char; 3] = ['\'', '"', '`'];

/// `range` without the white space at its ends.
pub(crate) fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start();
    let start = range.end - rest.len();
    start..start + rest.trim_end().len()
}

/// The text, and the part of it inside any white space and quotes.
pub(crate) fn unwrapped(text: &str) -> (Cow<'_, str>, Range<usize>) {
    let whole = trimmed(text, text.len() - text.trim_start_matches('\u{feff}').len()..text.len());
    let quoted = &text[whole.clone()];
    if !QUOTES.iter().any(|it| quoted.strip_prefix(*it).is_some_and(|rest| rest.ends_with(*it))) {
        return (text.into(), whole);
    }
    match quoted.contains('\\').then(|| unescaped(quoted)).flatten() {
        Some(unescaped) => {
            let body = trimmed(&unescaped, 0..unescaped.len());
            (unescaped, body)
        }
        None => (text.into(), trimmed(text, whole.start + 1..whole.end - 1)),
    }
}

fn unescaped(quoted: &str) -> Option<Cow<'_, str>> {
    let Some(template) = quoted.strip_prefix('`') else { return unquote(quoted) };
    let requoted = format!("'{}'", template.strip_suffix('`')?.replace('\'', "\\'"));
    Some(unquote(&requoted)?.into_owned().into())
}
