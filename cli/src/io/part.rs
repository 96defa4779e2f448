//! The text of an item list or a state, whether it is a file of its own or a part of a save.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use sov_inspect::classify::FileKind;
use sov_inspect::lists::blank_list;
use sov_savefmt::items::ItemList;
use sov_savefmt::state::State;
use sov_savefmt::{Base, Finding, Header, Part, Reading, TextKind};
use sov_worldgen::seed_base;

use super::input::Input;
use crate::print::console::Console;
use crate::print::findings;

/// What a file of this kind is called in a message.
pub fn noun(kind: TextKind) -> &'static str {
    match kind {
        TextKind::Items => "an item list",
        TextKind::Land => "a land",
        TextKind::State => "a state",
        TextKind::Rules => "rules",
    }
}

/// A list's or a state's text, and where it came from. A save that has none has an empty one.
pub struct PartText<'a> {
    input: &'a Input,
    /// Which part of a save it is, if the input is one.
    in_save: Option<Part>,
    pub text: Cow<'a, str>,
}

impl<'a> PartText<'a> {
    pub fn open(input: &'a Input, part: Part) -> Result<Self> {
        let wanted = if part == Part::Items { TextKind::Items } else { TextKind::State };
        match input.kind() {
            Some(FileKind::Save) => {
                let reading = Reading::new(&input.contents);
                let header = reading
                    .form(seed_base)
                    .and_then(|form| reading.header(form.base().map(Base::save)));
                return Self::in_header(
                    input,
                    &header.map_err(|error| input.refusal(error))?,
                    part,
                );
            }
            Some(FileKind::Text(kind)) if kind != wanted => {
                bail!("{input}: expected {} or a save, found {}", noun(wanted), noun(kind))
            }
            _ => {}
        }
        let text = match part {
            Part::Items => input.text()?,
            Part::State => State::unquoted(&input.text()?).into_owned().into(),
        };
        Ok(Self { input, in_save: None, text })
    }

    pub fn in_header(input: &'a Input, header: &Header, part: Part) -> Result<Self> {
        let text = header.part_text(part).with_context(|| input.to_string())?;
        Ok(Self { input, in_save: Some(part), text: text.into_owned().into() })
    }

    pub fn input(&self) -> &Input {
        self.input
    }

    /// The text as a list. Warns of what is odd about it.
    pub fn list(&self, console: &Console) -> Result<ItemList<'_>> {
        let read = ItemList::parse(&self.text).map(|list| {
            let warnings = blank_list(&self.text).into_iter().chain(list.warnings()).collect();
            (list, warnings)
        });
        self.report(read, console)
    }

    /// The text as a state. Warns of what is odd about it.
    pub fn state(&self, console: &Console) -> Result<State> {
        self.report(State::parse_with_warnings(&self.text), console)
    }

    fn report<T>(&self, read: Result<(T, Vec<Finding>), Finding>, console: &Console) -> Result<T> {
        let placed = |finding| self.in_save.into_iter().fold(finding, Finding::inside);
        let (read, warnings) = read.map_err(placed).with_context(|| self.input.to_string())?;
        findings::warn(console, self.input, &Vec::from_iter(warnings.into_iter().map(placed)));
        Ok(read)
    }
}
