//! The viewer's folder, which `export` and `view` both write.

use std::path::Path;

use anyhow::{Context, Result, bail};
use sov_inspect::damage::diagnose;
use sov_inspect::export::File;
use sov_inspect::viewer::{Subject, Viewer, leftovers};
use sov_savefmt::files::Existing;
use sov_savefmt::{Size, parallel};

use super::input::{self, Input, is_standard_stream};
use super::opened;
use super::output::stage_files;
use crate::print::console::Console;
use crate::print::findings;

pub struct WebFolder {
    pub files: Vec<File>,
    pub size: Size,
}

impl WebFolder {
    /// The folder for one save, however damaged, or for two.
    pub fn of(console: &Console, save: &Path, later: Option<&Path>) -> Result<Self> {
        if is_standard_stream(save) && later.is_some_and(is_standard_stream) {
            bail!("stdin can be only one of the two saves");
        }
        let open = |path| Input::open_damaged(path).with_context(|| input::name(path));
        let inputs = [save].into_iter().chain(later).map(open).collect::<Result<Vec<_>>>()?;
        let diagnoses = parallel::try_map(&inputs, |input| {
            diagnose(&input.contents).with_context(|| input.to_string())
        })?;
        // The folder may be published, so it names no more of the path than the file.
        let subjects = parallel::try_map(inputs.iter().zip(&diagnoses), |(input, diagnosis)| {
            let name = input::name(input.path.file_name().map_or(&input.path, Path::new));
            Subject::new(&name, &input.contents, diagnosis).with_context(|| input.to_string())
        })?;
        for (input, subject) in inputs.iter().zip(&subjects) {
            findings::warn(console, input, subject.findings());
        }
        let viewer = Viewer::new(&subjects[0], subjects.get(1))?;
        Ok(Self { files: viewer.folder()?, size: viewer.size() })
    }

    /// Returns the length of all its files.
    pub fn write(&self, console: &Console, folder: &Path, existing: Existing) -> Result<u64> {
        let leftovers = leftovers(folder, &self.files)
            .with_context(|| format!("cannot list the earlier map in {}", folder.display()))?;
        let length = stage_files(console, folder, existing, &self.files)?.commit()?;
        for path in leftovers.iter().filter(|path| !opened::is_input(path)) {
            std::fs::remove_file(path)
                .with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(length)
    }
}
