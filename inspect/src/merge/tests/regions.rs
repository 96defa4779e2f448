use sov_savefmt::{Layer, Point, Resource};

use super::edits::plain;
use super::{assert_same, causes, merged};
use crate::merge::Side::{Ours, Theirs};
use crate::merge::merge_saves;

#[test]
fn different_layers_of_one_tile_merge() {
    let ours = plain().reshape([40, 20], 12.0, 0.2);
    let theirs = plain().claim([40, 20], 6.0, Some(0)).deposit([42, 20], 4.0, Resource::Iron);
    let merged = merged(&plain(), &ours, &theirs, Ours);
    assert_eq!(merged.conflicts, []);
    assert_same(&merged.save, &theirs.reshape([40, 20], 12.0, 0.2));
}

#[test]
fn overlapping_terrain_edits_are_one_region_whose_points_follow_the_winner() {
    let base = plain().point([24, 12], 3.0);
    let ours = base.clone().reshape([30, 15], 12.0, 0.2).point([24, 12], 9.0).point([28, 9], 1.0);
    let their_hill = base.clone().reshape([45, 15], 12.0, 0.1).point([52, 15], 5.0);
    let theirs = their_hill.clone().reshape([70, 40], 7.0, 0.1);

    let kept = merged(&base, &ours, &theirs, Ours);
    assert_eq!(causes(&kept.conflicts), ["region changed-twice"]);
    assert_same(&kept.save, &ours.clone().reshape([70, 40], 7.0, 0.1));
    let yielded = merged(&base, &ours, &theirs, Theirs);
    assert_eq!(causes(&yielded.conflicts), ["region changed-twice"]);
    assert_same(&yielded.save, &theirs);
}

#[test]
fn the_pieces_that_one_edit_displaces_are_one_region() {
    let ours = plain().reshape([40, 20], 18.0, 0.2);
    let theirs = plain().reshape([30, 20], 4.0, 0.1).reshape([50, 20], 4.0, 0.1);
    let merged = merged(&plain(), &ours, &theirs, Ours);
    assert_eq!(causes(&merged.conflicts), ["region changed-twice"]);
    assert_same(&merged.save, &ours);
}

#[test]
fn a_claim_on_sunken_land_loses_only_what_sank_or_undoes_all_of_the_sinking() {
    let ours = plain().reshape([70, 20], 10.0, -0.2);
    let theirs = plain().claim([64, 20], 9.0, Some(1));
    let kept = merged(&plain(), &ours, &theirs, Ours);
    assert_eq!(causes(&kept.conflicts), ["region layers-disagree"]);
    assert_same(&kept.save, &ours.clone().claim([64, 20], 9.0, Some(1)));
    assert_same(&merged(&plain(), &ours, &theirs, Theirs).save, &theirs);
}

#[test]
fn rival_claims_conflict_only_where_they_overlap() {
    let [ours, theirs] =
        [(65, 0), (72, 1)].map(|(x, owner)| plain().claim([x, 20], 5.0, Some(owner)));
    let merged = merged(&plain(), &ours, &theirs, Ours);
    assert_eq!(causes(&merged.conflicts), ["region changed-twice"]);
    assert_same(&merged.save, &theirs.claim([65, 20], 5.0, Some(0)));
}

#[test]
fn a_new_river_keeps_its_bed_and_its_outlet_or_goes_whole() {
    let tributary = plain().river(20..21, 5..56, true);
    let (ridge, rerouted) =
        (plain().reshape([20, 10], 4.0, 0.3), plain().river(10..30, 56..57, false));
    for other in [ridge, rerouted] {
        let kept = merged(&plain(), &tributary, &other, Ours);
        assert_eq!(causes(&kept.conflicts), ["region river-broken"]);
        assert_same(&kept.save, &tributary);
        assert_same(&merged(&plain(), &tributary, &other, Theirs).save, &other);
    }
}

#[test]
fn a_new_point_does_not_drown() {
    let (ours, theirs) = (plain().point([70, 20], 4.0), plain().reshape([70, 20], 8.0, -0.3));
    for (winner, expected) in [(Ours, &ours), (Theirs, &theirs)] {
        let merged = merged(&plain(), &ours, &theirs, winner);
        assert_eq!(causes(&merged.conflicts), ["region point-lost"]);
        assert_same(&merged.save, expected);
    }
}

#[test]
fn a_flood_is_taken_with_its_sea_level_or_not_at_all() {
    let flooded = plain().flood(0.46).claim([40, 5], 3.0, Some(0));
    let inland = plain().reshape([10, 10], 6.0, 0.1);
    let both = merged(&plain(), &inland, &flooded, Ours);
    assert_eq!(both.conflicts, []);
    assert_same(&both.save, &flooded.clone().reshape([10, 10], 6.0, 0.1));

    let coast = plain().claim([70, 20], 5.0, Some(1));
    let dry = merged(&plain(), &coast, &flooded, Ours);
    assert_eq!(causes(&dry.conflicts), ["region layers-disagree whole-map", "key whole-map"]);
    assert_same(&dry.save, &coast.clone().claim([40, 5], 3.0, Some(0)));
    let wet = merged(&plain(), &coast, &flooded, Theirs);
    assert_same(&wet.save, &flooded.clone().claim([70, 20], 5.0, Some(1)));

    let lower = plain().flood(0.45);
    let rivals = merged(&plain(), &lower, &flooded, Ours);
    assert_eq!(
        causes(&rivals.conflicts),
        ["region layers-disagree whole-map", "key changed-twice"]
    );
    assert_same(&rivals.save, &lower.clone().claim([40, 5], 3.0, Some(0)));
}

#[test]
fn a_disagreement_that_a_side_made_is_no_conflict() {
    let mut ours = plain();
    ours.layers.set_value(Layer::Elevation, Point::new(5, 5), 0.1).unwrap();
    let mut theirs = plain();
    theirs.layers.set_value(Layer::Humidity, Point::new(5, 5), 0.125).unwrap();
    assert_eq!(merged(&plain(), &ours, &theirs, Ours).conflicts, []);
}

#[test]
fn with_no_base_every_difference_is_a_conflict_and_additions_are_kept() {
    let ours = plain().reshape([10, 10], 5.0, 0.1).nation(0, |it| it.name = "Ours".into());
    let theirs = plain().reshape([60, 40], 5.0, 0.1).key("note", "1");
    let merged = merge_saves(None, &ours, &theirs, Ours).unwrap();
    let expected = ["region changed-twice", "region changed-twice", "nation changed-twice"];
    assert_eq!(causes(&merged.conflicts), expected);
    assert_same(&merged.save, &ours.clone().key("note", "1"));
    assert_eq!(merge_saves(None, &ours, &ours, Theirs).unwrap().conflicts, []);
}
