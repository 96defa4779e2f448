//! Where pictures go. A render may replace an earlier render, and nothing else.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, bail};
use sov_inspect::render::{Picture, is_render};
use sov_savefmt::files::Existing;
use sov_savefmt::keyed_enum;

use crate::io::output::{Force, Output};
use crate::print::console::Console;

/// The extensions of pictures that `sov` does not write.
const OTHER_FORMATS: [&str; 8] = ["jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "pdf"];

keyed_enum! {
    pub enum Format {
        Png = "png",
        Svg = "svg",
    }
}

impl Format {
    /// The format that a path is named as. The name of another kind of picture is refused.
    pub fn of_name(path: &Path) -> Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if OTHER_FORMATS.contains(&extension.as_str()) {
            bail!("{}: pictures are PNG, not {extension}; end the name with .png", path.display());
        }
        Ok(Self::from_key(&extension))
    }
}

/// What a render may do to the file at `path`.
fn existing(path: &Path, force: Force) -> Existing {
    // Opening a pipe to look inside would wait for its writer.
    let earlier =
        path.is_file() && File::open(path).is_ok_and(|png| is_render(BufReader::new(png)));
    if earlier { Existing::Replace } else { force.existing() }
}

/// The output for a PNG picture. Call this before the work, so that a refusal comes at once.
pub fn output(path: &Path, force: Force) -> Result<Output> {
    if Format::of_name(path)? == Some(Format::Svg) {
        bail!("{}: this picture is PNG, not svg; end the name with .png", path.display());
    }
    output_in_any_format(path, force)
}

/// The output for a picture whose format the caller has checked.
pub fn output_in_any_format(path: &Path, force: Force) -> Result<Output> {
    Output::binary(path, existing(path, force))
}

/// Writes a picture as a PNG, and returns its length.
pub fn write(console: &Console, output: &Output, picture: &Picture) -> Result<u64> {
    output.write(console, |out| Ok(out.write_all(&picture.to_png()?)?))
}
