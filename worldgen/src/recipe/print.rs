//! Writing a recipe out.

use serde_json::{Map, Value};
use sov_savefmt::text::js_number;

use super::Recipe;
use super::groups::ANY;
use super::merge::PRESET_KEY;
use super::table::Setting;

impl Recipe {
    /// The whole recipe as TOML, with each setting's meaning and range in a comment.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![
            "# A recipe for `sov generate --recipe`. What it leaves out comes from the preset."
                .into(),
            format!("# Where no range is given, a setting takes {ANY}."),
            format!("{PRESET_KEY} = \"{}\"", self.generator),
        ];
        for group in self.clone().groups() {
            lines.push(format!("\n#{}\n[{}]", group.about, group.key));
            lines.extend(group.settings.iter().flat_map(setting_lines));
        }
        lines.join("\n") + "\n"
    }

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

fn setting_lines(setting: &Setting) -> Vec<String> {
    let mut lines: Vec<String> = setting.about.iter().map(|line| format!("#{line}")).collect();
    let mut line = format!("{} = {}", setting.key, toml_value(&setting.slot.get()));
    if setting.allowed.to_string() != ANY.to_string() && !setting.slot.get().is_array() {
        line = format!("{line:<28} # {}", setting.allowed);
    }
    lines.push(line);
    lines
}

fn toml_value(value: &Value) -> String {
    match value {
        Value::Number(number) => js_number(number.as_f64().unwrap_or_default()),
        Value::String(text) => toml::Value::from(text.as_str()).to_string(),
        Value::Array(words) => {
            let line =
                |words: &[Value]| words.iter().map(toml_value).collect::<Vec<_>>().join(", ");
            format!("[\n    {},\n]", words.chunks(10).map(line).collect::<Vec<_>>().join(",\n    "))
        }
        other => other.to_string(),
    }
}
