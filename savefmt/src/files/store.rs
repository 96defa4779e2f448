//! A folder of saves, with the calls that the game makes of its own store: save, load, list, delete.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::{fs, io};

use super::listing::Listed;
use super::lock::Lock;
use super::new_file::Existing;
use crate::{
    Contents, Error, FindBase, Form, FormatVersion, Reading, Result, Save, SaveFile, is_save_name,
};

/// Saves kept as the `.sov` files of one folder, and known by the ids in their headers.
#[derive(Clone, Debug)]
pub struct FolderStore {
    folder: PathBuf,
    find_base: FindBase,
}

impl FolderStore {
    /// The store in `folder`, which the first save makes if it is missing.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), find_base: |_| Ok(None) }
    }

    /// The same store, able to load and keep deltas. For those on their seed, pass
    /// `sov_worldgen::seed_base`.
    pub fn with_bases(self, find_base: FindBase) -> Self {
        Self { find_base, ..self }
    }

    /// Stores a save, in the place of any with the same id, and returns its file.
    ///
    /// A file that was gzipped stays so. In version 2 a delta stays one, if the store
    /// [has its base](Self::with_bases) and the save still fits that.
    pub fn save(&self, save: &Save, version: FormatVersion) -> Result<PathBuf> {
        let id = save
            .header
            .id()
            .ok_or_else(|| Error::unsuitable("the save has no id to keep it under"))?;
        let path = self.find(&id)?.unwrap_or_else(|| self.usual_path(&id));
        let old = Listed::of(path.clone());
        // A usual name is taken by another save only if somebody has renamed that.
        let is_taken = old.summary.is_some() && !self.is_file_of(&old, &id);
        let existing = if is_taken { Existing::Keep } else { Existing::Replace };
        let borrowed = Save {
            header: save.header.clone(),
            layers: save.layers.view(),
            trailing: (*save.trailing).into(),
        };
        let mut file = SaveFile::new(borrowed, self.form_in_place_of(&old, save, version));
        file.write_new(&path, existing, old.is_gzipped).map(|()| path)
    }

    /// The old file may be damaged, and that must not keep the new one from being saved.
    fn form_in_place_of(&self, old: &Listed, save: &Save, version: FormatVersion) -> Form {
        let was_delta = old.summary.as_ref().is_some_and(|summary| summary.base.is_some());
        let base = || (self.find_base)(&Reading::new(&Contents::open(&old.path).ok()?)).ok()?;
        let base = (was_delta && version != FormatVersion::V1).then(base).flatten();
        let base = base.filter(|base| save.check_base(base.save(), base.name()).is_ok());
        base.map_or(Form::of(version), Form::delta)
    }

    /// The save with this id.
    pub fn load(&self, id: &str) -> Result<Save<'static>> {
        Ok(self.open(id)?.save)
    }

    /// The file of the save with this id, to change and write back.
    pub fn open(&self, id: &str) -> Result<SaveFile<'static>> {
        let missing =
            || io::Error::new(io::ErrorKind::NotFound, format!("no save has the id {id:?}"));
        SaveFile::open_with(self.find(id)?.ok_or_else(missing)?, self.find_base)
    }

    /// Every save, newest first, from the headers alone. Those with no readable time come last.
    pub fn list(&self) -> Result<Vec<Listed>> {
        let mut paths = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?,
        };
        paths.retain(|path| is_save_name(path) && path.is_file());
        paths.sort();
        let mut listed = crate::parallel::map(paths, Listed::of);
        listed.sort_by_key(|file| {
            Reverse(file.summary.as_ref().and_then(|summary| summary.created_at))
        });
        Ok(listed)
    }

    /// Removes the save with this id, if there is one.
    pub fn delete(&self, id: &str) -> Result<()> {
        let Some(path) = self.find(id)? else { return Ok(()) };
        let _lock = Lock::acquire(&path)?;
        Ok(fs::remove_file(path)?)
    }

    fn find(&self, id: &str) -> Result<Option<PathBuf>> {
        let usual = Listed::of(self.usual_path(id));
        if self.is_file_of(&usual, id) {
            return Ok(Some(usual.path));
        }
        Ok(self.list()?.into_iter().find(|file| self.is_file_of(file, id)).map(|file| file.path))
    }

    /// A file under its usual name is this save even when its header is gone.
    fn is_file_of(&self, file: &Listed, id: &str) -> bool {
        match &file.summary {
            Some(summary) => summary.id.as_deref() == Some(id),
            None => file.path == self.usual_path(id) && file.path.is_file(),
        }
    }

    /// Ids come from players, so only one in the game's own form is used as a name.
    fn usual_path(&self, id: &str) -> PathBuf {
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let stem = match id.starts_with("save-") && id.len() <= 64 && id.bytes().all(is_plain) {
            true => id.to_owned(),
            false => format!("id-{:032x}", xxhash_rust::xxh3::xxh3_128(id.as_bytes())),
        };
        self.folder.join(stem + ".sov")
    }
}
