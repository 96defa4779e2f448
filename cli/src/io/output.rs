//! Writing what a command makes, so that nothing is lost and nothing is left half done.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use sov_inspect::export::File;
use sov_savefmt::files::{Existing, Lock, NewFile, StagedFile, commit_set};
use sov_savefmt::{Error, gzip, is_gzip_name};

use super::input::{Input, is_standard_stream};
use super::opened;
use crate::print::console::Console;
use crate::process::jobs;

/// The `--force` flag of every command that writes.
#[derive(clap::Args, Clone, Copy)]
pub struct Force {
    /// Replace files that are already there
    #[arg(long, short)]
    pub force: bool,
}

impl Force {
    pub fn existing(self) -> Existing {
        if self.force { Existing::Replace } else { Existing::Keep }
    }
}

/// A file or stdout, known to be free for writing.
pub struct Output {
    pub path: PathBuf,
    existing: Existing,
    gzipped: bool,
    /// Held, with that input's real path, if this is to replace the input that it is an edit of.
    lock: Option<(Lock, PathBuf)>,
}

impl Output {
    /// Call this before the work, so that a refusal comes at once.
    pub fn new(path: &Path, existing: Existing) -> Result<Self> {
        if !is_standard_stream(path) {
            existing.permits(path).map_err(|error| failure(path, error.into()))?;
        }
        Ok(Self { path: path.to_owned(), existing, gzipped: is_gzip_name(path), lock: None })
    }

    /// As [`new`](Self::new), for bytes that would garble a terminal.
    pub fn binary(path: &Path, existing: Existing) -> Result<Self> {
        let output = Self::new(path, existing)?;
        output.refuse_terminal().map(|()| output)
    }

    pub fn refuse_terminal(&self) -> Result<()> {
        if is_standard_stream(&self.path) && io::stdout().is_terminal() {
            bail!("stdout is a terminal, and the output is binary; redirect it, or name a file");
        }
        Ok(())
    }

    /// Fails if a result and its `picture` would go to one place.
    pub fn refuse_sharing(&self, picture: &Self) -> Result<()> {
        let place = |path| opened::real_path(path).or_else(|| std::path::absolute(path).ok());
        if place(&self.path) == place(&picture.path) {
            bail!("the result and its picture cannot both go to {}", picture.path.display());
        }
        Ok(())
    }

    /// Says that the output is an edit of `input`, and so may replace it. If it is that very file,
    /// this waits for other edits, so call it before opening the input.
    pub fn editing(self, input: &Path) -> Result<Self> {
        if self.lock.is_some() || is_standard_stream(&self.path) || !self.path.is_file() {
            return Ok(self);
        }
        let Some(real_path) = opened::real_path(input) else { return Ok(self) };
        if opened::real_path(&self.path).as_ref() != Some(&real_path) {
            return Ok(self);
        }
        let lock = Lock::acquire(&self.path).map_err(|error| failure(&self.path, error.into()))?;
        Ok(Self { lock: Some((lock, real_path)), ..self })
    }

    /// As [`editing`](Self::editing), for a text that is made from `input`. It may replace an
    /// earlier text, but never a save that it was taken out of.
    pub fn editing_text(self, input: &Path) -> Result<Self> {
        let mut output = self.editing(input)?;
        output.lock.take_if(|(_, path)| Input::open(path).is_ok_and(|it| it.is_save()));
        Ok(output)
    }

    /// Whether dropping what was staged undoes it, as it does not for stdout, a pipe or a device.
    pub fn can_be_withdrawn(&self) -> bool {
        !is_standard_stream(&self.path) && (self.path.is_file() || !self.path.exists())
    }

    /// Says whether to gzip the file, which otherwise goes by its name.
    pub fn gzipped(self, gzipped: Option<bool>) -> Self {
        Self { gzipped: gzipped.unwrap_or(self.gzipped), ..self }
    }

    /// Gives a staged file its name. Drop the input of an edit first, since Windows replaces no file
    /// that is open.
    pub fn commit(&self, staged: Option<StagedFile>) -> Result<()> {
        let committed = match (staged, &self.lock) {
            (Some(staged), Some((lock, real_path))) => {
                staged.commit_edit(lock, opened::watch_of(real_path).as_ref())
            }
            (staged, _) => StagedFile::commit_all(staged).map_err(Error::from),
        };
        committed.map_err(|error| failure(&self.path, error))
    }

