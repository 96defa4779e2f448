//! Item lists as JSON: `{"items": [{"id", "list", "type", "qty", "x", "y", "parent"}]}`.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::digits::JsDigits;
use super::index::Posting;
use super::read::Reader;
use super::{Change, Item, ItemList, Spelling, record};
use crate::{Code, Finding, Point, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an item")]
struct Fields {
    id: String,
    list: String,
    parent: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    qty: Option<f64>,
    x: Option<f64>,
    y: Option<f64>,
}

impl Fields {
    fn item(&self) -> Item<'_> {
        Item {
            parent: self.parent.as_deref().filter(|parent| record::names_a_parent(parent)),
            qty: self.qty.unwrap_or(1.0),
            position: Point::new(self.x.unwrap_or_default(), self.y.unwrap_or_default()),
            ..Item::new(&self.id, &self.list, &self.kind)
        }
    }
}

impl Reader<'_, '_> {
    pub(super) fn json(&mut self, body: Range<usize>) {
        self.list.spelling = Spelling::Json;
        let text = self.text;
        match serde_json::from_str::<Document>(&text[body.clone()]) {
            Ok(document) => document.items.into_iter().for_each(|item| self.json_item(item.get())),
            Err(error) => {
                self.report.add(Code::Syntax, || Finding::from_json_error(text, body, &error));
            }
        }
    }

    fn json_item(&mut self, json: &str) {
        let start = json.as_ptr().addr() - self.text.as_ptr().addr();
        let span = start..start + json.len();
        let fields = match serde_json::from_str::<Fields>(json) {
            Ok(fields) => fields,
            Err(error) => {
                let finding = || Finding::from_json_error(self.text, span, &error);
                return self.report.add(Code::Syntax, finding);
            }
        };
        match record::encode(&fields.item()) {
            Ok(record) => {
                let slot = self.list.push(&fields.list, record, start as u32);
                self.postings.push(Posting::new(fields.id.as_bytes(), slot));
            }
            Err(error) => self.report.add(Code::Syntax, || {
                Finding::new(Code::Syntax, error.to_string()).within(self.text, span)
            }),
        }
    }
}

impl ItemList<'_> {
    /// One item a line, which suits both people and version control.
    pub(super) fn to_json(&self) -> Result<String> {
        let mut text = String::from("{\"items\": [");
        for (number, item) in self.items().enumerate() {
            // Whatever the reader would refuse must not be written.
            record::check(&item)?;
            text += if number == 0 { "\n  " } else { ",\n  " };
            push_item(&mut text, Some(item));
        }
        Ok(text + "\n]}\n")
    }
}

impl Change<'_> {
    /// Appends what [`stringify`](crate::json::stringify) gives for the change, in a fraction of the time.
    pub fn push_json(&self, text: &mut String) {
        push_string(text, "{\"id\":", self.id);
        push_string(text, ",\"change\":", self.change.key());
        *text += ",\"before\":";
        push_item(text, self.before);
        *text += ",\"after\":";
        push_item(text, self.after);
        text.push('}');
    }
}

fn push_item(text: &mut String, item: Option<Item>) {
    let Some(item) = item else { return text.push_str("null") };
    push_string(text, "{\"id\":", item.id);
    push_string(text, ",\"list\":", item.list);
    push_string(text, ",\"type\":", item.kind);
    push_number(text, ",\"qty\":", item.qty);
    push_number(text, ",\"x\":", item.position.x);
    push_number(text, ",\"y\":", item.position.y);
    if let Some(parent) = item.parent {
        push_string(text, ",\"parent\":", parent);
    }
    text.push('}');
}

#[inline(always)]
fn push_string(text: &mut String, lead: &str, value: &str) {
    *text += lead;
    if value.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        return text.push_str(&serde_json::Value::from(value).to_string());
    }
    text.push('"');
    *text += value;
    text.push('"');
}

#[inline(always)]
fn push_number(text: &mut String, lead: &str, value: f64) {
    *text += lead;
    *text += JsDigits::default().format(value);
}
