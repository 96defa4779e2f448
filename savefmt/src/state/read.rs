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
    /// A negative flag fails [`check`](Self::check), but has one clear meaning, so it is read.
    pub fn parse_with_warnings(text: &str) -> Result<(Self, Vec<Finding>), Finding> {
        let (state, findings) = read(text)?;
        match findings.iter().find(|finding| finding.code == Code::Syntax) {
            Some(error) => Err(error.clone()),
            None => Ok((state, findings.into_iter().map(Finding::into_warning).collect())),
        }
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
    for member in reader.members(&root, "a state") {
        let Some(kind) = ValueKind::from_key(&member.key) else {
            reader.unknown(member);
            continue;
        };
        for partition in reader.members(&member.node, "an object of partitions") {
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
    fn members<'n>(&mut self, node: &'n Node<'a>, expected: &str) -> Vec<&'n Member<'a>> {
        if !node.is_object() && !node.is_null() {
            self.unexpected(node, Code::Syntax, expected);
        }
        node.distinct_members(self.text, &mut self.report)
    }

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
        let members = self.members(&partition.node, "an object of names and values");
        let entry = |member: &Member| Some((member.key.to_string(), self.value(kind, member)?));
        members.into_iter().filter_map(entry).collect()
    }

    fn value(&mut self, kind: ValueKind, Member { key, node, .. }: &Member) -> Option<Value> {
        let value = stored_value(kind, node);
        let (code, expected) = match (kind, &value) {
            (_, Some(Value::Flag(flag))) if *flag < 0.0 => (Code::BadValue, "0 or more"),
            (ValueKind::Flags, None) => (Code::Syntax, "a number"),
            (ValueKind::Tags, None) => (Code::Syntax, "a string or null"),
            _ => return value,
        };
        self.unexpected(node, code, &format!("{expected} for {} in {kind}", excerpt(key)));
        value
    }

    fn unexpected(&mut self, node: &Node, code: Code, expected: &str) {
        self.report.add(code, || node.unexpected(self.text, code, expected));
    }
}

/// What `node` stands for, if it is of the type that `kind` holds.
pub(super) fn stored_value(kind: ValueKind, node: &Node) -> Option<Value> {
    match (kind, &node.value) {
        (ValueKind::Flags, literal::Value::Number(flag)) if flag.is_finite() => {
            Some(Value::Flag(*flag))
        }
        (ValueKind::Tags, literal::Value::Text(text)) => Some(Value::Tag(text.to_string())),
        (ValueKind::Tags, literal::Value::Null) => Some(Value::Null),
        _ => None,
    }
}