    /// Writes the whole output, and returns its length.
    pub fn write(
        &self,
        console: &Console,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<u64> {
        let (staged, length) = self.stage(console, write)?;
        opened::check_unwritten()?;
        self.commit(staged).map(|()| length)
    }

    /// Writes the output but leaves it unnamed until [`commit`]. Stdout cannot wait, and gives `None`.
    pub fn stage(
        &self,
        console: &Console,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(Option<StagedFile>, u64)> {
        if is_standard_stream(&self.path) {
            console.give_up_stdout();
            let mut out = Counted { out: BufWriter::new(stdout_for_bytes()?), length: 0 };
            return match gzip(self.gzipped, &mut out, write).and_then(|()| Ok(out.flush()?)) {
                Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                    Ok((None, out.length))
                }
                written => written.map(|()| (None, out.length)).context("cannot write to stdout"),
            };
        }
        let staged = self.stage_file(|path, existing, gzipped| {
            let mut file = NewFile::create(path, existing)?;
            gzip(gzipped, &mut file, write)?;
            Ok(file.stage()?)
        })?;
        let length = staged.length();
        Ok((Some(staged), length))
    }

    /// Lets `stage` make the file, given its path, what to do about an old one, and whether to gzip.
    pub fn stage_file<T>(
        &self,
        stage: impl FnOnce(&Path, Existing, bool) -> Result<T, Error>,
    ) -> Result<T> {
        if opened::is_blob(&self.path) {
            bail!(
                "{} is a browser's blob file, which the browser could not read if it were replaced; name another output",
                self.path.display()
            );
        }
        if self.lock.is_none() && self.path.is_file() && opened::is_input(&self.path) {
            bail!(
                "{} is also an input, which this would destroy; name another output",
                self.path.display()
            );
        }
        stage(&self.path, self.existing, self.gzipped).map_err(|error| failure(&self.path, error))
    }
}

/// Whether a path is a folder, or is spelt as one.
pub fn names_a_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Gives staged files their names.
pub fn commit(staged: impl IntoIterator<Item = StagedFile>) -> Result<()> {
    opened::check_unwritten()?;
    StagedFile::commit_all(staged).context("cannot put a finished file in its place")
}

/// The files of a folder, written but not yet under their names.
pub struct StagedFolder<'f> {
    folder: &'f Path,
    files: Vec<(String, StagedFile)>,
}

impl<'f> StagedFolder<'f> {
    pub fn new(folder: &'f Path) -> Result<Self> {
        if is_standard_stream(folder) {
            bail!("the output is several files, which cannot go to stdout; name a folder");
        }
        Ok(Self { folder, files: Vec::new() })
    }

    /// Writes one more file, and returns its length.
    pub fn add(
        &mut self,
        console: &Console,
        name: &str,
        existing: Existing,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<u64> {
        let (staged, length) =
            Output::new(&self.folder.join(name), existing)?.stage(console, write)?;
        self.files.extend(Some(name.to_owned()).zip(staged));
        Ok(length)
    }

    /// Replaces the old files as a set, and returns the total length of the new ones.
    pub fn commit(self) -> Result<u64> {
        let length = self.files.iter().map(|(_, file)| file.length()).sum();
        opened::check_unwritten()?;
        commit_set(self.folder, self.files).map_err(|error| failure(self.folder, error.into()))?;
        Ok(length)
    }
}

/// Makes files and writes them into `folder`, side by side.
pub fn stage_folder<'f, F: Send>(
    console: &Console,
    folder: &'f Path,
    existing: Existing,
    files: impl IntoIterator<Item = (String, F)>,
    write: impl Fn(F, &mut dyn Write) -> Result<(), Error> + Send + Sync,
) -> Result<StagedFolder<'f>> {
    stage_on(rayon::current_num_threads(), console, folder, existing, files, write)
}

/// Writes files that are already made into `folder`.
pub fn stage_files<'f>(
    console: &Console,
    folder: &'f Path,
    existing: Existing,
    files: &[File],
) -> Result<StagedFolder<'f>> {
    /// These threads mostly wait for the disk, which syncs many files in the time of one.
    const WRITERS: usize = 32;
    let files = files.iter().map(|file| (file.name.clone(), &file.bytes));
    stage_on(WRITERS, console, folder, existing, files, |bytes, out| Ok(out.write_all(bytes)?))
}

fn stage_on<'f, F: Send>(
    threads: usize,
    console: &Console,
    folder: &'f Path,
    existing: Existing,
    files: impl IntoIterator<Item = (String, F)>,
    write: impl Fn(F, &mut dyn Write) -> Result<(), Error> + Sync,
) -> Result<StagedFolder<'f>> {
    let empty = StagedFolder::new(folder)?;
    let check =
        |(name, file): (String, F)| Ok((Output::new(&folder.join(&name), existing)?, name, file));
    let outputs = files.into_iter().map(check).collect::<Result<Vec<_>>>()?;
    let staged = jobs::each_on(threads, outputs, |(output, name, file)| {
        output.stage(console, |out| write(file, out)).map(|(staged, _)| Some(name).zip(staged))
    });
    Ok(StagedFolder {
        files: staged.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?,
        ..empty
    })
}

fn failure(path: &Path, error: Error) -> anyhow::Error {
    let path = path.display();
    match error {
        Error::Io(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            anyhow!("{path} already exists; pass --force to replace it, or choose another name")
        }
        Error::Io(error) => anyhow!("cannot write {path}: {error}"),
        error => anyhow!(error).context(format!("{path} was not written")),
    }
}

/// The standard handle searches all that it is given for the ends of lines.
fn stdout_for_bytes() -> io::Result<impl Write> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(std::fs::File::from);
    #[cfg(not(unix))]
    Ok(io::stdout().lock())
}

struct Counted<W> {
    out: W,
    length: u64,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&written| self.length += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
