//! The choices that a save is stored with.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{Base, FormatVersion, Result, Save};

/// How a save is stored: its format version, and its base if it is a delta.
#[derive(Clone, Debug)]
pub struct Form {
    version: FormatVersion,
    base: Option<Arc<Base>>,
}

impl Form {
    /// Self-contained.
    pub fn of(version: FormatVersion) -> Self {
        Self { version, base: None }
    }

    /// A version 2 delta, which holds only what differs from `base`.
    pub fn delta(base: Base) -> Self {
        Self { base: Some(Arc::new(base)), ..Self::of(FormatVersion::V2) }
    }

    /// The format version.
    pub fn version(&self) -> FormatVersion {
        self.version
    }

    /// What it is a delta on, if it is one.
    pub fn base(&self) -> Option<&Base> {
        self.base.as_deref()
    }

    /// Writes `save` in this form.
    pub fn write(&self, save: &Save, out: &mut dyn Write) -> Result<()> {
        match self.base() {
            Some(base) => Ok(out.write_all(&save.encode_delta(base.save(), base.name())?)?),
            None => save.write(self.version, out),
        }
    }
}

/// Lets `write` write to `out`, through a gzip if one is `wanted`.
pub fn gzip<T>(
    wanted: bool,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    if !wanted {
        return write(out);
    }
    let mut encoder = GzEncoder::new(out, Compression::new(2));
    let written = write(&mut encoder)?;
    encoder.finish()?;
    Ok(written)
}

/// Whether a new file of this name should be gzipped.
pub fn is_gzip_name(path: &Path) -> bool {
    has_extension(path, "gz")
}

/// Whether a file's name ends in this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether a file is named as saves are: `.sov` or `.sov.gz`, in either case.
pub fn is_save_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase();
    name.ends_with(b".sov") || name.ends_with(b".sov.gz")
}
