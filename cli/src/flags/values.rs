//! Values that several commands take as arguments.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sov_savefmt::{Point, Rect};

/// `N` numbers with one of `separators` between them. `form` shows the user what is meant.
pub fn numbers<T: FromStr, const N: usize>(
    text: &str,
    separators: &[char],
    form: &str,
) -> Result<[T; N], String> {
    let parsed: Option<Vec<T>> =
        text.split(separators).map(|part| part.trim().parse().ok()).collect();
    parsed.and_then(|parsed| parsed.try_into().ok()).ok_or_else(|| format!("expected {form}"))
}

pub fn point(text: &str) -> Result<Point, String> {
    numbers(text, &[','], "X,Y, such as 120,45").map(|[x, y]| Point::new(x, y))
}

pub fn region(text: &str) -> Result<Rect, String> {
    let sides = numbers::<u32, 4>(text, &[','], "X,Y,W,H, such as 0,0,500,400")?;
    let [x, y, width, height] = sides.map(|side| side as usize);
    Ok(Rect::new(x, y, width, height))
}

/// One of `choices`, each spelt as `key` gives it. Help and completions list them.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    key: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&choice| key(choice))).map(move |text| {
        *choices.iter().find(|&&choice| key(choice) == text).expect("clap passes only these keys")
    })
}
