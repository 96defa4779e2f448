//! The moved list and the state that a save's header can carry.

use crate::items::{ItemList, Lands};
use crate::model::mistyped;
use crate::state::State;
use crate::{Finding, Header, keys};

impl Header {
    /// The text of the moved list, which the header holds as a JSON string.
    pub fn items_text(&self) -> Result<Option<String>, Finding> {
        let not_text = || mistyped(self.document(), keys::ITEMS, "the text of an item list");
        let text = |_| self.document().string(keys::ITEMS).ok_or_else(not_text);
        self.present(keys::ITEMS).map(text).transpose()
    }

    /// The JSON of the state.
    pub fn state_text(&self) -> Option<&str> {
        self.present(keys::STATE)
    }

    /// Everything that is wrong with the moved list and the state, where the save has them.
    pub fn check_embedded(&self, lands: Option<&Lands>) -> Vec<Finding> {
        let items = match self.items_text() {
            Ok(text) => text.map(|text| ItemList::check(&text, lands)).unwrap_or_default(),
            Err(finding) => vec![finding],
        };
        let state = self.state_text().map(State::check).unwrap_or_default();
        let items = items.into_iter().map(|finding| finding.inside(keys::ITEMS));
        items.chain(state.into_iter().map(|finding| finding.inside(keys::STATE))).collect()
    }

    fn present(&self, key: &str) -> Option<&str> {
        self.raw(key).filter(|json| *json != "null")
    }
}

impl Finding {
    /// The finding for a save whose header has the faulty text under `key`. Its line and column
    /// count within that text, so they move from the place to the message.
    pub fn inside(self, key: &str) -> Self {
        let at = self.place.text.map(|at| format!(", line {}, column {}", at.line, at.column));
        let message = format!("in the save's `{key}`{}: {}", at.unwrap_or_default(), self.message);
        let mut finding = Self { message, ..self };
        (finding.place.bytes, finding.place.text) = (None, None);
        finding
    }
}
