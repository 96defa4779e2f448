//! A moved list over lands: what is where, and edits.

use sov_savefmt::items::{Item, ItemList, ItemWorld, LandKey, Lands};
use sov_savefmt::{Code, Point, Rect};

use crate::{assert_says, codes, ids, lands, list};

fn village() -> Lands {
    lands(&[
        ("0_0", "_s|a,,rock,,10,20;k,,chest,,500,500 _u|y,,gem,,1,2 k|p,,pouch p|c,,coin,3"),
        ("1_0", "default:_s|t,,tree,,5,5;n,t,nest,,5,4"),
        ("5_5", "_s|far,,rock,,1,1;box,,chest,,2,2 box|z,,gem"),
    ])
}

fn world(moved: &str) -> ItemWorld<'_> {
    ItemWorld::new(Some(&village()), list(moved))
}

#[track_caller]
fn assert_moved(world: &ItemWorld, text: &str) {
    assert_eq!(world.moved().to_text().unwrap(), text);
}

#[test]
fn a_moved_item_replaces_its_default_in_whichever_list() {
    let world = world("moved:_me|y,,gem/_s|c,,coin,3,7,8/_x|a,,rock");
    assert_eq!(ids(world.items()), "box c far k n p t y z");
    assert_eq!(world.get("y").unwrap().list, "_me");
    assert_eq!(world.get("c").unwrap().position, Point::new(7.0, 8.0));
    assert_eq!(world.get("t").unwrap().position, Point::new(1005.0, 5.0));
    assert_eq!(world.get("z").unwrap().position, Point::default());
    assert_eq!((world.get("a"), world.contents("p").count()), (None, 0));
}

#[test]
fn the_surrounds_go_by_where_items_are_now() {
    let moved = "_s|far,,rock,,-1000,1999.5;a,,rock,,2000,0 _me|bag,,bag bag|w,,wand";
    assert_eq!(ids(world(moved).around(LandKey::new(0, 0))), "bag c far k n p t w y");
    assert_eq!(ids(world(moved).around(LandKey::new(4, 6))), "bag box w z");
    assert_eq!(ids(world(moved).within(Rect::new(0.0, 0.0, 1005.0, 600.0))), "k y");
}

#[test]
fn a_move_leaves_the_item_in_one_list() {
    let mut world = world("_u|y,,gem,1,9.50,9 _me|q,,key,NaN");
    world.move_to("y", Point::new(3.0, 4.0), None).unwrap();
    assert_moved(&world, "_u|y,,gem,,3,4 _me|q,,key,NaN");
    world.put_in("y", "k").unwrap();
    assert_moved(&world, "_me|q,,key,NaN k|y,,gem");
    world.move_to("y", Point::new(0.0, 0.5), None).unwrap();
    assert_moved(&world, "_me|q,,key,NaN _s|y,,gem,,0,0.5");
}

#[test]
fn added_items_get_fresh_ids() {
    let mut world = world("moved:");
    let added = [(); 2].map(|()| world.add(Item::new("", "k", "gem")).unwrap());
    assert_ne!(added[0], added[1]);
    assert_moved(&world, &format!("moved:k|{},,gem;{},,gem", added[0], added[1]));
    assert_says(world.add(Item::new("far", "k", "gem")).unwrap_err(), &["taken"]);
}

#[test]
fn removing_takes_the_contents_and_frees_the_children() {
    let mut world = world("moved:k|new,,gem");
    assert_eq!(world.remove("k").unwrap(), ["k", "p", "new", "c"]);
    world.remove("t").unwrap();
    assert_eq!(ids(world.items()), "a box far n y z");
    assert_eq!(ids(world.moved().items().filter(|item| item.list == "_x")), "c k p t");
    assert_eq!(ItemList::check(&world.moved().to_text().unwrap(), Some(&village())), []);
    world.forget("t").unwrap();
    assert_eq!(world.get("t").unwrap().kind, "tree");
}

#[test]
fn without_lands_a_removed_item_is_recorded_as_gone() {
    let mut world = ItemWorld::new(None, list("moved:_s|a,,rock,,1,2"));
    world.remove("a").unwrap();
    assert_moved(&world, "moved:_x|a,,rock,,1,2");
}

