//! Where pictures go. A render may replace an earlier render, and nothing else.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::Result;
use sov_inspect::render::{Picture, is_render};
use sov_savefmt::files::Existing;

use crate::console::Console;
use crate::output::{Force, Output};

/// What a render may do to the file at `path`.
pub fn existing(path: &Path, force: Force) -> Existing {
    // Opening a pipe to look inside would wait for its writer.
    let earlier =
        path.is_file() && File::open(path).is_ok_and(|png| is_render(BufReader::new(png)));
    if earlier { Existing::Replace } else { force.existing() }
}

/// The output for a picture. Call this before the work, so that a refusal comes at once.
pub fn output(path: &Path, force: Force) -> Result<Output> {
    Output::binary(path, existing(path, force))
}

/// Writes a picture as a PNG, and returns its length.
pub fn write(console: &Console, output: &Output, picture: &Picture) -> Result<u64> {
    output.write(console, |out| Ok(out.write_all(&picture.to_png()?)?))
}
