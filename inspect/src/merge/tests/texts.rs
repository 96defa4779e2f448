use fastrand::Rng;
use sov_savefmt::items::{Diff, Item, ItemList, ItemWorld, Lands, PLAYER};
use sov_savefmt::state::{State, ValueKind, diff};
use sov_savefmt::{Finding, Point};

use super::causes;
use crate::merge::Side::{self, Ours, Theirs};
use crate::merge::{merge_items, merge_states};

#[track_caller]
fn items([base, ours, theirs]: [&str; 3], winner: Side) -> (String, Vec<String>) {
    let merged = merge_items(Some(base), ours, theirs, winner).unwrap();
    (merged.text, causes(&merged.conflicts))
}

fn are_same_items(a: &str, b: &str) -> bool {
    Diff::between(&ItemList::parse(a).unwrap(), &ItemList::parse(b).unwrap()).is_empty()
}

#[test]
fn items_merge_by_id_in_our_spelling() {
    let texts = [
        "moved:_s|a,,rock,,1,1;b,,log,,2,2;c,,ore,,3,3",
        "_s|c,,ore,,3,3;b,,log,,2.0,2;a,,rock,,5,5",
        "moved:_s|a,,rock,,6,6;b,,log,,2,2/_me|d,,gem,NaN",
    ];
    let conflict = vec!["item changed-twice".to_owned()];
    let expected = |a: &str| format!("_s|b,,log,,2.0,2;a,,rock,,{a} _me|d,,gem,NaN");
    assert_eq!(items(texts, Ours), (expected("5,5"), conflict.clone()));
    assert_eq!(items(texts, Theirs), (expected("6,6"), conflict));
}

#[test]
fn an_id_in_two_lists_keeps_both_entries() {
    let (text, conflicts) = items(["moved:", "_s|z,,log", "_s|a,,rock k|a,,gem"], Ours);
    assert!(conflicts.is_empty() && are_same_items(&text, "_s|z,,log;a,,rock k|a,,gem"), "{text}");
}

#[test]
fn a_type_that_our_spelling_cannot_hold_is_refused() {
    assert!(merge_items(None, "moved:_s|a,,log", "_s|b,,ore/iron,,1,2", Ours).is_err());
}

#[test]
fn a_gem_in_a_removed_chest_conflicts_and_the_chest_returns_with_all_that_it_held() {
    let base = "_s|k,,chest;g,,gem,,4,4 k|c,,coin";
    let filled = "_s|k,,chest k|c,,coin;g,,gem";
    for removed in ["_s|g,,gem,,4,4", "_s|g,,gem,,4,4 _x|k,,chest;c,,coin"] {
        for (winner, expected) in [(Ours, filled), (Theirs, removed)] {
            let (text, conflicts) = items([base, filled, removed], winner);
            assert!(are_same_items(&text, expected), "{text}");
            assert!(
                !conflicts.is_empty() && conflicts.iter().all(|it| it == "item holder-removed")
            );
        }
    }
}

#[test]
fn two_boxes_are_not_put_in_each_other() {
    let texts = ["_s|a,,box;b,,box", "_s|b,,box b|a,,box", "_s|a,,box a|b,,box"];
    for (winner, expected) in [(Ours, texts[1]), (Theirs, texts[2])] {
        let (text, conflicts) = items(texts, winner);
        assert!(are_same_items(&text, expected), "{text}");
        assert_eq!(conflicts, ["item container-loop"]);
    }
}

/// Edits that are refused change nothing.
fn edited_items(text: &str, lands: Option<&Lands>, random: &mut Rng) -> String {
    let mut world = ItemWorld::new(lands, ItemList::parse(text).unwrap());
    for _ in 0..8 {
        let [id, other] = [(); 2].map(|()| random.char('a'..='j').to_string());
        let _ = match random.u8(..6) {
            0 => world.move_to(&id, Point::new(random.u8(..).into(), 1.0), None),
            1 | 2 if world.get(&other).is_some() => world.put_in(&id, &other),
            3 => world.remove(&id).map(drop),
            _ => {
                let parent = Some(&*other).filter(|_| random.bool() && world.get(&other).is_some());
                world.add(Item { parent, ..Item::new(&id, PLAYER, "box") }).map(drop)
            }
        };
    }
    world.moved().to_text().unwrap().into_owned()
}

#[test]
fn any_two_edits_of_a_list_give_a_sound_list() {
    let no_items = Lands::new(Vec::new());
    for seed in 0..2000 {
        let (random, lands) = (&mut Rng::with_seed(seed), (seed % 2 == 0).then_some(&no_items));
        let base = edited_items("moved:_s|a,,box;b,,box;c,,box;d,,box;e,,box", lands, random);
        let [ours, theirs] = [(); 2].map(|()| edited_items(&base, lands, random));
        for winner in Side::ALL {
            let (text, conflicts) = items([&base, &ours, &theirs], winner);
            let errors =
                ItemList::check(&text, Some(&no_items)).into_iter().filter(Finding::is_error);
            assert_eq!(Vec::from_iter(errors), [], "seed {seed}: {text}");
            let (swapped, same_conflicts) = items([&base, &theirs, &ours], winner.other());
            assert!(are_same_items(&text, &swapped), "seed {seed}: {text} and {swapped}");
            assert_eq!(conflicts.len(), same_conflicts.len());
            let (text, conflicts) = items([&base, &base, &theirs], winner);
            assert!(conflicts.is_empty() && are_same_items(&text, &theirs), "seed {seed}");
        }
    }
}

#[test]
fn a_state_keeps_our_layout_and_both_sides_other_keys() {
    let base = r#"{"flags":{"i":{"gold":5,"old":1}}}"#;
    let ours = "{\n  \"flags\": {\"i\": {\"gold\": 5.0, \"old\": 1}},\n  \"slot\": 1\n}\n";
    let theirs = r#"{"flags":{"i":{"gold":5}},"tags":{"q":{"who":"Åsa"}},"v":2}"#;
    let merged = merge_states(Some(base), ours, theirs, Ours).unwrap();
    let expected = "{\n  \"flags\": {\"i\": {\"gold\": 5.0}},\n  \"slot\": 1,\n  \
                    \"tags\": {\"q\":{\"who\":\"Åsa\"}},\"v\":2\n}\n";
    assert_eq!((merged.text.as_str(), merged.conflicts.len()), (expected, 0));
}

#[test]
fn each_name_of_a_state_goes_to_the_side_that_changed_it() {
    let names = ["a", "b", "c", "d"];
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let states = [(); 3].map(|()| {
            let mut state = State::default();
            for name in names {
                if random.bool() {
                    state.set_flag("p", name, random.u8(..2).into()).unwrap();
                }
            }
            state
        });
        let [base, ours, theirs] = states.each_ref().map(State::to_json);
        let merged = merge_states(Some(&base), &ours, &theirs, Theirs).unwrap();
        let (result, mut conflicts) = (State::parse(&merged.text).unwrap(), 0);
        for name in names {
            let [base, ours, theirs] =
                states.each_ref().map(|it| it.get(ValueKind::Flags, "p", name));
            conflicts += usize::from(base != ours && base != theirs && ours != theirs);
            let expected = if theirs == base { ours } else { theirs };
            assert_eq!(result.get(ValueKind::Flags, "p", name), expected, "seed {seed}");
        }
        assert_eq!(merged.conflicts.len(), conflicts);
        let swapped = merge_states(Some(&base), &theirs, &ours, Ours).unwrap();
        assert_eq!(diff(&result, &State::parse(&swapped.text).unwrap()), []);
    }
}
