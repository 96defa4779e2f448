use sov_savefmt::{FormatVersion, Layer, Meta, keys};
use sov_worldgen::{Recipe, generate_save};

use super::edits::{Draft, SIZE, plain};
use super::{assert_same, causes, merged};
use crate::merge::Side::{Ours, Theirs};

#[test]
fn fields_merge_and_only_the_one_changed_twice_conflicts() {
    let edit = |name: &'static str| move |it: &mut sov_savefmt::Nation| it.name = name.into();
    let ours = plain().nation(0, edit("Ours")).nation(0, |it| it.stats.economy = 1.0);
    let theirs = plain().nation(0, edit("Theirs")).nation(0, |it| it.stats.military = 2.0);
    let merged = merged(&plain(), &ours, &theirs, Theirs);
    assert_eq!(merged.conflicts.len(), 1);
    assert_eq!(merged.conflicts[0].subject.to_string(), "nation 0 (Theirs), name");
    assert_same(&merged.save, &theirs.nation(0, |it| it.stats.economy = 1.0));
}

#[test]
fn both_sides_found_a_nation_and_theirs_is_renumbered() {
    let (ours, theirs) =
        (plain().found("North", [70, 10], 4.0), plain().found("South", [70, 40], 4.0));
    for winner in [Ours, Theirs] {
        let merged = merged(&plain(), &ours, &theirs, winner);
        assert_eq!(merged.conflicts, []);
        assert_same(&merged.save, &ours.clone().found("South", [70, 40], 4.0));
        assert!(
            matches!(&merged.renumbered[..], [it] if (it.side, it.from, it.to) == (Theirs, 2, 3))
        );
    }
}

#[test]
fn a_nation_that_both_founded_alike_is_one_nation() {
    let ours = plain().found("North", [70, 10], 4.0).found("South", [70, 40], 4.0);
    let merged = merged(&plain(), &ours, &plain().found("South", [70, 40], 4.0), Ours);
    assert_eq!(merged.conflicts, []);
    assert_same(&merged.save, &ours);
}

#[test]
fn a_new_nation_that_loses_its_capital_moves_it_or_with_no_land_is_left_out() {
    let ours = plain().found("Small", [70, 10], 2.0);
    let theirs = plain().found("Large", [70, 10], 5.0);
    let kept = merged(&plain(), &ours, &theirs, Ours);
    assert_eq!(causes(&kept.conflicts), ["region changed-twice", "nation capital-lost"]);
    let capital = kept.save.header.nations().unwrap().unwrap()[3].capital;
    assert_eq!(kept.save.layers.bytes(Layer::Ownership)[capital], 3);

    let yielded = merged(&plain(), &ours, &theirs, Theirs);
    assert_eq!(yielded.conflicts[1].subject.to_string(), "nation (Small)");
    assert_same(&yielded.save, &theirs);
}

#[test]
fn a_capital_does_not_move_to_land_that_the_other_side_sank_or_gave_away() {
    let moved = plain().capital(1, [50, 10]);
    let (sunk, given) =
        (plain().reshape([50, 10], 6.0, -0.4), plain().claim([50, 10], 4.0, Some(0)));
    for other in [&sunk, &given] {
        let stayed = merged(&plain(), other, &moved, Ours);
        assert_eq!(causes(&stayed.conflicts), ["nation capital-lost"]);
        assert_same(&stayed.save, other);
    }
    let unsunk = merged(&plain(), &moved, &sunk, Ours);
    assert_eq!(causes(&unsunk.conflicts), ["region capital-lost"]);
    assert_same(&unsunk.save, &moved);
    assert_same(&merged(&plain(), &moved, &given, Ours).save, &given.clone().capital(1, [50, 10]));
}

#[test]
fn a_capital_that_one_side_conquered_where_it_stood_is_no_conflict() {
    let mut conquered = plain();
    conquered.layers.set_value(Layer::Ownership, sov_savefmt::Point::new(45, 30), 0.0).unwrap();
    let base = plain();
    let merged = merged(&base, &base, &conquered, Ours);
    assert_eq!(merged.conflicts, []);
    assert_same(&merged.save, &conquered);
}

#[test]
fn a_capital_that_fled_an_edit_returns_when_the_edit_is_undone() {
    let (ours, theirs) =
        (plain().reshape([52, 30], 6.0, 0.2), plain().reshape([45, 30], 8.0, -0.4));
    assert_ne!(theirs.nations()[1].capital, ours.nations()[1].capital);
    assert_same(&merged(&plain(), &ours, &theirs, Ours).save, &ours);
    assert_same(&merged(&plain(), &ours, &theirs, Theirs).save, &theirs);
}

#[test]
fn a_removed_nation_conflicts_with_any_change_of_owners() {
    let mut ours = plain();
    ours.layers
        .bytes_mut(Layer::Ownership)
        .unwrap()
        .iter_mut()
        .filter(|it| **it == 1)
        .for_each(|it| *it = 255);
    ours.set_nations(&plain().nations()[..1]).unwrap();
    let hill = merged(&plain(), &ours, &plain().reshape([9, 9], 4.0, 0.1), Theirs);
    assert_eq!((hill.conflicts.len(), hill.save.header.nation_count()), (0, Some(1)));

    let theirs = plain().claim([70, 10], 3.0, Some(1));
    for (winner, expected) in [(Ours, &ours), (Theirs, &theirs)] {
        let merged = merged(&plain(), &ours, &theirs, winner);
        assert_eq!(causes(&merged.conflicts), ["region nations-differ", "key nations-differ"]);
        assert_same(&merged.save, expected);
    }
}

#[test]
fn a_base_from_the_game_stands_for_the_nations_of_its_seed() {
    let meta = Meta { id: "a".into(), name: "Game".into(), seed: 8.into(), created_at: 5 };
    let [base, listed] = [FormatVersion::V1, FormatVersion::V2].map(|version| {
        Draft(generate_save(&meta, &Recipe::classic(SIZE), version, &|_| ()).unwrap())
    });
    assert_eq!(base.header.raw(keys::NATIONS), None);
    let ours = listed.clone().nation(0, |it| it.name = "Ours".into());
    let theirs = listed.nation(0, |it| it.color = [1, 2, 3]);
    let merged = merged(&base, &ours, &theirs, Ours);
    assert_eq!(merged.conflicts, []);
    assert_same(&merged.save, &theirs.nation(0, |it| it.name = "Ours".into()));
}
