//! The text of a recipe file, in TOML or JSON.

use serde_json::{Map, Value};
use sov_savefmt::{Code, Finding, TextPosition, json};
use toml::de::DeTable;

pub(super) struct Source<'a> {
    text: &'a str,
    is_json: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self { text, is_json: text.trim_start().starts_with('{') }
    }

    pub(super) fn parse(&self) -> Result<Map<String, Value>, Finding> {
        if self.is_json {
            return serde_json::from_str(self.text).map_err(|error| {
                Finding::new(Code::Syntax, format!("not valid JSON: {}", json::complaint(&error)))
                    .at_text(TextPosition::of(
                        self.text,
                        json::error_offset(self.text.as_bytes(), &error),
                    ))
            });
        }
        let table = self.text.parse::<toml::Table>().map_err(|error| {
            Finding::new(Code::Syntax, format!("not valid TOML: {}", error.message()))
                .at_text(TextPosition::of(self.text, error.span().map_or(0, |span| span.start)))
        })?;
        Ok(object(table))
    }

    /// Places a finding at the key with this dotted path.
    pub(super) fn place(&self, path: &str, finding: Finding) -> Finding {
        let (group, key) = path.split_once('.').unwrap_or((path, ""));
        let offset = if self.is_json { self.in_json(group, key) } else { self.in_toml(group, key) };
        match offset {
            Some(offset) => finding.at_text(TextPosition::of(self.text, offset)),
            None => finding,
        }
    }

    fn in_json(&self, group: &str, key: &str) -> Option<usize> {
        let find = |from: usize, name| Some(from + self.text[from..].find(&format!("\"{name}\""))?);
        let group = find(0, group)?;
        find(group, key).filter(|_| !key.is_empty()).or(Some(group))
    }

    fn in_toml(&self, group: &str, key: &str) -> Option<usize> {
        let groups = DeTable::parse(self.text).ok()?.into_inner();
        let (group, settings) = groups.iter().find(|(name, _)| name.get_ref() == group)?;
        let mut keys = settings.get_ref().as_table().into_iter().flat_map(|table| table.keys());
        Some(keys.find(|name| name.get_ref() == key).unwrap_or(group).span().start)
    }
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
