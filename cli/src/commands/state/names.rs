//! Flags and tags as they are named on the command line.

use std::fmt;
use std::str::FromStr;

/// `PARTITION.NAME`. The name may have dots of its own.
#[derive(Clone)]
pub struct Name {
    pub partition: String,
    pub name: String,
}

impl FromStr for Name {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().split_once('.') {
            Some((partition, name)) if !partition.is_empty() && !name.is_empty() => {
                Ok(Self { partition: partition.to_owned(), name: name.to_owned() })
            }
            _ => Err("expected PARTITION.NAME, such as i.gold"),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.partition, self.name)
    }
}

/// `PARTITION.NAME=TEXT`.
pub fn tag(text: &str) -> Result<(Name, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected PARTITION.NAME=VALUE")?;
    Ok((name.parse()?, value.to_owned()))
}

/// `PARTITION.NAME=N`.
pub fn flag(text: &str) -> Result<(Name, f64), &'static str> {
    let (name, value) = tag(text)?;
    let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
    Ok((name, number.ok_or("a flag is a number; text goes in a tag")?))
}
