//! Writing what a command makes, so that nothing is lost and nothing is left half done.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use flate2::Compression;
use flate2::write::GzEncoder;
use sov_savefmt::files::{Existing, NewFile, StagedFile};
use sov_savefmt::{Error, parallel};

use crate::console::Console;
use crate::input::is_standard_stream;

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
}

impl Output {
    /// Call this before the work, so that a refusal comes at once.
    pub fn new(path: &Path, existing: Existing) -> Result<Self> {
        if !is_standard_stream(path) {
            existing.permits(path).map_err(|error| failure(path, error.into()))?;
        }
        let gzipped =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        Ok(Self { path: path.to_owned(), existing, gzipped })
    }

    /// Says whether to gzip the file, which otherwise goes by its name.
    pub fn gzipped(self, gzipped: bool) -> Self {
        Self { gzipped, ..self }
    }

    /// As [`new`](Self::new), for bytes that would garble a terminal.
    pub fn binary(path: &Path, existing: Existing) -> Result<Self> {
        if is_standard_stream(path) && io::stdout().is_terminal() {
            bail!("stdout is a terminal, and the output is binary; redirect it, or name a file");
        }
        Self::new(path, existing)
    }

    /// Writes the whole output, and returns its length.
    pub fn write(
        &self,
        console: &Console,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<u64> {
        let (staged, length) = self.stage(console, write)?;
        commit(staged)?;
        Ok(length)
    }

    /// Writes the output but leaves it unnamed until [`commit`]. Stdout cannot wait, and gives `None`.
    pub fn stage(
        &self,
        console: &Console,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<(Option<StagedFile>, u64)> {
        if is_standard_stream(&self.path) {
            let mut out = Counted { out: BufWriter::new(console.take_stdout()), length: 0 };
            return match write(&mut out).and_then(|()| Ok(out.flush()?)) {
                Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                    Ok((None, out.length))
                }
                written => written.map(|()| (None, out.length)).context("cannot write to stdout"),
            };
        }
        let staged = || {
            let mut out = Counted { out: NewFile::create(&self.path, self.existing)?, length: 0 };
            if self.gzipped {
                let mut gzip = GzEncoder::new(&mut out, Compression::new(2));
                write(&mut gzip)?;
                gzip.finish()?;
            } else {
                write(&mut out)?;
            }
            Ok((Some(out.out.stage()?), out.length))
        };
        staged().map_err(|error| failure(&self.path, error))
    }
}

/// Gives staged files their names.
pub fn commit(staged: impl IntoIterator<Item = StagedFile>) -> Result<()> {
    StagedFile::commit_all(staged).context("cannot put a finished file in its place")
}

/// Writes files into `folder` side by side, and returns their total length. `existing` is asked of
/// each path. Unless all of them can be written, none is.
pub fn write_folder<F: Send>(
    console: &Console,
    folder: &Path,
    existing: impl Fn(&Path) -> Existing,
    files: impl IntoIterator<Item = (String, F)>,
    write: impl Fn(F, &mut dyn Write) -> Result<(), Error> + Send + Sync,
) -> Result<u64> {
    if is_standard_stream(folder) {
        bail!("the output is several files, which cannot go to stdout; name a folder");
    }
    let check = |(name, file): (String, F)| {
        let path = folder.join(name);
        Ok((Output::new(&path, existing(&path))?, file))
    };
    let outputs = files.into_iter().map(check).collect::<Result<Vec<_>>>()?;
    let staged =
        parallel::try_map(outputs, |(output, file)| output.stage(console, |out| write(file, out)))?;
    let length = staged.iter().map(|(_, length)| length).sum();
    commit(staged.into_iter().filter_map(|(file, _)| file))?;
    Ok(length)
}

fn failure(path: &Path, error: Error) -> anyhow::Error {
    let path = path.display();
    match error {
        Error::Io(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            anyhow!("{path} already exists; pass --force to replace it, or choose another name")
        }
        error => anyhow!("cannot write {path}: {error}"),
    }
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
