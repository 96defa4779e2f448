//! Rule files: one rule, or many by name.

use super::rule_reader::{self, Rule};
use super::{Action, Requirement};
use crate::finding::report::excerpt;
use crate::{Error, Finding, Result};

const NAMES_SUGGESTED: usize = 12;

/// The rules of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    rules: Vec<(String, Rule)>,
    warnings: Vec<Finding>,
}

impl Rules {
    /// Reads JSON5: one rule, an object of named rules, or `name = {…}` and `name: {…}` as pasted
    /// from a script.
    pub fn parse(text: &str) -> Result<Self, Finding> {
        let (rules, findings) = rule_reader::read(text);
        match findings.iter().find(|finding| finding.is_error()) {
            Some(error) => Err(error.clone()),
            None => Ok(Self { rules, warnings: findings }),
        }
    }

    /// Everything that is wrong with a rule file.
    pub fn check(text: &str) -> Vec<Finding> {
        rule_reader::read(text).1
    }

    /// What was odd about the file.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    /// Every rule, with its dotted name. A file's only rule may have an empty name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Rule)> {
        self.rules.iter().map(|(name, rule)| (name.as_str(), rule))
    }

    /// The requirement of this name, or the only one. `gate` also finds `Requirements.gate`.
    pub fn requirement(&self, name: Option<&str>) -> Result<&Requirement> {
        self.choose(name, "requirement", |rule| match rule {
            Rule::Requirement(requirement) => Some(requirement),
            Rule::Action(_) => None,
        })
    }

    /// The action of this name, or the only one. `open` also finds `Actions.open`.
    pub fn action(&self, name: Option<&str>) -> Result<&Action> {
        self.choose(name, "action", |rule| match rule {
            Rule::Action(action) => Some(action),
            Rule::Requirement(_) => None,
        })
    }

    fn choose<T>(
        &self,
        wanted: Option<&str>,
        kind: &str,
        of_kind: fn(&Rule) -> Option<&T>,
    ) -> Result<&T> {
        let all: Vec<(&str, &T)> =
            self.iter().filter_map(|(name, rule)| Some((name, of_kind(rule)?))).collect();
        let mut matching = all.clone();
        if let Some(wanted) = wanted {
            let is_exact = all.iter().any(|(name, _)| *name == wanted);
            let ending = format!(".{wanted}");
            matching.retain(
                |(name, _)| if is_exact { *name == wanted } else { name.ends_with(&ending) },
            );
        }
        Err(Error::unsuitable(match (matching.as_slice(), wanted) {
            ([(_, rule)], _) => return Ok(rule),
            ([], Some(wanted)) if !all.is_empty() => {
                format!("no {kind} is named {}; the file has {}", excerpt(wanted), names(&all))
            }
            ([], _) => format!("the file holds no {kind}"),
            (several, _) => format!("name one {kind} of {}", names(several)),
        }))
    }
}

fn names<T>(rules: &[(&str, T)]) -> String {
    let name = |(name, _): &(&str, T)| match *name {
        "" => "one without a name".to_owned(),
        name => excerpt(name),
    };
    let listed = rules.iter().take(NAMES_SUGGESTED).map(name).collect::<Vec<_>>().join(", ");
    match rules.len().saturating_sub(NAMES_SUGGESTED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
