//! The choices that a save is stored with.

use std::io::Write;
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
    /// A save in this version that needs no other to be read.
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

    /// The base, if this is the form of a delta.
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
