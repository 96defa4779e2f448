//! Changes to flags, and the request to kill an entity.

use super::{State, ValueKind};
use crate::keyed_enum;

keyed_enum! {
    /// What a step does to its flag. Steps are applied in this order.
    pub enum Operation {
        /// Adds.
        Add = "si",
        /// Subtracts.
        Subtract = "sd",
        /// Sets the flag if it is absent.
        SetIfAbsent = "sdef",
        /// Sets the flag.
        Set = "sv",
    }
}

/// One change to one flag.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// What is done.
    pub operation: Operation,
    /// The flag's partition.
    pub partition: String,
    /// The flag's name.
    pub name: String,
    /// The amount, or the new value.
    pub amount: f64,
}

/// Steps to apply to the flags, and whether the entity is to be killed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    steps: Vec<Step>,
    kills: bool,
}

impl Action {
    pub(super) fn new(mut steps: Vec<Step>, kills: bool) -> Self {
        steps.sort_by_key(|step| step.operation);
        Self { steps, kills }
    }

    /// The steps, in the order they are applied.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether the action asks the runtime to kill the entity.
    pub fn kills(&self) -> bool {
        self.kills
    }

    /// Applies every step, and returns whether the entity is to be killed.
    pub fn apply(&self, state: &mut State) -> bool {
        for Step { operation, partition, name, amount } in &self.steps {
            let is_set = state.get(ValueKind::Flags, partition, name).is_some();
            let value = match operation {
                Operation::Add => state.flag(partition, name) + amount,
                Operation::Subtract => state.flag(partition, name) - amount,
                Operation::SetIfAbsent if is_set => continue,
                Operation::SetIfAbsent | Operation::Set => *amount,
            };
            state.store_flag(partition, name, value);
        }
        self.kills
    }
}
