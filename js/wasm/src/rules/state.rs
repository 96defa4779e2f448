//! Flags, tags, requirements and actions.

use sov_savefmt::json::stringify;
use sov_savefmt::state::{Change, Edit, LiveState, Rules, State, Value, ValueKind};
use sov_savefmt::{Code, Finding};
use wasm_bindgen::prelude::*;

use super::edits;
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
    /// The first value of a wrong type in the stored text, and whether JavaScript has heard of it.
    mistyped: Option<Finding>,
    is_reported: bool,
}

#[wasm_bindgen]
impl HeldState {
    /// Reads a stored state, or starts an empty one.
    #[wasm_bindgen(constructor)]
    pub fn new(stored: Option<String>) -> Result<Self> {
        let live = LiveState::new(State::default());
        let mut held = Self { live, stored: None, mistyped: None, is_reported: false };
        held.live = LiveState::new(held.read(stored)?);
        Ok(held)
    }

    fn read(&mut self, stored: Option<String>) -> Result<State> {
        let read = stored.as_deref().map(State::parse_with_warnings).transpose()?;
        let (state, warnings) = read.unwrap_or_default();
        self.mistyped = warnings.into_iter().find(|warning| warning.code == Code::Syntax);
        self.is_reported &= self.mistyped.is_some();
        self.stored = stored;
        Ok(state)
    }

    /// Takes the values of another stored state, as changes that the next update reports.
    pub fn replace(&mut self, stored: String) -> Result<()> {
        let state = self.read(Some(stored))?;
        self.live.replace(state);
        Ok(())
    }

    /// The edits since the last call.
    #[wasm_bindgen(js_name = takeEdits)]
    pub fn take_edits(&mut self) -> Result<String> {
        let spell = |Edit { kind, partition, name, value }| {
            Ok((
                stringify(&[kind.key(), &partition, &name])?,
                value.map(|it: Value| it.to_string()),
            ))
        };
        edits::write(self.live.take_edits().into_iter().map(spell).collect::<Result<_>>()?)
    }

    /// Becomes `stored` with `edits` laid over it, and gives the positions of those that it lacked.
    pub fn rebase(&mut self, stored: Option<String>, edits: &str) -> Result<Vec<usize>> {
        let edits = edits::read(edits, Edit::parse)?;
        let state = self.read(stored)?;
        Ok(self.live.rebase(state, &edits))
    }

    /// The JSON of a finding about a value of the wrong type, the first time that there is one.
    #[wasm_bindgen(js_name = takeMistyped)]
    pub fn take_mistyped(&mut self) -> Result<Option<String>> {
        let new = self.mistyped.as_ref().filter(|_| !self.is_reported);
        self.is_reported = self.mistyped.is_some();
        Ok(new.map(stringify).transpose()?)
    }

    /// The JSON of all that is wrong with the state.
    pub fn check(&self) -> Result<String> {
        Ok(stringify(&State::check(&self.to_text()?))?)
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
        let spell = |value| match value {
            None | Some(Value::Mistyped(_)) => "null".to_owned(),
            Some(value) => value.to_string(),
        };
        let mut changes = Vec::new();
        for Change { kind, partition, name, before, after } in self.live.update() {
            let kind = if kind == ValueKind::Flags { "flag" } else { "tag" };
            let (partition, name) = (stringify(&partition)?, stringify(&name)?);
            let (before, after) = (spell(before), spell(after));
            if before != after {
                let place = format!(r#""kind":"{kind}","partition":{partition},"name":{name}"#);
                changes.push(format!(r#"{{{place},"before":{before},"after":{after}}}"#));
            }
        }
        Ok(format!("[{}]", changes.join(",")))
    }

    /// Wipes the temporary partition and the undelivered changes.
    #[wasm_bindgen(js_name = loadLevel)]
    pub fn load_level(&mut self) {
        self.live.load_level();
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
