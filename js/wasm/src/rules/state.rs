//! Flags, tags, requirements and actions.

use serde_json::json;
use sov_savefmt::json::stringify;
use sov_savefmt::state::{Change, LiveState, Rules, State, ValueKind, diff};
use wasm_bindgen::prelude::*;

use crate::failure::Result;

/// One rule, or a file of them.
#[wasm_bindgen]
pub struct ParsedRules(Rules);

#[wasm_bindgen]
impl ParsedRules {
    /// Reads JSON5.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self> {
        Ok(Self(Rules::parse(text)?))
    }
}

/// A running game's state. Its subscribers are kept in JavaScript, so that they may call back in.
#[wasm_bindgen]
pub struct HeldState {
    live: LiveState,
    stored: Option<String>,
    /// The state at the last update, if it has been replaced since.
    replaced: Option<State>,
}

#[wasm_bindgen]
impl HeldState {
    /// Reads a stored state, or starts an empty one.
    #[wasm_bindgen(constructor)]
    pub fn new(stored: Option<String>) -> Result<Self> {
        let state = stored.as_deref().map(State::parse).transpose()?.unwrap_or_default();
        Ok(Self { live: LiveState::new(state), stored, replaced: None })
    }

    /// Takes the values of another stored state, as changes that the next update reports.
    pub fn replace(&mut self, stored: String) -> Result<()> {
        let mut old = std::mem::replace(&mut self.live, LiveState::new(State::parse(&stored)?));
        for change in old.update() {
            old.state_mut().apply_change(&Change { after: change.before.clone(), ..change });
        }
        self.replaced.get_or_insert_with(|| old.state().clone());
        self.stored = Some(stored);
        Ok(())
    }

    /// A flag's value.
    pub fn flag(&self, partition: &str, name: &str) -> f64 {
        self.live.state().flag(partition, name)
    }

    /// A tag's text.
    pub fn tag(&self, partition: &str, name: &str) -> Option<String> {
        self.live.state().tag(partition, name).map(str::to_owned)
    }

    /// Sets a flag.
    #[wasm_bindgen(js_name = setFlag)]
    pub fn set_flag(&mut self, partition: &str, name: &str, value: f64) -> Result<()> {
        Ok(self.live.state_mut().set_flag(partition, name, value)?)
    }

    /// Adds to a flag.
    #[wasm_bindgen(js_name = addToFlag)]
    pub fn add_to_flag(&mut self, partition: &str, name: &str, amount: f64) -> Result<()> {
        Ok(self.live.state_mut().add_to_flag(partition, name, amount)?)
    }

    /// Sets a tag, or makes it null.
    #[wasm_bindgen(js_name = setTag)]
    pub fn set_tag(&mut self, partition: &str, name: &str, text: Option<String>) {
        self.live.state_mut().set_tag(partition, name, text.as_deref());
    }

    /// Forgets a flag, so that `sdef` sets it again.
    #[wasm_bindgen(js_name = unsetFlag)]
    pub fn unset_flag(&mut self, partition: &str, name: &str) {
        self.live.state_mut().unset(ValueKind::Flags, partition, name);
    }

    /// Whether the requirement of this name, or the only one, holds.
    pub fn holds(&self, rules: &ParsedRules, name: Option<String>) -> Result<bool> {
        Ok(rules.0.requirement(name.as_deref())?.holds(self.live.state()))
    }

    /// Applies the action of this name, or the only one, and says whether it kills the entity.
    pub fn apply(&mut self, rules: &ParsedRules, name: Option<String>) -> Result<bool> {
        Ok(rules.0.action(name.as_deref())?.apply(self.live.state_mut()))
    }

    /// The JSON of the changes since the last update.
    pub fn update(&mut self) -> Result<String> {
        let edits = self.live.update();
        let changes = self.replaced.take().map_or(edits, |old| diff(&old, self.live.state()));
        let changes = changes.into_iter().map(|change| {
            let kind = if change.kind == ValueKind::Flags { "flag" } else { "tag" };
            json!({
                "kind": kind,
                "partition": change.partition,
                "name": change.name,
                "before": change.before,
                "after": change.after,
            })
        });
        Ok(stringify(&changes.collect::<Vec<_>>())?)
    }

    /// Wipes the temporary partition and the undelivered changes.
    #[wasm_bindgen(js_name = loadLevel)]
    pub fn load_level(&mut self) {
        self.live.load_level();
        self.replaced = None;
    }

    /// The text to store, which keeps the unknown keys of the one that was read.
    #[wasm_bindgen(js_name = toText)]
    pub fn to_text(&self) -> Result<String> {
        let state = self.live.state();
        Ok(self
            .stored
            .as_deref()
            .map_or_else(|| Ok(state.to_json()), |it| state.to_json_over(it))?)
    }
}
