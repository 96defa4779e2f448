//! Seeds, as typed and as stored.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::text::js_number;

/// What a world is generated from. Its `Display` form is the text that keys the random streams.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Seed {
    /// Typed as digits only.
    Number(f64),
    /// Anything else.
    Text(String),
}

impl FromStr for Seed {
    type Err = Error;

    /// Reads a seed as the game reads what a player types.
    fn from_str(typed: &str) -> Result<Self, Error> {
        // JavaScript's `trim` takes U+FEFF and leaves U+0085, unlike Rust's.
        let text =
            typed.trim_matches(|c: char| c == '\u{feff}' || c.is_whitespace() && c != '\u{85}');
        if text.is_empty() {
            return Err(Error::Misuse("the seed is empty; give a number or some text".into()));
        }
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(Self::Text(text.to_owned()));
        }
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Self::Number(number)),
            _ => Err(Error::Misuse(
                "the seed is too large for a number; keep it below 1.79e308".into(),
            )),
        }
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self::Number(number as f64)
    }
}

impl Serialize for Seed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
        match *self {
            // Whole seeds read `42`, not `42.0`, whichever serialiser prints them.
            Self::Number(n) if n.fract() == 0.0 && n.abs() <= EXACT_INTEGERS => {
                serializer.serialize_i64(n as i64)
            }
            Self::Number(n) => serializer.serialize_f64(n),
            Self::Text(ref text) => serializer.serialize_str(text),
        }
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.pad(&js_number(*number)),
            Self::Text(text) => f.pad(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_seeds_give_the_games_seed_text() {
        for (typed, text) in [
            ("007", "7"),
            (" 42\n", "42"),
            ("9007199254740993", "9007199254740992"),
            ("123456789012345678901234", "1.2345678901234569e+23"),
            ("\u{feff}Avalon Reach ", "Avalon Reach"),
        ] {
            assert_eq!(typed.parse::<Seed>().unwrap().to_string(), text);
        }
        assert_eq!("-1".parse::<Seed>().unwrap(), Seed::Text("-1".into()));
    }

    #[test]
    fn empty_and_infinite_seeds_are_refused() {
        assert!(" ".parse::<Seed>().is_err());
        assert!("9".repeat(400).parse::<Seed>().is_err());
    }
}
