//! Writing a state to be stored, which leaves out the temporary partition.

use std::collections::HashSet;

use super::read::stored_value;
use super::{Half, State, TEMPORARY, Value};
use crate::Finding;
use crate::literal::{self, Member, Node};

impl State {
    /// The state as the framework stores it, without the temporary partition.
    pub fn to_json(&self) -> String {
        let writer = Writer { state: self, original: "" };
        let halves = Half::ALL.map(|half| (half.key(), writer.half(half, None)));
        writer.object(None, |_| None, halves)
    }

    /// Like [`to_json`](Self::to_json), but as an edit of `original`: its layout, its unknown
    /// keys and the spelling of every unchanged value stay as they are.
    pub fn to_json_over(&self, original: &str) -> Result<String, Finding> {
        let root = literal::parse_json(original)?;
        let writer = Writer { state: self, original };
        let rewrite = |member: &Member| match Half::from_key(&member.key) {
            Some(half) => Some(writer.half(half, Some(&member.node))),
            None => Some(original[member.node.span.clone()].to_owned()),
        };
        let halves = Half::ALL.into_iter().filter(|half| root.get(half.key()).is_none());
        let added = halves.map(|half| (half.key(), writer.half(half, None)));
        let object = writer.object(Some(&root), rewrite, added.filter(|(_, json)| json != "{}"));
        Ok([&original[..root.span.start], &object, &original[root.span.end..]].concat())
    }
}

struct Writer<'a> {
    state: &'a State,
    original: &'a str,
}

impl Writer<'_> {
    fn half(&self, half: Half, node: Option<&Node>) -> String {
        let partitions = self.state.half(half);
        let is_stored = |name: &str| name != TEMPORARY && partitions.contains_key(name);
        let rewrite = |Member { key, node, .. }: &Member| {
            is_stored(key).then(|| self.partition(half, key, Some(node)))
        };
        let written = keys(node);
        let added = partitions.keys().filter(|name| is_stored(name) && !written.contains(&***name));
        self.object(node, rewrite, added.map(|name| (&**name, self.partition(half, name, None))))
    }

    fn partition(&self, half: Half, partition: &str, node: Option<&Node>) -> String {
        let values = &self.state.half(half)[partition];
        let rewrite = |Member { key, node, .. }: &Member| {
            let value = values.get(&**key)?;
            Some(match stored_value(half, node).as_ref() == Some(value) {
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
