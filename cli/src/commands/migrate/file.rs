//! Migrating one file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sov_savefmt::files::{Existing, StagedFile};
use sov_savefmt::{Base, BaseName, Contents, FormatVersion, Reading, Save, Summary, parallel};
use sov_worldgen::{Recipe, seed_base, seed_base_for};

use crate::console::Console;
use crate::input::Input;
use crate::output::{self, Force, Output};

pub struct Target {
    pub version: FormatVersion,
    pub on_seed: bool,
    pub recipe: Option<Input>,
}

pub enum Destination {
    File(PathBuf, Force),
    InPlace,
    Nowhere,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Migrated,
    Unchanged,
    WouldMigrate,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub path: String,
    pub status: Status,
    pub from: FormatVersion,
    pub bytes_before: u64,
    pub bytes_after: Option<u64>,
}

impl Target {
    fn is_met_by(&self, summary: &Summary) -> bool {
        summary.format_version == self.version
            && match summary.base {
                None => !self.on_seed,
                Some(BaseName::Seed { .. }) => self.on_seed && self.recipe.is_none(),
                Some(_) => false,
            }
    }

    fn base_for(&self, save: &Save) -> Result<Base> {
        let Some(file) = &self.recipe else {
            return Ok(seed_base_for(save, None)?);
        };
        let mut recipe = Recipe::classic(save.header.size());
        recipe.merge_text(&file.text()?).with_context(|| file.to_string())?;
        Ok(seed_base_for(save, Some(&recipe))?)
    }
}

pub fn migrate(
    path: &Path,
    target: &Target,
    destination: &Destination,
    console: &Console,
) -> Result<Outcome> {
    let output = match destination {
        Destination::File(file, force) => Some(Output::binary(file, force.existing())?),
        _ => None,
    };
    let input = Input::open(path)?;
    let reading = Reading::new(&input.contents);
    reading.check().map_err(|finding| input.refusal(finding.into()))?;
    let summary = reading.summary().context("the save has no header")?;
    let mut outcome = Outcome {
        path: input.to_string(),
        status: if target.is_met_by(&summary) { Status::Unchanged } else { Status::WouldMigrate },
        from: summary.format_version,
        bytes_before: input.contents.len() as u64,
        bytes_after: None,
    };
    let output = match (output, destination, outcome.status) {
        (Some(output), _, Status::Unchanged) => {
            outcome.bytes_after =
                Some(output.write(console, |out| Ok(out.write_all(&input.contents)?))?);
            return Ok(outcome);
        }
        (Some(output), ..) => output,
        (None, Destination::InPlace, Status::WouldMigrate) => {
            Output::new(path, Existing::Replace)?.gzipped(input.contents.was_gzipped())
        }
        (None, ..) => return Ok(outcome),
    };
    let (staged, bytes) = match target.version {
        FormatVersion::V1 => expand(&input, &reading, &output, console)?,
        _ => convert(&input, target, &output, console)?,
    };
    // Some systems cannot replace a file that is still mapped.
    drop(reading);
    drop(input);
    output::commit(staged)?;
    Ok(Outcome { status: Status::Migrated, bytes_after: Some(bytes), ..outcome })
}

/// Writes version 1, which is large enough to start on before all of it is decoded.
fn expand(
    input: &Input,
    reading: &Reading,
    output: &Output,
    console: &Console,
) -> Result<(Option<StagedFile>, u64)> {
    let base = seed_base(reading).map_err(|error| input.refusal(error))?;
    let mut loaded = None;
    let written = output.stage(console, |out| {
        let save = reading.load_writing_v1(base.as_ref().map(Base::save), out)?;
        crate::warnings::about_values(console, input, loaded.insert(save));
        Ok(())
    });
    // Where the input is at fault, its own error says more.
    let (staged, bytes) = written.or_else(|error| input.load().and(Err(error)))?;
    if let Some(save) = &loaded {
        read_back(input, output, staged.as_ref(), save, None)?;
    }
    Ok((staged, bytes))
}

fn convert(
    input: &Input,
    target: &Target,
    output: &Output,
    console: &Console,
) -> Result<(Option<StagedFile>, u64)> {
    let save = input.load()?;
    let base = target
        .on_seed
        .then(|| target.base_for(&save))
        .transpose()
        .with_context(|| input.to_string())?;
    let write = || {
        output.stage(console, |out| match &base {
            Some(base) => Ok(out.write_all(&save.encode_delta(base.save(), base.name())?)?),
            None => save.write(target.version, out),
        })
    };
    let (staged, bytes) =
        parallel::join(write, || crate::warnings::about_values(console, input, &save)).0?;
    if base.as_ref().is_some_and(|base| !base.resembles(&save)) {
        console.warn(format_args!(
            "{input}: its terrain is not its seed's, so the delta is large; --recipe may help"
        ));
    }
    read_back(input, output, staged.as_ref(), &save, base.as_ref())?;
    Ok((staged, bytes))
}

/// Proves a staged file to hold `save`, if it is to replace another.
fn read_back(
    input: &Input,
    output: &Output,
    staged: Option<&StagedFile>,
    save: &Save,
    base: Option<&Base>,
) -> Result<()> {
    let written = staged.and_then(StagedFile::temporary_path).filter(|_| output.path.exists());
    let Some(written) = written else { return Ok(()) };
    let is_same = || -> Result<bool> {
        let contents = Contents::open(written)?;
        Ok(Reading::new(&contents).load(base.map(Base::save))? == *save)
    };
    let failure =
        || format!("{input}: the result did not read back the same, so nothing was replaced");
    ensure!(is_same().with_context(failure)?, failure());
    Ok(())
}
