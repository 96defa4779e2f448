//! Reading and writing TOML.

use serde_json::{Map, Value};
use sov_savefmt::text::js_number;
use sov_savefmt::{Code, Finding, TextPosition};
use toml::de::DeTable;

use super::groups::ANY;
use super::table::Setting;
use super::{PRESET_KEY, Recipe};

pub(super) fn parse(text: &str) -> Result<Map<String, Value>, Finding> {
    text.parse().map(object).map_err(|error: toml::de::Error| {
        Finding::new(Code::Syntax, format!("not valid TOML: {}", error.message()))
            .at_text(TextPosition::of(text, error.span().map_or(0, |span| span.start)))
    })
}

/// Where a key is written, or else its group.
pub(super) fn offset_of(text: &str, group: &str, key: &str) -> Option<usize> {
    let groups = DeTable::parse(text).ok()?.into_inner();
    let (group, settings) = groups.iter().find(|(name, _)| name.get_ref() == group)?;
    let mut keys = settings.get_ref().as_table().into_iter().flat_map(|table| table.keys());
    Some(keys.find(|name| name.get_ref() == key).unwrap_or(group).span().start)
}

/// The tables of the top-level list with this name, in any letter case.
#[cfg(feature = "earthlike")]
pub(super) fn entries_of(text: &str, list: &str) -> Option<Vec<super::entry::Entry>> {
    let file = DeTable::parse(text).ok()?.into_inner();
    let (_, tables) = file.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(list))?;
    let entries = tables.get_ref().as_array()?.iter().map(|table| {
        let keys = table.get_ref().as_table().into_iter().flat_map(|table| table.keys());
        let keys = keys.map(|key| (key.get_ref().to_string(), key.span().start)).collect();
        super::entry::Entry { start: table.span().start, keys }
    });
    Some(entries.collect())
}

fn object(table: toml::Table) -> Map<String, Value> {
    table.into_iter().map(|(key, value)| (key, to_json(value))).collect()
}

/// What JSON cannot hold becomes text, which no setting admits and an error can show.
fn to_json(value: toml::Value) -> Value {
    match value {
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Boolean(switch) => switch.into(),
        toml::Value::String(text) => text.into(),
        toml::Value::Array(values) => values.into_iter().map(to_json).collect(),
        toml::Value::Table(table) => object(table).into(),
        other => other.to_string().into(),
    }
}

impl Recipe {
    /// The whole recipe as TOML, with each setting's meaning and range in a comment.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![
            "# A recipe for a world. What it leaves out comes from the preset.".into(),
            format!("# Where no range is given, a setting takes {ANY}."),
            format!("{PRESET_KEY} = \"{}\"", self.generator),
        ];
        for group in self.clone().groups() {
            lines.push(format!("\n#{}\n[{}]", group.about, group.key));
            lines.extend(group.settings.iter().flat_map(setting_lines));
        }
        lines.join("\n") + "\n"
    }
}

fn setting_lines(setting: &Setting) -> Vec<String> {
    let mut lines: Vec<String> = setting.about.iter().map(|line| format!("#{line}")).collect();
    let mut line = format!("{} = {}", setting.key, toml_value(&setting.slot.get()));
    if setting.allowed != ANY && !setting.slot.get().is_array() {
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
