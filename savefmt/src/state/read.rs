//! Reading and checking a stored state.

use std::borrow::Cow;

use indexmap::IndexMap;

use super::{State, TEMPORARY, Value, ValueKind};
use crate::finding::report::{Report, excerpt};
use crate::text::literal::{self, Member, Node};
use crate::{Code, Finding};

impl State {
    /// A file's text without the quotes that a browser's tools put around a copied value.
    pub fn unquoted(text: &str) -> Cow<'_, str> {
        if !text.trim_start().starts_with(literal::QUOTES) {
            return text.into();
        }
        let (source, body) = literal::unwrapped(text);
        source[body].to_owned().into()
    }

    /// Reads a stored state.
    pub fn parse(text: &str) -> Result<Self, Finding> {
        Self::parse_with_warnings(text).map(|(state, _)| state)
    }

    /// Reads a stored state, and says what is odd about it.
    ///
    /// A negative flag, or a value or partition of the wrong type, fails [`check`](Self::check).
    /// Here it is a warning, so that one slip does not cost a player the rest.
    pub fn parse_with_warnings(text: &str) -> Result<(Self, Vec<Finding>), Finding> {
        let (state, findings) = read(text)?;
        Ok((state, findings.into_iter().map(Finding::into_warning).collect()))
    }

    /// Everything that is wrong with a stored state.
    pub fn check(text: &str) -> Vec<Finding> {
        read(text).map_or_else(|finding| vec![finding], |(_, findings)| findings)
    }
}

fn read(text: &str) -> Result<(State, Vec<Finding>), Finding> {
    let root = literal::parse_json(text)?;
    let has_flags_or_tags = ValueKind::ALL.iter().any(|kind| root.get(kind.key()).is_some());
    if !root.is_object() || !(has_flags_or_tags || root.members().is_empty()) {
        return Err(root.unexpected(text, Code::Syntax, r#"a state, {"flags": …, "tags": …}"#));
    }
    let mut reader = Reader { text, report: Report::default() };
    let mut state = State::default();
    for member in root.distinct_members(text, &mut reader.report) {
        let Some(kind) = ValueKind::from_key(&member.key) else {
            reader.unknown(member);
            continue;
        };
        if !member.node.is_object() && !member.node.is_null() {
            const EXPECTED: &str = "an object of partitions";
            // With nothing else to load, this is some other file.
            if !ValueKind::ALL.iter().any(|it| root.get(it.key()).is_some_and(Node::is_object)) {
                return Err(member.node.unexpected(text, Code::Syntax, EXPECTED));
            }
            reader.unexpected(&member.node, Code::Syntax, EXPECTED);
        }
        for partition in member.node.distinct_members(text, &mut reader.report) {
            let values = reader.partition(kind, partition);
            state.partitions_mut(kind).insert(partition.key.to_string(), values);
        }
    }
    Ok((state, reader.report.finish()))
}

struct Reader<'a> {
    text: &'a str,
    report: Report,
}

impl<'a> Reader<'a> {
    /// A game may keep keys of its own beside the two, so only a likely slip is reported.
    fn unknown(&mut self, Member { key, key_span, node }: &Member) {
        let Some(meant) = ValueKind::meant_by(key).filter(|_| node.is_object()) else { return };
        self.report.add(Code::UnknownKey, || {
            let message = format!("{} is ignored; did you mean `{meant}`?", excerpt(key));
            Finding::warning(Code::UnknownKey, message).within(self.text, key_span.clone())
        });
    }

    fn partition(&mut self, kind: ValueKind, partition: &Member<'a>) -> IndexMap<String, Value> {
        if partition.key == TEMPORARY {
            let message = format!(
                "the {kind} hold the temporary partition `t`, which should never be stored; \
                 the game wipes it when a level loads"
            );
            self.report.add(Code::TemporaryStored, || {
                Finding::warning(Code::TemporaryStored, message)
                    .within(self.text, partition.key_span.clone())
            });
        }
        let node = &partition.node;
        if !node.is_object() && !node.is_null() {
            self.unexpected(node, Code::Syntax, "an object of names and values");
        }
        let members = node.distinct_members(self.text, &mut self.report);
        members.into_iter().map(|it| (it.key.to_string(), self.value(kind, it))).collect()
    }

    fn value(&mut self, kind: ValueKind, Member { key, node, .. }: &Member) -> Value {
        let value = stored_value(kind, node, self.text);
        let (code, expected) = match (kind, &value) {
            (_, Value::Flag(flag)) if *flag < 0.0 => (Code::BadValue, "0 or more"),
            (ValueKind::Flags, Value::Mistyped(_)) => (Code::Syntax, "a number"),
            (ValueKind::Tags, Value::Mistyped(_)) => (Code::Syntax, "a string or null"),
            _ => return value,
        };
        self.unexpected(node, code, &format!("{expected} for {} in {kind}", excerpt(key)));
        value
    }

    fn unexpected(&mut self, node: &Node, code: Code, expected: &str) {
        self.report.add(code, || node.unexpected(self.text, code, expected));
    }
}

/// What a node of `text` stands for among the values of one kind.
pub(super) fn stored_value(kind: ValueKind, node: &Node, text: &str) -> Value {
    match (kind, &node.value) {
        (ValueKind::Flags, literal::Value::Number(flag)) if flag.is_finite() => Value::Flag(*flag),
        (ValueKind::Tags, literal::Value::Text(text)) => Value::Tag(text.to_string()),
        (ValueKind::Tags, literal::Value::Null) => Value::Null,
        _ => Value::Mistyped(text[node.span.clone()].to_owned()),
    }
}
