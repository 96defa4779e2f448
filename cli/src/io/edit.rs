//! Editing an item list or a state, in a file of its own or in a save.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use sov_savefmt::Part;
use sov_savefmt::files::{Existing, StagedFile};

use super::input::{Input, is_standard_stream};
use super::opened;
use super::output::{Force, Output};
use super::part::PartText;
use crate::print::console::Console;
use crate::print::findings;

/// Where an edited file goes.
#[derive(clap::Args)]
pub struct Destination {
    /// Write the result to this file
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Write the result over the input file
    #[arg(long, conflicts_with = "output")]
    pub in_place: bool,

    #[command(flatten)]
    pub force: Force,
}

impl Destination {
    /// Whether one was given. If not, the result goes to stdout.
    pub fn is_given(&self) -> bool {
        self.in_place || self.output.is_some()
    }

    /// Writes the file at `path` again, with the text that `edit` makes of its `part`. A save keeps
    /// its form.
    pub fn edit<R>(
        &self,
        path: &Path,
        part: Part,
        console: &Console,
        edit: impl FnOnce(&PartText) -> Result<(String, R)>,
    ) -> Result<R> {
        let output = self.output(path)?.editing(path)?;
        let input = Input::open(path)?;
        let output = output.gzipped(self.in_place.then(|| input.contents.was_gzipped()));
        let (staged, outcome) = if input.is_save() {
            let mut file = input.load()?;
            if !self.is_given() {
                bail!("{input} is a save; pass -o OUT or --in-place");
            }
            output.refuse_terminal()?;
            findings::warn_of_damage(console, &input, &input.check_for_rewriting(&file)?);
            let (text, outcome) = edit(&PartText::in_header(&input, &file.header, part)?)?;
            file.header.set_part_text(part, &text)?;
            (output.stage(console, |out| file.form.write(&file.save, out))?.0, outcome)
        } else {
            let (text, outcome) = edit(&PartText::open(&input, part)?)?;
            (stage_text(&text, &output, console)?, outcome)
        };
        drop(input);
        opened::check_unwritten()?;
        output.commit(staged).map(|()| outcome)
    }

    /// Writes only the text that `convert` makes of a `part`, even if that is in a save.
    pub fn extract(
        &self,
        path: &Path,
        part: Part,
        console: &Console,
        convert: impl FnOnce(&PartText) -> Result<String>,
    ) -> Result<()> {
        let output = self.output(path)?.editing_text(path)?;
        let input = Input::open(path)?;
        let staged = stage_text(&convert(&PartText::open(&input, part)?)?, &output, console)?;
        drop(input);
        opened::check_unwritten()?;
        output.commit(staged)
    }

    pub fn output(&self, input: &Path) -> Result<Output> {
        match &self.output {
            Some(path) => Output::new(path, self.force.existing()),
            None if !self.in_place => Output::new(Path::new("-"), Existing::Keep),
            None if is_standard_stream(input) => bail!("stdin cannot be edited in place"),
            None => Output::new(input, Existing::Replace),
        }
    }
}

/// The game takes a list as it stands, so only a terminal gets a line break after it.
pub fn stage_text(text: &str, output: &Output, console: &Console) -> Result<Option<StagedFile>> {
    let on_terminal = is_standard_stream(&output.path) && std::io::stdout().is_terminal();
    let ending = if on_terminal && !text.ends_with('\n') { "\n" } else { "" };
    Ok(output.stage(console, |out| Ok(write!(out, "{text}{ending}")?))?.0)
}
