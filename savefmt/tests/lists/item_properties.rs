//! What holds for any items.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sov_savefmt::items::{Diff, Item, ItemList, ItemWorld, LandKey, Spelling};
use sov_savefmt::{Point, Rect};

use crate::{ids, lands, list};

const IDS: [&str; 9] =
    ["a", "A", "b", "0", "k7", "k", "world", "sharedStartOfAnId1", "sharedStartOfAnId0"];
const LISTS: [&str; 7] = ["_s", "_u", "_me", "_x", "k7", "a", "0"];

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1.0), -1500.0..1500.0, proptest::num::f64::NORMAL]
}

fn item() -> impl Strategy<Value = Item<'static>> {
    let pick = |choices: &'static [&'static str]| proptest::sample::select(choices);
    let parent = proptest::option::of(pick(&["a", "k7"]));
    let kind = pick(&["rock_02", "NaN", "épée", "big rock", "'quoted\""]);
    (pick(&IDS), pick(&LISTS), parent, kind, number(), number(), number()).prop_map(
        |(id, list, parent, kind, qty, x, y)| Item {
            id,
            list,
            parent,
            kind,
            qty,
            position: Point::new(x, y),
        },
    )
}

/// Items that may share an id, but not within a list.
fn items() -> impl Strategy<Value = Vec<Item<'static>>> {
    proptest::collection::vec(item(), 0..12).prop_map(|items| {
        let mut items = sorted(items);
        items.dedup_by_key(|item| (item.id, item.list));
        items
    })
}

fn sorted<'a>(items: impl IntoIterator<Item = Item<'a>>) -> Vec<Item<'a>> {
    let mut items = Vec::from_iter(items);
    items.sort_by_key(|item| (item.id, item.list));
    items
}

fn spelt(items: &[Item], spelling: Spelling) -> String {
    ItemList::from_items(items.iter().copied()).unwrap().spelt(spelling).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn encoding_then_decoding_is_the_identity(items in items()) {
        for spelling in Spelling::ALL {
            let text = spelt(&items, spelling);
            let read = list(&text);
            prop_assert_eq!(&sorted(read.items()), &items);
        }
    }

    #[test]
    fn respelling_and_shuffling_are_no_difference(items in items().prop_shuffle()) {
        let named = spelt(&sorted(items.clone()), Spelling::Named);
        for spelling in Spelling::ALL {
            prop_assert!(Diff::between(&list(&named), &list(&spelt(&items, spelling))).is_empty());
        }
    }

    #[test]
    fn applying_a_diff_to_one_side_gives_the_other(before in items(), after in items()) {
        let texts = [spelt(&before, Spelling::Named), spelt(&after, Spelling::Plain)];
        let (old, new) = (list(&texts[0]), list(&texts[1]));
        let diff = Diff::between(&old, &new);
        prop_assert!(diff.changes().is_sorted_by_key(|change| change.id));
        for change in diff.changes() {
            let mut json = String::new();
            change.push_json(&mut json);
            prop_assert_eq!(json, sov_savefmt::json::stringify(&change).unwrap());
        }
        let mut patched = before;
        patched.retain(|item| !diff.changes().any(|change| change.before == Some(*item)));
        patched.extend(diff.changes().filter_map(|change| change.after));
        prop_assert_eq!(sorted(patched), after);
    }

    #[test]
    fn after_any_edits_the_indexes_equal_a_plain_scan(
        edits in proptest::collection::vec((0..6, item()), 0..30),
        (x, y, width, height) in (-1600.0..1500.0, -1600.0..1500.0, 0.0..2500.0, 0.0..2500.0),
    ) {
        let scattered: String = (0..300).map(|n| format!("s{n},,ore,,{},{};", n * 37 % 1000, n * 25 % 1000)).collect();
        let lands = lands(&[("-1_0", &format!("_s|{scattered}")), ("0_-1", "_u|a,,box,,0,250 a|b,,gem")]);
        let mut world = ItemWorld::new(Some(&lands), ItemList::default());
        let area = Rect::new(x, y, width, height);
        for (edit, item) in edits {
            // Refused edits belong to the mix.
            let _ = match edit {
                0 | 1 => world.add(item).map(drop),
                2 => world.move_to(item.id, item.position, None),
                3 => world.put_in(item.id, item.list),
                4 => world.remove(item.id).map(drop),
                _ => world.forget(item.id),
            };
            let scan = world.items().filter(|it| it.is_placed() && area.contains(it.position));
            prop_assert_eq!(ids(world.within(area)), ids(scan));
            let scan = world.items().filter(|it| it.list == item.list);
            prop_assert_eq!(ids(world.contents(item.list)), ids(scan));
            prop_assert!(world.moved().with_id(item.id).count() <= 1);
        }
        world.compact();
        let text = world.moved().to_text().unwrap();
        let reloaded = ItemWorld::new(Some(&lands), list(&text));
        prop_assert_eq!(sorted(reloaded.items()), sorted(world.items()));
        prop_assert_eq!(ids(reloaded.around(LandKey::default())), ids(world.around(LandKey::default())));
    }

    #[test]
    fn no_text_makes_a_reader_panic(text in "(moved:|_s\\||\"|\\{)?(a,,x|[,;|/:_ \n\"'\\\\aé1\u{a0}]){0,24}") {
        let findings = ItemList::check(&text, None);
        prop_assert!(ItemList::parse(&text).is_ok() || findings.iter().any(|it| it.is_error()));
        let _ = (sov_savefmt::state::Rules::check(&text), sov_savefmt::TextKind::of(text.as_bytes()));
    }
}
