//! The text of an item list or a state, whether it is a file of its own or inside a save.

use std::borrow::Cow;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use sov_savefmt::files::{Existing, is_save_name};
use sov_savefmt::items::ItemList;
use sov_savefmt::state::State;
use sov_savefmt::{Base, Finding, Header, Reading, TextKind, keys};
use sov_worldgen::seed_base;

use crate::console::Console;
use crate::input::{Input, is_standard_stream};
use crate::output::{Force, Output};

/// Which of a save's two texts is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Items,
    State,
}

impl Part {
    fn key(self) -> &'static str {
        match self {
            Self::Items => keys::ITEMS,
            Self::State => keys::STATE,
        }
    }

    fn kind(self) -> TextKind {
        match self {
            Self::Items => TextKind::Items,
            Self::State => TextKind::State,
        }
    }
}

/// What a file of this kind is called in a message.
pub fn noun(kind: TextKind) -> &'static str {
    match kind {
        TextKind::Items => "an item list",
        TextKind::Land => "a land",
        TextKind::State => "a state",
        TextKind::Rules => "rules",
    }
}

/// Whether a file is meant as a save. A damaged text file is not, so its own reader speaks.
pub fn is_save(input: &Input) -> bool {
    let is_utf16 = matches!(input.contents[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    if is_save_name(&input.path) {
        return TextKind::of(&input.contents).is_none();
    }
    TextKind::starts_as_save(&input.contents)
        && (!is_utf16 || Reading::new(&input.contents).summary().is_some())
}

/// A list's or a state's text, and where it came from. A save that has none has an empty one.
pub struct Carrier<'a> {
    input: &'a Input,
    part: Part,
    in_save: bool,
    pub text: Cow<'a, str>,
}

impl<'a> Carrier<'a> {
    pub fn open(input: &'a Input, part: Part) -> Result<Self> {
        if is_save(input) {
            let reading = Reading::new(&input.contents);
            let header = reading
                .check()
                .map_err(Into::into)
                .and_then(|()| reading.header(seed_base(&reading)?.as_ref().map(Base::save)));
            return Self::in_header(input, &header.map_err(|error| input.refusal(error))?, part);
        }
        if let Some(kind) = TextKind::of(&input.contents).filter(|kind| *kind != part.kind()) {
            bail!("{input}: expected {} or a save, found {}", noun(part.kind()), noun(kind));
        }
        let text = match part {
            Part::Items => input.text()?,
            Part::State => State::unquoted(&input.text()?).into_owned().into(),
        };
        Ok(Self { input, part, in_save: false, text })
    }

    pub fn in_header(input: &'a Input, header: &Header, part: Part) -> Result<Self> {
        let text = match part {
            Part::Items => header.items_text().map_err(|finding| anyhow!("{input}: {finding}"))?,
            Part::State => Some(header.state_text().unwrap_or("{}").to_owned()),
        };
        Ok(Self {
            input,
            part,
            in_save: true,
            text: text.unwrap_or_else(|| "moved:".into()).into(),
        })
    }

    pub fn is_in_save(&self) -> bool {
        self.in_save
    }

    /// The text as a list. Warns of what is odd about it.
    pub fn list(&self, console: &Console) -> Result<ItemList<'_>> {
        let list = ItemList::parse(&self.text).map_err(|finding| anyhow!(self.tell(finding)))?;
        if self.text.trim().is_empty() {
            console
                .warn(format_args!("{}: the list is blank, and is read as `moved:`", self.input));
        }
        list.warnings().into_iter().for_each(|warning| console.warn(self.tell(warning)));
        Ok(list)
    }

    /// The text as a state. Warns of what is odd about it.
    pub fn state(&self, console: &Console) -> Result<State> {
        let (state, warnings) =
            State::parse_with_warnings(&self.text).map_err(|it| anyhow!(self.tell(it)))?;
        warnings.into_iter().for_each(|warning| console.warn(self.tell(warning)));
        Ok(state)
    }

    fn tell(&self, finding: Finding) -> String {
        let finding = if self.in_save { finding.inside(self.part.key()) } else { finding };
        format!("{}: {finding}", self.input)
    }

    /// The file again, with `text` in place of what it carried. A save keeps its version, and a
    /// delta stays one.
    pub fn write(&self, text: &str, output: &Output, console: &Console) -> Result<()> {
        if !self.in_save {
            return write_text(text, output, console);
        }
        let (input, reading) = (self.input, Reading::new(&self.input.contents));
        let base = seed_base(&reading).map_err(|error| input.refusal(error))?;
        let loaded = reading.load(base.as_ref().map(Base::save));
        let mut save = loaded.map_err(|error| input.refusal(error))?;
        match self.part {
            _ if text == self.text => {}
            Part::Items => save.header.set(keys::ITEMS, text)?,
            Part::State => save.header.set_raw(keys::STATE, text)?,
        }
        let version = reading.summary().expect("a save that loads has a header").format_version;
        let written = output.write(console, |out| match &base {
            Some(base) => Ok(out.write_all(&save.encode_delta(base.save(), base.name())?)?),
            None => save.write(version, out),
        });
        written.map(drop)
    }
}

/// The game takes a list as it stands, so only a terminal gets a line break after it.
pub fn write_text(text: &str, output: &Output, console: &Console) -> Result<()> {
    let on_terminal = is_standard_stream(&output.path) && std::io::stdout().is_terminal();
    let ending = if on_terminal && !text.ends_with('\n') { "\n" } else { "" };
    output.write(console, |out| Ok(write!(out, "{text}{ending}")?)).map(drop)
}

/// Where an edited file goes.
#[derive(clap::Args)]
pub struct Destination {
    /// Write the result to this file
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Replace the input with the result
    #[arg(long, conflicts_with = "output")]
    in_place: bool,

    #[command(flatten)]
    force: Force,
}

impl Destination {
    pub fn is_in_place(&self) -> bool {
        self.in_place
    }

    /// The output that was asked for, if any.
    pub fn named(&self, input: &Input, is_binary: bool) -> Result<Option<Output>> {
        let open = if is_binary { Output::binary } else { Output::new };
        match &self.output {
            Some(path) => open(path, self.force.existing()).map(Some),
            None if !self.in_place => Ok(None),
            None if is_standard_stream(&input.path) => bail!("stdin cannot be edited in place"),
            None => Ok(Some(
                open(&input.path, Existing::Replace)?.gzipped(input.contents.was_gzipped()),
            )),
        }
    }

    /// The output that was asked for, or else stdout if the result is text.
    pub fn or_stdout(&self, input: &Input, is_binary: bool) -> Result<Output> {
        match self.named(input, is_binary)? {
            Some(output) => Ok(output),
            None if is_binary => bail!("{input} is a save; pass -o OUT or --in-place"),
            None => Output::new(Path::new("-"), Existing::Keep),
        }
    }
}
