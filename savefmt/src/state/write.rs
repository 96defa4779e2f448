//! Writing a state to be stored, which leaves out the temporary partition.

use std::collections::HashSet;

use super::read::stored_value;
use super::{State, TEMPORARY, Value, ValueKind};
use crate::Finding;
use crate::text::literal::{self, Member, Node};

impl State {
    /// The state as the framework stores it, without the temporary partition.
    pub fn to_json(&self) -> String {
        let writer = Writer { state: self, original: "" };
        let members = ValueKind::ALL.map(|kind| (kind.key(), writer.partitions(kind, None)));
        writer.object(None, |_| None, members)
    }

    /// Like [`to_json`](Self::to_json), but as an edit of `original`: its layout, its unknown
    /// keys and the spelling of every unchanged value stay as they are.
    pub fn to_json_over(&self, original: &str) -> Result<String, Finding> {
        let root = literal::parse_json(original)?;
        let writer = Writer { state: self, original };
        let rewrite = |member: &Member| match ValueKind::from_key(&member.key) {
            Some(kind) => Some(writer.partitions(kind, Some(&member.node))),
            None => Some(original[member.node.span.clone()].to_owned()),
        };
        let missing = ValueKind::ALL.into_iter().filter(|kind| root.get(kind.key()).is_none());
        let added = missing.map(|kind| (kind.key(), writer.partitions(kind, None)));
        let object = writer.object(Some(&root), rewrite, added.filter(|(_, json)| json != "{}"));
        Ok([&original[..root.span.start], &object, &original[root.span.end..]].concat())
    }
}

struct Writer<'a> {
    state: &'a State,
    original: &'a str,
}

impl Writer<'_> {
    fn partitions(&self, kind: ValueKind, node: Option<&Node>) -> String {
        let partitions = self.state.partitions(kind);
        if let Some(mistyped) = node.filter(|node| !node.is_object() && partitions.is_empty()) {
            return self.original[mistyped.span.clone()].to_owned();
        }
        let is_stored = |name: &str| name != TEMPORARY && partitions.contains_key(name);
        let rewrite = |Member { key, node, .. }: &Member| {
            is_stored(key).then(|| self.partition(kind, key, Some(node)))
        };
        let written = keys(node);
        let added = partitions.keys().filter(|name| is_stored(name) && !written.contains(&***name));
        self.object(node, rewrite, added.map(|name| (&**name, self.partition(kind, name, None))))
    }

    fn partition(&self, kind: ValueKind, partition: &str, node: Option<&Node>) -> String {
        let values = &self.state.partitions(kind)[partition];
        if let Some(mistyped) = node.filter(|node| !node.is_object() && values.is_empty()) {
            return self.original[mistyped.span.clone()].to_owned();
        }
        let rewrite = |Member { key, node, .. }: &Member| {
            let value = values.get(&**key)?;
            Some(match stored_value(kind, node, self.original) == *value {
                true => self.original[node.span.clone()].to_owned(),
                false => value.to_string(),
            })
        };
        let written = keys(node);
        let added = values.iter().filter(|(name, _)| !written.contains(name.as_str()));
        self.object(node, rewrite, added.map(|(name, value)| (&**name, value.to_string())))
    }

    /// The object `node`, with each member rewritten or left out, and then the `added` ones.
    fn object<'k>(
        &self,
        node: Option<&Node>,
        rewrite: impl Fn(&Member) -> Option<String>,
        added: impl IntoIterator<Item = (&'k str, String)>,
    ) -> String {
        let mut members = Vec::new();
        let (mut indent, mut colon) = ("", ":");
        for member in node.map_or(&[][..], Node::members) {
            indent = self.space_before(member.key_span.start);
            colon = &self.original[member.key_span.end..member.node.span.start];
            let key = &self.original[member.key_span.clone()];
            members.extend(rewrite(member).map(|value| [indent, key, colon, &value].concat()));
        }
        for (key, value) in added {
            members.push(format!("{indent}{}{colon}{value}", Value::Tag(key.to_owned())));
        }
        let closing = node.map_or("", |node| self.space_before(node.span.end - 1));
        format!("{{{}{closing}}}", members.join(","))
    }

    fn space_before(&self, offset: usize) -> &str {
        let before = &self.original[..offset];
        &before[before.trim_end().len()..]
    }
}

fn keys<'n>(node: Option<&'n Node>) -> HashSet<&'n str> {
    node.into_iter().flat_map(Node::members).map(|member| &*member.key).collect()
}
