//! The moved list and the state that a save's header can carry.

use std::borrow::Cow;

use super::header::mistyped;
use crate::items::{ItemList, ItemWorld, Lands};
use crate::state::State;
use crate::{Finding, Header, Result, Save, keyed_enum};

keyed_enum! {
    /// A part of a save that can also be a file of its own. The header holds it under its key.
    pub enum Part {
        /// The moved list.
        Items = "items",
        /// The flags and tags.
        State = "state",
    }
}

impl Header {
    /// A part as its own file would hold it. A save that lacks it has an empty one.
    pub fn part_text(&self, part: Part) -> Result<Cow<'_, str>, Finding> {
        let not_text = || mistyped(self.document(), part.key(), "the text of an item list");
        Ok(match (part, self.raw(part.key()).filter(|json| *json != "null")) {
            (Part::Items, None) => "moved:".into(),
            (Part::State, None) => "{}".into(),
            (Part::Items, Some(_)) => {
                self.document().string(part.key()).ok_or_else(not_text)?.into()
            }
            (Part::State, Some(json)) => json.into(),
        })
    }

    /// Replaces a part with the text of its own file. The same text again changes no byte.
    pub fn set_part_text(&mut self, part: Part, text: &str) -> Result<()> {
        match part {
            _ if self.part_text(part).is_ok_and(|old| old == text) => Ok(()),
            Part::Items => self.set(part.key(), text),
            Part::State => self.set_raw(part.key(), text),
        }
    }

    /// The moved list.
    pub fn items(&self) -> Result<ItemList<'static>, Finding> {
        let text = self.part_text(Part::Items)?;
        Ok(ItemList::parse(&text).map_err(|it| it.inside(Part::Items))?.into_owned())
    }

    /// The flags and tags.
    pub fn state(&self) -> Result<State, Finding> {
        State::parse(&self.part_text(Part::State)?).map_err(|it| it.inside(Part::State))
    }

    /// Everything that is wrong with the moved list and the state.
    pub fn check_embedded(&self, lands: Option<&Lands>) -> Vec<Finding> {
        let check = |part| {
            let findings = match (part, self.part_text(part)) {
                (Part::Items, Ok(text)) => ItemList::check(&text, lands),
                (Part::State, Ok(text)) => State::check(&text),
                (_, Err(finding)) => vec![finding],
            };
            findings.into_iter().map(move |finding| finding.inside(part))
        };
        Part::ALL.into_iter().flat_map(check).collect()
    }
}

impl Save<'_> {
    /// Changes the flags and tags, and keeps the spelling of the others. If `edit` fails, the save
    /// stays as it was.
    pub fn edit_state<T>(&mut self, edit: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let mut state = self.header.state()?;
        let outcome = edit(&mut state)?;
        let text = state.to_json_over(&self.header.part_text(Part::State)?)?;
        self.header.set_part_text(Part::State, &text).map(|()| outcome)
    }

    /// Changes the moved list, as laid over `lands` if they are at hand. If `edit` fails, the save
    /// stays as it was.
    pub fn edit_items<T>(
        &mut self,
        lands: Option<&Lands>,
        edit: impl FnOnce(&mut ItemWorld) -> Result<T>,
    ) -> Result<T> {
        let mut world = ItemWorld::new(lands, self.header.items()?);
        let outcome = edit(&mut world)?;
        self.header.set_part_text(Part::Items, &world.moved().to_text()?).map(|()| outcome)
    }
}

impl Finding {
    /// The finding for a save whose `part` has the faulty text. Its line and column
    /// count within that text, so they move from the place to the message.
    pub fn inside(self, part: Part) -> Self {
        let at = self.place.text.map(|at| format!(", line {}, column {}", at.line, at.column));
        let message = format!("in the save's `{part}`{}: {}", at.unwrap_or_default(), self.message);
        let mut finding = Self { message, ..self };
        (finding.place.bytes, finding.place.text) = (None, None);
        finding
    }
}
