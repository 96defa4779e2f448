//! Requirements, actions and the files that hold them.

use sov_savefmt::Code;
use sov_savefmt::state::{self, Rules, State};

use crate::{assert_says, codes};

/// A state from `partition.name=value` words.
fn flags(words: &str) -> State {
    let mut state = State::default();
    for word in words.split_whitespace() {
        let [partition, name, value] =
            Vec::from_iter(word.splitn(3, ['.', '='])).try_into().unwrap();
        state.set_flag(partition, name, value.parse().unwrap()).unwrap();
    }
    state
}

fn names(text: &str) -> Vec<String> {
    let rules = Rules::parse(text).unwrap_or_else(|finding| panic!("{text}: {finding}"));
    rules.iter().map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn every_case_measured_from_the_framework_agrees() {
    let text = include_str!("../../../fixtures/state/framework.cases");
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines = Vec::from_iter(lines.map(|line| line.split_at(5)));
    assert_eq!(lines.len(), 60 * 4);
    for case @ [(_, given), (outcome, requirement), (fate, action), (_, after)] in
        lines.as_chunks().0
    {
        let mut state = flags(given);
        let rules = Rules::parse(requirement).unwrap();
        let requirement = rules.requirement(None).unwrap();
        assert_eq!(requirement.holds(&state), *outcome == "holds", "{case:?}");
        assert_eq!(requirement.explain(&state).holds(), *outcome == "holds", "{case:?}");
        let killed = Rules::parse(action).unwrap().action(None).unwrap().apply(&mut state);
        assert_eq!(killed, *fate == "kills", "{case:?}");
        assert_eq!(state::diff(&state, &flags(after)), [], "{case:?}");
    }
}

#[test]
fn a_file_is_one_rule_or_named_rules_or_a_piece_of_script() {
    assert_eq!(names("/* one */ {i: [],}"), [""]);
    assert_eq!(names("{gate: {i: []}, 'i': {k: true}, none: {}}"), ["gate", "i", "none"]);
    assert_eq!(names("a: {i: []},\r\nb: {}\r\n\r\n"), ["a", "b"]);
    assert_eq!(
        names("var R = {};\nR.a = {i: []}\nR['b c'] = {k: true}; // done"),
        ["R.a", "R.b c"]
    );
    assert_eq!(names("'use strict';\nexport default {gate: {i: []}};"), ["default.gate"]);
}

#[test]
fn rules_may_be_the_body_of_an_impact_module() {
    let body = "'use strict';\r\nR = {};\r\nR.a = {i: [['t', 'a', '==1']]};\r\nR.b = {k: true}";
    for (start, end) in [
        ("ig.module('game.rules').defines(function () {", "});"),
        (
            "// Gates\nig.module(\n\t'rules'\n)\n.requires(\n'a', // x\n'b'\n)\n.defines(function(){",
            "\n})\n",
        ),
        ("'use strict'; ig\n.module(\"rules\")\n.defines(() => {", "}) ; // end"),
    ] {
        assert_eq!(names(&[start, body, end].concat()), ["R.a", "R.b"]);
        assert_says(Rules::parse(&[start, body].concat()).unwrap_err(), &["the end of the file"]);
    }
    let slip = "ig.module('a').defines(function () {\nR.a = {i: [['t', 'a', ==1]]};\n});";
    assert_says(Rules::parse(slip).unwrap_err(), &["line 2, column 23", "write '==1'"]);
    assert_eq!(names("ig = {i: []}"), ["ig"]);
}

#[test]
fn a_rule_is_chosen_by_its_name_or_as_the_only_one_of_its_kind() {
    let rules = Rules::parse("R.a = {i: []}; R.b = {l: 'or', i: []}; A.a = {k: true}").unwrap();
    assert!(rules.requirement(Some("a")).unwrap().holds(&State::default()));
    assert!(!rules.requirement(Some("R.b")).unwrap().holds(&State::default()));
    assert!(rules.action(None).unwrap().kills());
    assert_says(rules.requirement(None).unwrap_err(), &["`R.a`, `R.b`"]);
    assert_says(rules.action(Some("b")).unwrap_err(), &["`b`", "`A.a`"]);
}

#[test]
fn rejects_any_test_but_a_comparison_with_a_number() {
    for test in
        ["=2", "2", "==", "=>2", "==1 || true", "==x", "==1;exit()", "==NaN", "<1e999", "==010"]
    {
        let finding = Rules::parse(&format!("{{i: [['t', 'a', '{test}']]}}")).unwrap_err();
        assert_says(finding, &["column 17", &format!("`{test}`")]);
    }
    let spaced = Rules::parse("{i: [['t', 'a', ' > -.5 ']]}").unwrap();
    assert!(spaced.requirement(None).unwrap().holds(&State::default()));
}

#[test]
fn rejects_the_frameworks_traps() {
    let cases = [
        ("{l: 'AND', i: []}", "`'AND'`"),
        ("{sdef: [['q', 'a', -1]]}", "`-1`"),
        ("{sdef: [['q', 'a']]}", "amount"),
        ("{sv: [['q', 'a']]}", "amount"),
        ("{si: [['q', 'a', '2']]}", "a number"),
        ("{i: [], si: []}", "`si`"),
        ("{sii: []}", "`sii`"),
    ];
    for (text, words) in cases {
        assert_says(Rules::parse(text).unwrap_err(), &["bad-rule", words]);
    }
}

#[test]
fn rejects_a_test_without_quotes_and_gives_the_fix() {
    let finding = Rules::parse("a: {\r\n  i: [['t', 'racing', ==1]]}").unwrap_err();
    assert_says(finding, &["line 2, column 23", "write '==1'"]);
}

#[test]
fn a_null_key_is_absent_with_a_warning() {
    let rules = Rules::parse("{si: null, sv: [['i', 'a', 2]], k: null}").unwrap();
    assert_eq!(codes(rules.warnings()), [Code::NullKey; 2]);
    assert_eq!(rules.action(None).unwrap().steps().len(), 1);
    for text in ["{l: 'or'}", "{l: 'or', i: null}"] {
        let rules = Rules::parse(text).unwrap();
        assert_eq!(codes(rules.warnings()), [Code::NullKey]);
        assert!(!rules.requirement(None).unwrap().holds(&State::default()));
    }
}

#[test]
fn rejects_nesting_past_the_limit() {
    let nested = |depth| "{i: [".repeat(depth) + &"]}".repeat(depth);
    assert!(Rules::parse(&nested(64)).is_ok());
    assert_eq!(Rules::parse(&nested(100_000)).unwrap_err().code, Code::OverLimit);
}
