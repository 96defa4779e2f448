//! Item lists as JSON: `{"items": [{"id", "list", "type", "qty", "x", "y", "parent"}]}`.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::index::Posting;
use super::read::Reader;
use super::{Item, ItemList, Spelling, record};
use crate::{Code, Finding, Point, Result, json};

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
            parent: self.parent.as_deref().filter(|parent| !matches!(*parent, "" | "world")),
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
            text += if number == 0 { "\n  " } else { ",\n  " };
            text += &json::stringify(&item)?;
        }
        Ok(text + "\n]}\n")
    }
}
