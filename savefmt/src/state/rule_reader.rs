//! From the literals of a rule file to requirements and actions, reporting every fault.

use std::collections::HashSet;
use std::ops::Range;

use super::requirement::parse_test;
use super::{Action, Check, Condition, Logic, Operation, Requirement, Step};
use crate::finding::report::{Report, excerpt};
use crate::limits::MAX_RULE_NAME_BYTES;
use crate::text::js_number;
use crate::text::literal::{self, Member, Node, Value};
use crate::{Code, Finding};

/// A requirement or an action.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// Something that must hold.
    Requirement(Requirement),
    /// Something to do.
    Action(Action),
}

const REQUIREMENT_KEYS: [&str; 3] = ["l", "n", "i"];
const ACTION_KEYS: [&str; 5] = ["si", "sd", "sdef", "sv", "k"];

/// The rules of a file by name, and its findings. With an error among them, rules are incomplete.
pub(super) fn read(text: &str) -> (Vec<(String, Rule)>, Vec<Finding>) {
    let root = match literal::parse_script(text) {
        Ok(root) => root,
        Err(finding) => return (Vec::new(), vec![finding]),
    };
    let mut reader = Reader { text, report: Report::default(), rules: Vec::new() };
    reader.rule_or_group(String::new(), &root);
    (reader.rules, reader.report.finish())
}

fn is_rule_key(key: &str) -> bool {
    REQUIREMENT_KEYS.contains(&key) || ACTION_KEYS.contains(&key)
}

/// No key of a rule takes an object, so objects inside mean named rules, even ones named `i`.
fn is_group(node: &Node) -> bool {
    let members = node.members();
    members.iter().any(|member| member.node.is_object())
        && members.iter().all(|member| member.node.is_object() || !is_rule_key(&member.key))
}

struct Reader<'a> {
    text: &'a str,
    report: Report,
    rules: Vec<(String, Rule)>,
}

impl<'a> Reader<'a> {
    fn rule_or_group(&mut self, name: String, node: &Node<'a>) {
        let first_rule_key = node.members().iter().find(|member| is_rule_key(&member.key));
        if name.len() > MAX_RULE_NAME_BYTES {
            let message = format!("a rule's name is longer than {MAX_RULE_NAME_BYTES} bytes");
            self.fault(Code::OverLimit, &node.span, message);
        } else if !node.is_object() {
            self.unexpected::<()>(node, "a rule between { and }");
        } else if is_group(node) {
            self.group(&name, node);
        } else if first_rule_key.is_some_and(|member| REQUIREMENT_KEYS.contains(&&*member.key)) {
            let rule = Rule::Requirement(self.requirement(node));
            self.rules.push((name, rule));
        } else {
            let rule = Rule::Action(self.action(node));
            self.rules.push((name, rule));
        }
    }

    fn group(&mut self, prefix: &str, node: &Node<'a>) {
        let members = node.distinct_members(self.text, &mut self.report);
        let namespaces: HashSet<&str> =
            members.iter().filter_map(|member| Some(member.key.rsplit_once('.')?.0)).collect();
        for Member { key, node, .. } in members {
            // `Actions = {}` before `Actions.open = …` is no rule.
            if namespaces.contains(&**key) && node.is_object() && node.members().is_empty() {
                continue;
            }
            let dot = if prefix.is_empty() { "" } else { "." };
            self.rule_or_group(format!("{prefix}{dot}{key}"), node);
        }
    }

    fn requirement(&mut self, node: &Node<'a>) -> Requirement {
        let mut rule = Requirement { logic: Logic::And, negated: false, conditions: Vec::new() };
        for Member { key, node, .. } in self.known_members(node, &REQUIREMENT_KEYS) {
            match &**key {
                "l" => rule.logic = self.logic(node).unwrap_or(Logic::And),
                "n" => rule.negated = self.boolean(node).unwrap_or_default(),
                _ => rule.conditions = self.array(node, Self::condition),
            }
        }
        if node.get("i").is_none() {
            self.report.add(Code::NullKey, || {
                let message = "the requirement has no `i`, so it checks nothing; add `i: […]`";
                Finding::warning(Code::NullKey, message).within(self.text, node.span.clone())
            });
        }
        rule
    }

    fn logic(&mut self, node: &Node) -> Option<Logic> {
        let logic = if let Value::Text(word) = &node.value { Logic::from_key(word) } else { None };
        let expected = "'and' or 'or' in lower case (the framework takes all else to mean or)";
        logic.or_else(|| self.unexpected(node, expected))
    }

