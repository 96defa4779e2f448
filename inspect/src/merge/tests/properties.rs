use std::ops::Range;

use fastrand::Rng;
use sov_savefmt::{Layer, Point, Resource, TileSet, Vector};

use super::edits::{Draft, SIZE, every_tile, plain};
use super::{assert_same, merged};
use crate::merge::{Side, Subject};

/// One to four edits whose middles are in `columns`. Unless they must stay `local`, they may found
/// nations and move the sea.
fn edited(mut draft: Draft, random: &mut Rng, columns: Range<usize>, local: bool) -> Draft {
    for _ in 0..random.usize(1..5) {
        let at @ [x, y] = [random.usize(columns.clone()), random.usize(..SIZE.height)];
        let (radius, nation) = (2.0 + 8.0 * random.f32(), random.usize(..draft.nations().len()));
        let is_capital =
            draft.nations().iter().any(|it| it.capital == SIZE.index_of(Point::new(x, y)));
        let is_free = draft.is_land(Point::new(x, y)) && !is_capital;
        draft = match random.u8(..if local { 7 } else { 12 }) {
            0..=2 => draft.reshape(at, radius, random.f32() * 0.7 - 0.4),
            3 => draft.claim(at, radius, random.bool().then_some(nation as u8)),
            4 => draft.deposit(at, radius, Resource::ALL[random.usize(1..8)]),
            5 => draft.river(x..x + 1, y..56, true),
            6 if is_free => draft.point(at, random.u8(..10).into()),
            7 | 8 if is_free => draft.found(&format!("At {x},{y}"), at, radius),
            9 | 10 if is_free => draft.capital(nation, at),
            11 => draft.flood(0.25 + random.f64() / 4.0),
            _ => draft.key(&format!("note{x}"), &y.to_string()),
        };
    }
    draft
}

fn anywhere(draft: Draft, random: &mut Rng) -> Draft {
    edited(draft, random, 35..85, false)
}

#[test]
fn merging_with_an_unchanged_or_equal_side_gives_the_other() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let base = anywhere(plain(), random);
        let changed = anywhere(base.clone(), random);
        for (ours, theirs) in [(&base, &changed), (&changed, &base), (&changed, &changed)] {
            let merged = merged(&base, ours, theirs, Side::ALL[seed as usize % 2]);
            assert_eq!(merged.conflicts, [], "seed {seed}");
            assert_same(&merged.save, &changed);
        }
    }
}

#[test]
fn changes_far_apart_commute_and_equal_one_made_after_the_other() {
    for seed in 0..40 {
        let west = |draft| edited(draft, &mut Rng::with_seed(seed), 0..5, true);
        let east = |draft| edited(draft, &mut Rng::with_seed(seed + 1000), 58..96, true);
        let (west_only, east_only, both) = (west(plain()), east(plain()), east(west(plain())));
        for (ours, theirs) in [(&west_only, &east_only), (&east_only, &west_only)] {
            let merged = merged(&plain(), ours, theirs, Side::Ours);
            assert_eq!(merged.conflicts, [], "seed {seed}");
            assert_same(&merged.save, &both);
        }
    }
}

#[test]
fn any_two_sides_give_a_sound_world_whose_regions_are_whole() {
    let mut with_regions = 0;
    for seed in 0..300 {
        let (random, base) = (&mut Rng::with_seed(seed), plain());
        let sides = [(); 2].map(|()| anywhere(plain(), random));
        for winner in Side::ALL {
            let merged = merged(&base, &sides[0], &sides[1], winner);
            let regions = merged.conflicts.iter().filter_map(|it| match &it.subject {
                Subject::Region(region) => Some(region.tiles.to_vec()),
                _ => None,
            });
            let settled = TileSet::from_iter(regions.flatten());
            with_regions += usize::from(!settled.is_empty());
            let result = Draft(merged.save.into_owned().unwrap());
            let [won, lost] = [winner, winner.other()].map(|side| &sides[side as usize]);

            for (number, nation) in result.nations().iter().enumerate() {
                let owner = result.layers.bytes(Layer::Ownership)[nation.capital];
                assert_eq!(
                    (owner, &nation.id),
                    (number as u8, &format!("nation-{number}")),
                    "seed {seed}"
                );
            }
            let points = result.header.points().unwrap();
            assert!(points.iter().all(|it| result.is_land(it.position())), "seed {seed}");
            check_tiles([&base, won, lost, &result], &settled, seed);
        }
    }
    assert!((150..450).contains(&with_regions), "{with_regions} of 600 had regions");
}

/// The result is the winner's in `settled`, has both sides' changes elsewhere, and takes no part of
/// a change in elevation without the part next to it.
fn check_tiles(saves: [&Draft; 4], settled: &TileSet, seed: u64) {
    let nations = saves.map(Draft::nations);
    for at in every_tile() {
        let is_settled = settled.has(SIZE.index_of(at));
        for layer in Layer::ALL.into_iter().filter(|&layer| layer != Layer::Ownership) {
            let [base, won, lost, result] = saves.map(|it| it.layers.value(layer, at).unwrap());
            let expected = if is_settled || won != base { won } else { lost };
            assert_eq!(result, expected, "seed {seed}: {layer} at {at}");
        }
        let [base, won, lost, result] = [0, 1, 2, 3].map(|save| {
            saves[save].tile(at).unwrap().owner.map(|it| &nations[save][usize::from(it)].name)
        });
        assert_eq!(result, if is_settled || won != base { won } else { lost }, "seed {seed}: {at}");

        let is_reshaped = |at| {
            let [base, _, lost, _] = saves.map(|it| it.layers.value(Layer::Elevation, at).unwrap());
            lost != base
        };
        for next in
            [(1, 0), (0, 1)].into_iter().filter_map(|(x, y)| SIZE.step(at, Vector::new(x, y)))
        {
            let is_cut = is_settled != settled.has(SIZE.index_of(next));
            assert!(
                !(is_cut && is_reshaped(at) && is_reshaped(next)),
                "seed {seed}: cliff at {at}"
            );
        }
    }
}
