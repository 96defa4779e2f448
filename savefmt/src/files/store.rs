//! A folder of saves, with the game's four calls.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Existing, NewFile};
use crate::reading::Extent;
use crate::{Code, Contents, Error, Finding, FormatVersion, Reading, Result, Save, Summary};

/// Whether a file is named as saves are: `.sov` or `.sov.gz`, in either case.
pub fn is_save_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase();
    name.ends_with(b".sov") || name.ends_with(b".sov.gz")
}

/// What a file's header and length tell of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    /// The file.
    pub path: PathBuf,
    /// Its length on disk.
    pub bytes: u64,
    /// What its header says, if one was found.
    pub summary: Option<Summary>,
    /// The damage that shows without reading the payload.
    pub findings: Vec<Finding>,
}

impl Listed {
    /// Looks at one file. One that cannot be read is listed with the reason.
    pub fn of(path: PathBuf) -> Self {
        let bytes = fs::metadata(&path).map_or(0, |found| found.len());
        let start = Contents::open_verbatim(&path).and_then(|file| file.unzipped(Extent::Header));
        let (summary, findings) = match start {
            Ok(contents) => {
                let reading = Reading::new(&contents);
                let mut findings = reading.first_findings();
                if contents.was_gzipped() && reading.stated_length().is_some() {
                    // Only the start of the gzip was expanded.
                    findings.retain(|finding| finding.code != Code::Truncated);
                    findings.extend(contents.check().err());
                }
                (reading.summary(), findings)
            }
            Err(Error::Refused(finding)) => (None, vec![finding]),
            Err(error) => {
                (None, vec![Finding::new(Code::NotASave, format!("cannot be read: {error}"))])
            }
        };
        Self { path, bytes, summary, findings }
    }

    fn has_id(&self, id: &str) -> bool {
        self.summary.as_ref().and_then(|summary| summary.id.as_deref()) == Some(id)
    }
}

/// Saves kept as the `.sov` files of one folder, and known by the ids in their headers.
#[derive(Clone, Debug)]
pub struct FolderStore {
    folder: PathBuf,
}

impl FolderStore {
    /// The store in `folder`, which the first save makes if it is missing.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Stores a save, in the place of any with the same id, and returns its file.
    pub fn save(&self, save: &Save, version: FormatVersion) -> Result<PathBuf> {
        let id = save
            .header
            .id()
            .ok_or_else(|| Error::Misuse("the save has no id to keep it under".into()))?;
        let (path, existing) = match self.find(&id)? {
            Some(path) => (path, Existing::Replace),
            None => (self.usual_path(&id), Existing::Keep),
        };
        let mut file = NewFile::create(&path, existing)?;
        save.write(version, &mut file)?;
        file.commit()?;
        Ok(path)
    }

    /// The self-contained save with this id. For a delta, see [`open`](Self::open).
    pub fn load(&self, id: &str) -> Result<Save<'static>> {
        Save::decode(&self.open(id)?)?.into_owned()
    }

    /// The bytes of the save with this id, to read in place or with a base.
    pub fn open(&self, id: &str) -> Result<Contents> {
        let missing =
            || io::Error::new(io::ErrorKind::NotFound, format!("no save has the id {id:?}"));
        let contents = Contents::open(&self.find(id)?.ok_or_else(missing)?)?;
        contents.check()?;
        Ok(contents)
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
        Ok(self.find(id)?.map_or(Ok(()), fs::remove_file)?)
    }

    fn find(&self, id: &str) -> Result<Option<PathBuf>> {
        // A file under its usual name is this save even when its header is gone.
        let usual = Listed::of(self.usual_path(id));
        if usual.has_id(id) || (usual.summary.is_none() && usual.path.is_file()) {
            return Ok(Some(usual.path));
        }
        Ok(self.list()?.into_iter().find(|file| file.has_id(id)).map(|file| file.path))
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