    fn condition(&mut self, node: &Node<'a>) -> Option<Condition> {
        match &node.value {
            Value::Object(_) => Some(Condition::Group(self.requirement(node))),
            Value::Array(parts) if parts.len() == 3 => {
                let (partition, name) = (self.name(&parts[0])?, self.name(&parts[1])?);
                let Value::Text(test) = &parts[2].value else {
                    return self.unexpected(&parts[2], "a test in quotes, such as '==1'");
                };
                let (comparison, number) = parse_test(test)
                    .map_err(|why| {
                        let message = format!("cannot read the test {}: {why}", excerpt(test));
                        self.fault(Code::BadRule, &parts[2].span, message);
                    })
                    .ok()?;
                Some(Condition::Check(Check { partition, name, comparison, number }))
            }
            _ => self.unexpected(node, "a check, [partition, name, test], or a requirement"),
        }
    }

    fn action(&mut self, node: &Node<'a>) -> Action {
        let (mut steps, mut kills) = (Vec::new(), false);
        for Member { key, node, .. } in self.known_members(node, &ACTION_KEYS) {
            match Operation::from_key(key) {
                Some(operation) => steps.extend(self.array(node, |it, at| it.step(operation, at))),
                None => kills = self.boolean(node).unwrap_or_default(),
            }
        }
        Action::new(steps, kills)
    }

    fn step(&mut self, operation: Operation, node: &Node) -> Option<Step> {
        let counts = matches!(operation, Operation::Add | Operation::Subtract);
        let parts = if let Value::Array(parts) = &node.value { parts.as_slice() } else { &[] };
        let amount = match parts {
            [_, _] if counts => 1.0,
            [_, _, amount] => self.amount(operation, amount)?,
            _ => {
                return self.unexpected(node, &format!("[partition, name, amount] in {operation}"));
            }
        };
        let (partition, name) = (self.name(&parts[0])?, self.name(&parts[1])?);
        Some(Step { operation, partition, name, amount })
    }

    fn amount(&mut self, operation: Operation, node: &Node) -> Option<f64> {
        match node.value {
            Value::Number(amount) if amount < 0.0 && operation == Operation::SetIfAbsent => {
                self.unexpected(node, "0 or more in sdef, since no flag is negative")
            }
            Value::Number(amount) if amount.is_finite() => Some(amount),
            _ => self.unexpected(node, "a number"),
        }
    }

    /// The members that have one of `keys` and are not null.
    fn known_members<'n>(&mut self, node: &'n Node<'a>, keys: &[&str]) -> Vec<&'n Member<'a>> {
        let mut members = node.distinct_members(self.text, &mut self.report);
        members.retain(|Member { key, key_span, node }| {
            let is_known = keys.contains(&&**key);
            if !is_known {
                let message = format!(
                    "unexpected key {}: a rule is either a requirement (l, n, i) \
                     or an action (si, sd, sdef, sv, k)",
                    excerpt(key)
                );
                self.fault(Code::BadRule, key_span, message);
            } else if node.is_null() {
                self.report.add(Code::NullKey, || {
                    let message = format!(
                        "`{key}` is null, which counts as absent here \
                         but can make the framework throw; leave the key out"
                    );
                    Finding::warning(Code::NullKey, message).within(self.text, key_span.clone())
                });
            }
            is_known && !node.is_null()
        });
        members
    }

    fn array<T>(
        &mut self,
        node: &Node<'a>,
        element: impl Fn(&mut Self, &Node<'a>) -> Option<T>,
    ) -> Vec<T> {
        match &node.value {
            Value::Array(nodes) => nodes.iter().filter_map(|node| element(self, node)).collect(),
            _ => self.unexpected(node, "an array").unwrap_or_default(),
        }
    }

    fn name(&mut self, node: &Node) -> Option<String> {
        match &node.value {
            Value::Text(name) => Some(name.to_string()),
            // JavaScript turns a number that is used as a key into its text.
            Value::Number(number) => Some(js_number(*number)),
            _ => self.unexpected(node, "a name in quotes"),
        }
    }

    fn boolean(&mut self, node: &Node) -> Option<bool> {
        match node.value {
            Value::Bool(value) => Some(value),
            _ => self.unexpected(node, "true or false"),
        }
    }

    fn unexpected<T>(&mut self, node: &Node, expected: &str) -> Option<T> {
        self.report.add(Code::BadRule, || node.unexpected(self.text, Code::BadRule, expected));
        None
    }

    fn fault(&mut self, code: Code, span: &Range<usize>, message: String) {
        self.report.add(code, || Finding::new(code, message).within(self.text, span.clone()));
    }
}
