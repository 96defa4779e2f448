//! Writing a recipe as JSON.

use serde_json::{Map, Value};

use super::{PRESET_KEY, Recipe};

impl Recipe {
    /// The whole recipe as JSON.
    pub fn to_json(&self) -> Value {
        let mut groups = Map::from_iter([(PRESET_KEY.to_owned(), self.generator.key().into())]);
        groups.extend(self.json_groups(|_, _, _| true));
        groups.into()
    }

    /// The settings that differ from the generator's defaults, as an object of groups.
    pub fn changes(&self) -> Value {
        let defaults = Self::of(self.generator).to_json();
        self.json_groups(|group, key, value| defaults[group][key] != *value).into()
    }

    fn json_groups(&self, keep: impl Fn(&str, &str, &Value) -> bool) -> Map<String, Value> {
        let mut groups = Map::new();
        for group in self.clone().groups() {
            let values = group.settings.into_iter().map(|it| (it.key, it.slot.get()));
            let kept: Map<_, _> =
                values.filter(|(key, value)| keep(&group.key, key, value)).collect();
            if !kept.is_empty() {
                groups.insert(group.key, kept.into());
            }
        }
        groups
    }
}
