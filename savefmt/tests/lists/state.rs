//! Flags, tags and subscriptions.

use std::cell::RefCell;
use std::rc::Rc;

use sov_savefmt::Code;
use sov_savefmt::limits::MAX_TEXT_VALUES;
use sov_savefmt::state::{self, LiveState, State, ValueKind, Watch};

use crate::{assert_says, codes};

#[test]
fn what_is_missing_reads_as_zero_or_nothing() {
    for text in ["{}", r#"{"flags": {"i": {}}}"#, r#"{"tags": {"i": {"a": null}}}"#] {
        let state = State::parse(text).unwrap();
        assert_eq!((state.flag("i", "a"), state.tag("i", "a")), (0.0, None));
        assert_eq!(State::check(text), []);
    }
}

#[test]
fn no_flag_goes_below_zero() {
    let mut state = State::default();
    state.set_flag("i", "a", -3.0).unwrap();
    state.set_flag("i", "b", 1.5).unwrap();
    state.add_to_flag("i", "b", -2.0).unwrap();
    assert_eq!(state.to_json(), r#"{"flags":{"i":{"a":0,"b":0}},"tags":{}}"#);
    assert!(state.set_flag("i", "a", f64::NAN).is_err());
}

#[test]
fn the_temporary_partition_is_read_with_a_warning_and_never_written() {
    let text = r#"{"flags":{"t":{"lap":2},"i":{"a":1}},"tags":{"t":{"who":"me"}}}"#;
    let (state, warnings) = State::parse_with_warnings(text).unwrap();
    assert_eq!((state.flag("t", "lap"), codes(&warnings)), (2.0, vec![Code::TemporaryStored; 2]));
    assert_eq!(state.to_json(), r#"{"flags":{"i":{"a":1}},"tags":{}}"#);
    assert_eq!(state.to_json_over(text).unwrap(), state.to_json());
}

#[test]
fn an_edit_leaves_the_rest_of_the_text_alone() {
    let text = "{\r\n \"v\": 1E2,\r\n \"flags\": {\"i\": {\r\n  \"a\": 1.50,\r\n  \"b\": 2\r\n }}\r\n}\r\n";
    let mut state = State::parse(text).unwrap();
    assert_eq!(state.to_json_over(text).unwrap(), text);
    state.set_flag("i", "b", 3.0).unwrap();
    state.set_flag("i", "c", 1e21).unwrap();
    assert_eq!(state.to_json_over(text).unwrap(), text.replace(": 2", ": 3,\r\n  \"c\": 1e+21"));
}

#[test]
fn values_of_the_wrong_kind_are_errors_with_their_place() {
    let error = |text| State::check(text).into_iter().find(|it| it.is_error()).unwrap();
    assert_says(error("{\"flags\": {\"i\":\n {\"a\": \"5\"}}}"), &["line 2, column 8", "`\"5\"`"]);
    assert_says(error(r#"{"tags": {"i": {"a": 5}}}"#), &["a string or null"]);
    assert_says(error("{flags: {}}"), &["column 2", "bare keys"]);
    assert_says(error(r#"{"gold": 5}"#), &["expected a state"]);
    let negative = State::check(r#"{"flags": {"i": {"a": -1}}}"#);
    assert!(negative[0].code == Code::BadValue && negative[0].is_error());
}

#[test]
fn a_value_or_partition_of_the_wrong_type_is_kept_and_the_rest_is_read() {
    let text =
        r#"{"flags":{"i":{"a":true,"b":2,"c":null,"d":1e999},"p":[5]},"tags":{"q":{"n":7}}}"#;
    let (mut state, warnings) = State::parse_with_warnings(text).unwrap();
    assert_eq!(codes(&warnings), [Code::Syntax; 5]);
    assert_eq!((state.flag("i", "a"), state.flag("i", "b"), state.tag("q", "n")), (0.0, 2.0, None));
    state.set_flag("i", "b", 3.0).unwrap();
    assert_eq!(state.to_json_over(text).unwrap(), text.replace(":2", ":3"));
    state.set_flag("i", "a", 1.0).unwrap();
    assert!(state.to_json_over(text).unwrap().contains(r#""a":1,"#));
    for broken in [r#"{"flags": 5}"#, r#"{"gold": 5}"#, "{flags: {}}"] {
        assert_eq!(State::parse(broken).unwrap_err().code, Code::Syntax);
    }
}

#[test]
fn edits_are_laid_over_what_another_runtime_stored() {
    let mut live = LiveState::new(State::parse(r#"{"flags":{"i":{"a":1,"b":1,"c":1}}}"#).unwrap());
    live.state_mut().set_flag("i", "a", 1.0).unwrap();
    live.state_mut().unset(ValueKind::Flags, "i", "b");
    live.state_mut().set_flag("t", "lap", 2.0).unwrap();
    live.update();
    let edits = live.take_edits();
    assert_eq!((edits.len(), live.take_edits().len()), (2, 0));

    let theirs = State::parse(r#"{"flags":{"i":{"a":9,"c":5},"t":{"lap":7}}}"#).unwrap();
    assert_eq!(live.rebase(theirs, &edits), [0]);
    assert_eq!(live.state().to_json(), r#"{"flags":{"i":{"a":1,"c":5}},"tags":{}}"#);
    assert_eq!(live.state().flag("t", "lap"), 2.0);
    assert_eq!(Vec::from_iter(live.update().into_iter().map(|change| change.name)), ["c"]);
}

#[test]
fn rejects_more_values_than_the_limit() {
    let text = format!(r#"{{"flags": [{}0]}}"#, "0,".repeat(MAX_TEXT_VALUES));
    assert_eq!(codes(&State::check(&text)), [Code::OverLimit]);
}

#[test]
fn applying_a_diff_to_one_state_gives_the_other() {
    let mut before =
        State::parse(r#"{"flags":{"i":{"a":1,"b":0}},"tags":{"q":{"n":null}}}"#).unwrap();
    let after = State::parse(r#"{"tags":{"q":{"w":"x"}},"flags":{"i":{"c":2,"a":1.0}}}"#).unwrap();
    let changes = state::diff(&before, &after);
    let names = Vec::from_iter(changes.iter().map(|change| (change.kind, &*change.name)));
    assert_eq!(names, [(ValueKind::Flags, "b"), (ValueKind::Flags, "c"), (ValueKind::Tags, "w")]);
    changes.iter().for_each(|change| before.apply_change(change));
    assert_eq!(state::diff(&before, &after), []);
}

/// Subscribes, and returns the names of each delivery.
fn listen(live: &mut LiveState, watch: Watch) -> Rc<RefCell<Vec<String>>> {
    let heard = Rc::new(RefCell::new(Vec::new()));
    let log = heard.clone();
    live.subscribe(watch, move |changes, _| {
        log.borrow_mut().push(changes.iter().map(|change| &*change.name).collect());
    });
    heard
}

#[test]
fn changes_are_delivered_together_on_update() {
    let mut live = LiveState::new(State::default());
    let all = listen(&mut live, Watch::default());
    let quests = listen(&mut live, Watch { partition: Some("q".into()), name: None });
    for (partition, name, value) in [("i", "a", 1.0), ("i", "a", 2.0), ("q", "b", 1.0)] {
        live.state_mut().set_flag(partition, name, value).unwrap();
    }
    assert!(all.borrow().is_empty());
    assert_eq!((live.update().len(), live.update().len()), (2, 0));
    assert_eq!((all.take(), quests.take()), (vec!["ab".to_owned()], vec!["b".to_owned()]));
}

#[test]
fn a_level_load_wipes_the_temporary_partition_and_the_subscriptions() {
    let mut live = LiveState::new(State::parse(r#"{"flags":{"t":{"a":1},"i":{"a":1}}}"#).unwrap());
    let heard = listen(&mut live, Watch::default());
    live.load_level();
    assert_eq!((live.state().flag("t", "a"), live.state().flag("i", "a")), (0.0, 1.0));
    live.state_mut().set_tag("q", "who", Some("me"));
    assert_eq!((live.update().len(), heard.take().len()), (1, 0));
}

#[test]
fn tags_of_the_wrong_type_do_not_cost_the_flags() {
    let text = r#"{"flags":{"i":{"a":1}},"tags":[]}"#;
    let (mut state, warnings) = State::parse_with_warnings(text).unwrap();
    state.set_flag("i", "a", 2.0).unwrap();
    assert_eq!(state.to_json_over(text).unwrap(), text.replace('1', "2"));
    assert!(warnings.len() == 1 && State::check(text)[0].is_error());
    assert!(State::parse(r#"{"tags":["game"]}"#).is_err());
}