#[test]
fn a_list_that_is_emptied_keeps_its_colon() {
    for text in ["moved:_s|a,,rock,1,10,20/_u", "_s|t,,tree,,1005,5 p|c,,coin,3,NaN,NaN"] {
        let mut world = world(text);
        assert_eq!(world.compact(), list(text).items().count());
        assert_moved(&world, "moved:");
    }
}

#[test]
fn compacting_keeps_whatever_matters() {
    let mut world = world("moved:_s|a,,rock,,10,21;y,,gem,,1,2;o,,ore,,0,0;o,,bar,,0,0/_x|t,,tree");
    assert_eq!(world.compact(), 1);
    assert_moved(&world, "moved:_s|a,,rock,,10,21;y,,gem,,1,2;o,,bar,,0,0/_x|t,,tree");
}

#[test]
fn an_overridden_repeat_stays_until_its_id_is_edited() {
    let mut world = world("moved:_s|o,,ore;o,,bar");
    world.put_in("a", "_me").unwrap();
    assert_moved(&world, "moved:_s|o,,ore;o,,bar/_me|a,,rock");
    world.put_in("o", "_me").unwrap();
    assert_moved(&world, "moved:_me|o,,bar;a,,rock");
}

#[test]
fn rejects_edits_that_would_break_the_world_and_changes_nothing() {
    let text = "moved:_s|d,,rock/k|d,,gem/_x|a,,rock";
    let mut world = world(text);
    assert_says(world.put_in("d", "_me").unwrap_err(), &["ambiguous", "`_s`", "`k`"]);
    assert_says(world.put_in("y", "d").unwrap_err(), &["ambiguous"]);
    assert_says(world.remove("k").unwrap_err(), &["ambiguous"]);
    assert_says(world.put_in("k", "c").unwrap_err(), &["inside itself"]);
    assert_says(world.put_in("y", "y").unwrap_err(), &["inside itself"]);
    assert_says(world.put_in("y", "nobody").unwrap_err(), &["no item", "nobody"]);
    assert_says(world.put_in("y", "a").unwrap_err(), &["gone"]);
    assert_says(world.move_to("y", Point::default(), Some("_q")).unwrap_err(), &["`_q`"]);
    assert_says(world.add(Item::new("", "_s", "big rock")).unwrap_err(), &["white space"]);
    assert_moved(&world, text);
}

#[test]
fn containers_nest_a_hundred_thousand_deep() {
    const DEPTH: usize = 100_000;
    let chain: String = (0..DEPTH).map(|at| format!("/k{at}|k{},,box", at + 1)).collect();
    let text = format!("moved:_me|k0,,box{chain}");
    assert_eq!(ItemList::check(&text, Some(&village())), []);
    let looped = format!("moved:k{DEPTH}|k0,,box{chain}");
    assert_eq!(codes(&ItemList::check(&looped, None)), [Code::ContainerLoop]);

    let mut world = world(&text);
    assert_eq!(world.around(LandKey::new(9, 9)).len(), DEPTH + 1);
    assert!(world.put_in("k0", &format!("k{DEPTH}")).is_err());
    assert_eq!(world.remove("k0").unwrap().len(), DEPTH + 1);
}

#[test]
fn edits_are_laid_over_what_another_runtime_stored() {
    let mut ours = world("moved:_me|a,,rock;y,,gem").watched(1);
    ours.forget("y").unwrap();
    ours.put_in("t", "k").unwrap();
    let changed = |world: &mut ItemWorld| {
        world.update(|changes| Vec::from_iter(changes.iter().map(|it| it.id.to_owned())))
    };
    assert_eq!(changed(&mut ours), ["y", "t"]);
    let edits = ours.take_edits();

    let theirs = list("moved:_me|y,,gem;t,,tree/_s|t,,tree,,1,1;far,,rock,,3,4");
    assert_eq!(ours.rebase(theirs, &edits).unwrap(), [0, 1]);
    assert_moved(&ours, "moved:_s|far,,rock,,3,4/k|t,,tree");
    assert_eq!((changed(&mut ours), ours.take_edits()), (vec!["a".into(), "far".into()], vec![]));
    assert_eq!(ours.get("a").unwrap().list, "_s");
}

