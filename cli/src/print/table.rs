//! Text in columns.

use ::console::{measure_text_width, truncate_str};

use crate::print::console::Console;
use crate::print::escape::plain;

/// Text from a file, made plain and short enough that it cannot push other columns away.
pub fn cell(text: String) -> String {
    truncate_str(&plain(text), 48, "…").into_owned()
}

/// Prints rows with each column as wide as its widest cell.
pub fn print<const N: usize>(console: &Console, rows: impl IntoIterator<Item = [String; N]>) {
    let rows: Vec<[String; N]> = rows.into_iter().collect();
    let widest = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
    for row in &rows {
        let padded = row.iter().zip(widths).map(|(cell, width)| {
            format!("{cell}{}", " ".repeat(width + 2 - measure_text_width(cell)))
        });
        console.line(padded.collect::<String>().trim_end());
    }
}

/// A player's name, as part of a line.
pub fn name(name: &str) -> String {
    cell(name.to_owned())
}
