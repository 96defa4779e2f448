//! Rules and states. Whatever an action leaves must be written and read back.
#![no_main]

use sov_savefmt::state::{Rule, Rules, State};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (Rules::check(text), State::check(text));
    let mut state = State::parse(text).unwrap_or_default();
    let _ = state.to_json_over(text);
    for (_, rule) in Rules::parse(text).iter().flat_map(Rules::iter) {
        match rule {
            Rule::Requirement(requirement) => {
                assert_eq!(requirement.holds(&state), requirement.explain(&state).holds())
            }
            Rule::Action(action) => drop(action.apply(&mut state)),
        }
    }
    State::parse(&state.to_json()).unwrap();
});