/// The world of a runtime that made the edit `ours` while another made and stored `theirs`.
fn crossed(
    start: &ItemWorld<'static>,
    ours: impl FnOnce(&mut ItemWorld),
    theirs: impl FnOnce(&mut ItemWorld),
) -> ItemWorld<'static> {
    let [mut world, mut other] = [1, 2].map(|salt| start.clone().watched(salt));
    ours(&mut world);
    theirs(&mut other);
    let edits = world.take_edits();
    world.rebase(other.moved().clone(), &edits).unwrap();
    world
}

#[test]
fn what_is_put_in_a_container_that_another_runtime_removes_lies_where_that_stood() {
    let fill = |world: &mut ItemWorld| world.put_in("a", "bag").unwrap();
    let remove = |world: &mut ItemWorld| drop(world.remove("bag").unwrap());
    let forget = |world: &mut ItemWorld| world.forget("bag").unwrap();
    let all_lands = world("moved:k|bag,,bag");
    for start in [all_lands.clone().among_other_lands(), all_lands] {
        for mut merged in [
            crossed(&start, fill, remove),
            crossed(&start, remove, fill),
            crossed(&start, fill, forget),
            crossed(&start, forget, fill),
        ] {
            assert_eq!(merged.get("bag"), None);
            assert_eq!(merged.take_edits()[0].entry.as_deref(), Some("_s|a,,rock,,500,500"));
        }
    }
}

#[test]
fn two_containers_that_are_put_into_each_other_stay_in_the_world() {
    let merged = crossed(
        &world("moved:"),
        |world| world.put_in("k", "box").unwrap(),
        |world| world.put_in("box", "k").unwrap(),
    );
    let near = merged.around(LandKey::new(5, 5));
    assert!(["box", "c", "k", "p", "z"].iter().all(|id| near.iter().any(|it| it.id == *id)));
}

#[test]
fn a_merge_leaves_the_faults_that_a_list_came_with() {
    let merged = crossed(
        &world("moved:nowhere|q,,gem"),
        |world| world.put_in("a", "_me").unwrap(),
        |world| world.put_in("y", "_me").unwrap(),
    );
    assert_eq!(merged.get("q").unwrap().list, "nowhere");
}

#[test]
fn any_edits_that_cross_leave_a_sound_list() {
    const IDS: [&str; 8] = ["a", "k", "p", "c", "t", "n", "box", "z"];
    let play = |seed| {
        move |world: &mut ItemWorld| {
            let mut random = fastrand::Rng::with_seed(seed);
            for _ in 0..5 {
                let [id, other] = [(); 2].map(|()| IDS[random.usize(..IDS.len())]);
                let new = Item { parent: Some(other), ..Item::new("", id, "coin") };
                // An edit that is refused changes nothing.
                let _ = match random.u8(..5) {
                    0 => world.remove(id).map(drop),
                    1 => world.add(new).map(drop),
                    _ => world.put_in(id, other),
                };
            }
        }
    };
    for seed in 0..500 {
        let merged = crossed(&world("moved:"), play(seed), play(seed + 1000));
        let findings = ItemList::check(&merged.moved().to_text().unwrap(), Some(&village()));
        assert!(!findings.iter().any(|it| it.is_error()), "seed {seed}: {findings:?}");
    }
}

#[test]
fn a_fresh_id_starts_with_a_letter() {
    let mut world = world("moved:");
    for _ in 0..200 {
        let id = world.add(Item::new("", "_me", "coin")).unwrap();
        assert!(id.starts_with(char::is_alphabetic), "{id}");
    }
}

#[test]
fn runtimes_with_different_salts_give_different_fresh_ids() {
    let fresh = |salt| world("moved:").watched(salt).add(Item::new("", "_me", "coin")).unwrap();
    assert_ne!(fresh(1), fresh(2));
}
