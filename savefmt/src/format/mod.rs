//! How saves are stored. A new version is one module, and a line in each match here.

mod base;
mod codec;
mod envelope;
mod form;
mod names;
mod region;
mod stored;
mod summary;
mod v1;
pub(crate) mod v2;
mod version;

use std::io::Write;

pub use base::{Base, BaseName};
pub use envelope::HEADER_START;
pub(crate) use envelope::{Envelope, not_a_save};
pub use form::{Form, gzip};
pub use names::{has_extension, is_gzip_name, is_save_name};
pub use region::{Content, Region, RegionState, Salvage, Survey, trailing_bytes};
pub(crate) use stored::Stored;
pub use summary::Summary;
pub use version::FormatVersion;

use crate::{Error, Result, Save};

impl FormatVersion {
    pub(crate) fn open<'a>(self, bytes: &'a [u8], envelope: Envelope) -> Box<dyn Stored<'a> + 'a> {
        match self {
            Self::V1 => Box::new(v1::File::open(bytes, envelope)),
            Self::V2 => Box::new(v2::File::open(bytes, envelope)),
        }
    }
}

impl Save<'_> {
    /// Writes a self-contained save.
    pub fn write(&self, version: FormatVersion, out: &mut dyn Write) -> Result<()> {
        self.check_size()?;
        match version {
            FormatVersion::V1 => v1::write(self, out),
            FormatVersion::V2 => v2::write(self, out),
        }
    }

    /// The bytes of a self-contained save.
    pub fn encode(&self, version: FormatVersion) -> Result<Vec<u8>> {
        crate::memory::collect(|out| self.write(version, out))
    }

    /// The bytes of a version 2 save that holds only what differs from `base`.
    pub fn encode_delta(&self, base: &Save, base_name: &BaseName) -> Result<Vec<u8>> {
        self.check_size()?;
        self.check_base(base, base_name)?;
        crate::memory::collect(|out| v2::write_delta(self, base, base_name, out))
    }

    pub(crate) fn check_base(&self, base: &Save, base_name: &BaseName) -> Result<()> {
        let (size, base_size) = (self.layers.size(), base.layers.size());
        if size != base_size {
            return Err(Error::Misuse(format!("a {size} save cannot have a {base_size} base")));
        }
        // The reader would generate another base, and so could never load the file.
        if matches!(base_name, BaseName::Seed { .. }) && self.header.seed() != base.header.seed() {
            return Err(Error::Misuse("the save does not have its base's seed".into()));
        }
        Ok(())
    }
}
