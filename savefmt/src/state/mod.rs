//! A game's progress and the rules about it, in the formats of the Support framework for ImpactJS.
//!
//! A [`State`] holds *flags*, which are numbers, and *tags*, which are strings. Each has a name
//! within a group called a *partition*. A [`Requirement`] tests flags, as in "the player has a key".
//! An [`Action`] changes them, as in "take one key away". [`Rules`] reads a file of both.
//!
//! ```
//! use sov_savefmt::state::{Rules, State};
//!
//! let mut state = State::parse(r#"{"flags": {"i": {"keys": 1}}}"#)?;
//! let rules = Rules::parse("locked: {i: [['i', 'keys', '>=1']]}, open: {sd: [['i', 'keys']]}")?;
//! if rules.requirement(Some("locked"))?.holds(&state) {
//!     rules.action(Some("open"))?.apply(&mut state);
//! }
//! assert_eq!(state.to_json(), r#"{"flags":{"i":{"keys":0}},"tags":{}}"#);
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

mod action;
mod change;
mod live;
mod merge;
mod read;
mod requirement;
mod rule_reader;
mod rules;
mod values;
mod write;

pub use action::{Action, Operation, Step};
pub use change::{Change, diff};
pub use live::{LiveState, Subscription, Watch};
pub use merge::Edit;
pub use requirement::{Check, Comparison, Condition, Logic, Requirement, Verdict, parse_test};
pub use rule_reader::Rule;
pub use rules::Rules;
pub use values::{State, TEMPORARY, Value, ValueKind};
