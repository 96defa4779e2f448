//! A save together with how it was stored.

use std::ops::{Deref, DerefMut};

use crate::{Base, Contents, Form, Reading, Result, Save, gzip, memory};

/// Finds or makes the base of a file that is a delta, and gives `None` for any other file.
/// `sov_worldgen::seed_base` is one.
pub type FindBase = fn(&Reading) -> Result<Option<Base>>;

/// A save that remembers how it was stored, so that it is written back in the same way.
///
/// It dereferences to its [`Save`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SaveFile<'a> {
    /// What the file holds.
    pub save: Save<'a>,
    /// Its version and base. Change this to write it in another way.
    pub form: Form,
    /// Whether there is a gzip around it.
    pub is_gzipped: bool,
    /// The file that it was read from or last written to, as it was then.
    #[cfg(feature = "files")]
    pub(crate) on_disk: Option<crate::support::watch::Watch>,
    /// Whether that file is a browser's, which must not be replaced.
    #[cfg(feature = "files")]
    pub(crate) is_browsers: bool,
}

impl<'a> SaveFile<'a> {
    /// A save that is to be stored in `form`, with no gzip.
    pub fn new(save: Save<'a>, form: Form) -> Self {
        Self {
            save,
            form,
            is_gzipped: false,
            #[cfg(feature = "files")]
            on_disk: None,
            #[cfg(feature = "files")]
            is_browsers: false,
        }
    }

    /// Reads a file's bytes. Version 1 layers stay borrowed from them. Only damage to the structure
    /// is refused; values are not checked.
    pub fn decode(
        contents: &'a Contents,
        find_base: impl FnOnce(&Reading) -> Result<Option<Base>>,
    ) -> Result<Self> {
        contents.check()?;
        let reading = Reading::new(contents);
        let form = reading.form(find_base)?;
        Ok(Self {
            save: reading.load(form.base().map(Base::save))?,
            form,
            is_gzipped: contents.was_gzipped(),
            #[cfg(feature = "files")]
            on_disk: contents.watch().cloned(),
            #[cfg(feature = "files")]
            is_browsers: contents.was_browser_record(),
        })
    }

    /// The bytes of the file.
    pub fn encode(&self) -> Result<Vec<u8>> {
        memory::collect(|out| gzip(self.is_gzipped, out, |out| self.form.write(&self.save, out)))
    }

    /// A file that borrows nothing.
    pub fn into_owned(self) -> Result<SaveFile<'static>> {
        Ok(SaveFile {
            save: self.save.into_owned()?,
            form: self.form,
            is_gzipped: self.is_gzipped,
            #[cfg(feature = "files")]
            on_disk: self.on_disk,
            #[cfg(feature = "files")]
            is_browsers: self.is_browsers,
        })
    }
}

impl<'a> Deref for SaveFile<'a> {
    type Target = Save<'a>;

    fn deref(&self) -> &Save<'a> {
        &self.save
    }
}

impl DerefMut for SaveFile<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.save
    }
}
