//! Storing a save in another form, with nothing lost.
//!
//! ```
//! use sov_inspect::migrate::{Migration, Target};
//! use sov_savefmt::files::{Existing, Lock};
//! use sov_savefmt::{Contents, FormatVersion};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("world.sov");
//! # let meta = sov_savefmt::Meta { id: "a".into(), name: "A".into(), seed: 1.into(), created_at: 0 };
//! # let recipe = sov_worldgen::Recipe::classic(sov_savefmt::Size::new(40, 30));
//! # sov_worldgen::generate_file(&meta, &recipe, FormatVersion::V1, &|_| (), &mut std::fs::File::create(&path)?)?;
//!
//! let lock = Lock::acquire(&path)?;
//! let contents = Contents::open(&path)?;
//! let migration = Migration::new(&contents, Target::Version(FormatVersion::V2))?;
//! if migration.is_needed() {
//!     let (staged, _warnings) = migration.stage(&path, Existing::Replace, contents.was_gzipped())?;
//!     staged.commit_edit(&lock, contents.watch())?;
//! }
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

use std::io::{self, Write};
use std::path::Path;

use sov_savefmt::files::{Access, Existing, NewFile, StagedFile};
use sov_savefmt::{
    Base, BaseName, Code, Contents, Error, Finding, Form, FormatVersion, Reading, Remedy, Result,
    Save, Summary, gzip,
};
use sov_worldgen::{Recipe, seed_base, seed_base_for};

use crate::damage::check_for_rewriting;
pub use crate::values::kept_faults;

/// The form to migrate to.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Target<'t> {
    /// Self-contained, in this version.
    Version(FormatVersion),
    /// A version 2 delta on the classic world of the save's seed. Without a recipe, it is the one
    /// that the save records, or else the preset that gives its land, or else the game's.
    DeltaOnSeed(Option<&'t Recipe>),
}

/// A save whose structure is sound, and the form that it is to take.
pub struct Migration<'m> {
    contents: &'m Contents,
    reading: Reading<'m>,
    summary: Summary,
    target: Target<'m>,
}

/// What was written, to compare a file with.
struct Written<'m> {
    save: Save<'m>,
    form: Form,
}

impl<'m> Migration<'m> {
    /// Checks the save. Damage to its structure is refused.
    pub fn new(contents: &'m Contents, target: Target<'m>) -> Result<Self> {
        let reading = Reading::new(contents);
        contents.check().and_then(|()| reading.check())?;
        let summary = reading.summary().expect("a sound save has a header");
        Ok(Self { contents, reading, summary, target })
    }

    /// The version that the save is in now.
    pub fn from(&self) -> FormatVersion {
        self.summary.format_version
    }

    /// Whether the save is in another form than the target. If not, writing it gives the same bytes.
    pub fn is_needed(&self) -> bool {
        match (self.target, &self.summary.base) {
            (Target::Version(version), None) => version != self.from(),
            (Target::DeltaOnSeed(None), Some(BaseName::Seed { .. })) => false,
            _ => true,
        }
    }

    /// Writes the save in its new form, and returns what to warn of. Confirmed damage is refused,
    /// since a checksum would vouch for it.
    pub fn write(&self, out: &mut dyn Write) -> Result<Vec<Finding>> {
        Ok(self.convert(out)?.1)
    }

    /// As [`write`](Self::write), into a file that is yet to be committed. If that is to replace
    /// another, it has been read back from the disk and compared.
    pub fn stage(
        &self,
        path: &Path,
        existing: Existing,
        gzipped: bool,
    ) -> Result<(StagedFile, Vec<Finding>)> {
        let mut file = NewFile::create(path, existing)?;
        let converted = gzip(gzipped, &mut file, |out| self.convert(out));
        let (written, warnings) = self.contents.check_unwritten().and(converted)?;
        let staged = file.stage()?;
        let read_back = match written.zip(staged.temporary_path().filter(|_| path.exists())) {
            Some((written, temporary)) => written.compare_with(temporary, self.contents.access()),
            None => Ok(()),
        };
        self.contents.check_unwritten().and(read_back)?;
        Ok((staged, warnings))
    }

    fn convert(&self, out: &mut dyn Write) -> Result<(Option<Written<'m>>, Vec<Finding>)> {
        if !self.is_needed() {
            out.write_all(self.contents)?;
            return Ok((None, Vec::new()));
        }
        let old_form = self.reading.form(seed_base)?;
        let old_base = old_form.base().map(Base::save);
        if let Target::Version(version @ FormatVersion::V1) = self.target {
            // Version 1 is large enough to start on before all of it is decoded.
            let save = self.reading.load_writing_v1(old_base, out)?;
            let warnings = kept_faults(&save);
            return Ok((Some(Written { save, form: Form::of(version) }), warnings));
        }
        let save = self.reading.load(old_base)?;
        drop(old_form);
        let form = match self.target {
            Target::Version(version) => Form::of(version),
            Target::DeltaOnSeed(recipe) => Form::delta(best_base(&save, recipe)?),
        };
        let mut warnings = check_for_rewriting(self.contents, &save, self.from())?;
        form.write(&save, out)?;
        if form.base().is_some_and(|base| !base.resembles(&save)) {
            let message =
                "its terrain is not its seed's, so the delta is large; its recipe may help";
            warnings
                .push(Finding::warning(Code::SeedMismatch, message).remedied_by(&[Remedy::Recipe]));
        }
        Ok((Some(Written { save, form }), warnings))
    }
}

fn best_base(save: &Save, recipe: Option<&Recipe>) -> Result<Base> {
    let base = seed_base_for(save, recipe)?;
    if recipe.is_some() || base.resembles(save) {
        return Ok(base);
    }
    let Ok(preset) = Recipe::of_save(save) else { return Ok(base) };
    drop(base);
    seed_base_for(save, Some(&preset))
}

impl Written<'_> {
    fn compare_with(&self, file: &Path, access: Access) -> Result<()> {
        let contents = Contents::open_with(file, access)?;
        match Reading::new(&contents).load(self.form.base().map(Base::save)) {
            Ok(found) if found == self.save => Ok(()),
            Ok(_) | Err(Error::Refused(_)) => Err(io::Error::other(
                "the result did not read back the same, so nothing was replaced",
            )
            .into()),
            Err(error) => Err(error),
        }
    }
}
