//! What can be measured, and the rows that compare one measurement with others.

use std::ops::{Add, Div, Mul};

/// A measurement times a factor. Commands are split as a shell would, and run in a scratch folder.
#[derive(Clone, Copy)]
pub struct Quantity {
    pub source: Source,
    pub factor: f64,
    /// What to call it in a target.
    pub name: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Time(&'static str),
    PeakMemory(&'static str),
    PrintedTime(&'static str),
    FileSize(&'static str),
    OneByte,
}

pub const KB: Quantity = Quantity { factor: 1e3, ..Quantity::of(Source::OneByte) };
pub const MB: Quantity = Quantity { factor: 1e6, ..KB };

/// The median time of a whole process.
pub const fn time(command: &'static str) -> Quantity {
    Quantity::of(Source::Time(command))
}

/// The median of a process's peak resident memory.
pub const fn memory(command: &'static str) -> Quantity {
    Quantity::of(Source::PeakMemory(command))
}

/// The milliseconds that a command, which times itself, prints as its last line.
pub const fn printed_time(command: &'static str) -> Quantity {
    Quantity::of(Source::PrintedTime(command))
}

/// The length of an input.
pub const fn file_size(input: &'static str) -> Quantity {
    Quantity::of(Source::FileSize(input))
}

impl Quantity {
    const fn of(source: Source) -> Self {
        Self { source, factor: 1.0, name: None }
    }

    pub const fn named(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// A value of this quantity, with its unit.
    pub fn show(&self, value: f64) -> String {
        let is_time = matches!(self.source, Source::Time(_) | Source::PrintedTime(_));
        match value {
            ..0.02 if is_time => format!("{:.1} ms", value * 1e3),
            _ if is_time => format!("{:.0} ms", value * 1e3),
            ..1e6 => format!("{:.1} KB", value / 1e3),
            _ => format!("{:.1} MB", value / 1e6),
        }
    }
}

impl Mul<f64> for Quantity {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { factor: self.factor * factor, ..self }
    }
}

impl Div<f64> for Quantity {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        Self { factor: self.factor / divisor, ..self }
    }
}

/// The sum of some quantities of one unit.
pub struct Limit(pub Vec<Quantity>);

impl From<Quantity> for Limit {
    fn from(quantity: Quantity) -> Self {
        Self(vec![quantity])
    }
}

impl Add for Quantity {
    type Output = Limit;
    fn add(self, other: Self) -> Limit {
        Limit(vec![self, other])
    }
}

/// A job, and the most that it must and should take.
pub struct Row {
    pub name: &'static str,
    pub measured: Quantity,
    pub must: Limit,
    pub aim: Limit,
    /// What other tools take for the same job. Each is named.
    pub peers: Vec<Quantity>,
}

pub fn row(
    name: &'static str,
    measured: Quantity,
    must: impl Into<Limit>,
    aim: impl Into<Limit>,
) -> Row {
    Row { name, measured, must: must.into(), aim: aim.into(), peers: Vec::new() }
}

/// The rows of time and memory for a job at ten times the size, against the job itself.
pub fn tenfold(names: [&'static str; 2], small: &'static str, large: &'static str) -> [Row; 2] {
    let (quick, lean) = (time(small).named("a tenth"), memory(small).named("a tenth"));
    [
        row(names[0], time(large), quick * 12.0, quick * 10.0),
        row(names[1], memory(large), lean * 11.0, lean * 10.0),
    ]
}
