//! Conditions on flags, parsed once and never run as code.

use std::fmt;

use serde::Serialize;

use super::State;
use crate::keyed_enum;
use crate::text::js_number;
use crate::text::literal;

keyed_enum! {
    /// How a requirement joins its conditions.
    pub enum Logic {
        /// All must hold.
        And = "and",
        /// One must hold.
        Or = "or",
    }
}

keyed_enum! {
    /// How a check compares its flag with its number.
    pub enum Comparison {
        /// Also written `===`.
        Equal = "==",
        /// Also written `!==`.
        NotEqual = "!=",
        /// Below.
        Less = "<",
        /// At most.
        LessOrEqual = "<=",
        /// Above.
        Greater = ">",
        /// At least.
        GreaterOrEqual = ">=",
    }
}

/// Conditions joined by `and` or `or`, and perhaps negated.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    /// The rule's `l`.
    pub logic: Logic,
    /// The rule's `n`.
    pub negated: bool,
    /// The rule's `i`.
    pub conditions: Vec<Condition>,
}

/// One entry of a requirement.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// A test of one flag.
    Check(Check),
    /// A nested requirement.
    Group(Requirement),
}

/// A test of one flag: `[partition, name, test]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    /// The flag's partition.
    pub partition: String,
    /// The flag's name.
    pub name: String,
    /// The test's operator.
    pub comparison: Comparison,
    /// The test's number.
    pub number: f64,
}

/// Why a requirement holds or fails: its tree, with every flag's value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Verdict<'a> {
    /// The outcome of one check.
    Check {
        /// Whether it holds.
        holds: bool,
        /// The check.
        #[serde(flatten)]
        check: &'a Check,
        /// What the flag read.
        value: f64,
    },
    /// The outcome of a requirement.
    Group {
        /// Whether it holds, after any negation.
        holds: bool,
        /// How the conditions are joined.
        logic: Logic,
        /// Whether the result is negated.
        negated: bool,
        /// The outcome of each condition.
        conditions: Vec<Verdict<'a>>,
    },
}

impl Requirement {
    /// Whether the requirement holds for these flags.
    pub fn holds(&self, state: &State) -> bool {
        self.join(self.conditions.iter().map(|condition| match condition {
            Condition::Check(check) => check.accepts(state.flag(&check.partition, &check.name)),
            Condition::Group(group) => group.holds(state),
        }))
    }

    /// The outcome of every condition, including those that [`holds`](Self::holds) would skip.
    pub fn explain(&self, state: &State) -> Verdict<'_> {
        let conditions: Vec<Verdict> = (self.conditions.iter())
            .map(|condition| match condition {
                Condition::Check(check) => {
                    let value = state.flag(&check.partition, &check.name);
                    Verdict::Check { holds: check.accepts(value), check, value }
                }
                Condition::Group(group) => group.explain(state),
            })
            .collect();
        let holds = self.join(conditions.iter().map(Verdict::holds));
        Verdict::Group { holds, logic: self.logic, negated: self.negated, conditions }
    }

    fn join(&self, mut outcomes: impl Iterator<Item = bool>) -> bool {
        let joined = match self.logic {
            Logic::And => outcomes.all(|holds| holds),
            Logic::Or => outcomes.any(|holds| holds),
        };
        joined != self.negated
    }
}

impl Verdict<'_> {
    /// Whether this part of the requirement holds.
    pub fn holds(&self) -> bool {
        let (Self::Check { holds, .. } | Self::Group { holds, .. }) = self;
        *holds
    }
}

impl Check {
    fn accepts(&self, flag: f64) -> bool {
        self.comparison.holds(flag, self.number)
    }
}

impl Comparison {
    /// Whether `left` compares with `right` in this way.
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { partition, name, comparison, number } = self;
        write!(f, "{partition}.{name} {comparison} {}", js_number(*number))
    }
}

/// Reads a test such as `>= 2`, or says what is wrong with it.
pub fn parse_test(test: &str) -> Result<(Comparison, f64), &'static str> {
    const EXPECTED: &str = "a test is ==, ===, !=, !==, <, <=, > or >= and then a number";
    let test = test.trim();
    let operand = test.trim_start_matches(['=', '!', '<', '>']);
    let comparison = match &test[..test.len() - operand.len()] {
        "=" => return Err("a single = assigns in the framework; write == to compare"),
        "===" => Comparison::Equal,
        "!==" => Comparison::NotEqual,
        operator => Comparison::from_key(operator).ok_or(EXPECTED)?,
    };
    let number = literal::number(operand.trim()).filter(|number| number.is_finite());
    Ok((comparison, number.ok_or(EXPECTED)?))
}
