//! Features of worlds that are drawn by hand, generated, or random.

use std::collections::HashSet;

use sov_savefmt::{Grid, Layer, Rect, Save, Size, UNCLAIMED, World};
use sov_worldgen::{Recipe, generate};

use super::labels::{Label, Subject, Viewport, place};
use super::line::{centre_of, distance, evenly, length, tile_under};
use super::*;
use crate::render::Scene;
use crate::render::samples::{lopsided_world, nation, save_of};

pub(super) fn earthlike(seed: u64) -> World {
    let mut recipe = Recipe::preset("earthlike").unwrap();
    recipe.merge_text(r#"{"map": {"width": 600, "height": 400}}"#).unwrap();
    generate(&seed.into(), &recipe, &|_| {}).unwrap()
}

pub(super) fn features_of(save: &Save) -> Features {
    Scene::of_save(save).features().unwrap().clone()
}

fn fill<T: Copy>(grid: &mut Grid<T>, tiles: Rect, value: T) {
    tiles.rows().for_each(|y| grid.row_mut(y)[tiles.columns()].fill(value));
}

#[test]
fn outlines_enclose_their_tiles_and_neighbours_share_them() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..40 {
        let mut world = lopsided_world();
        let owners = [0, 0, 0, 1, UNCLAIMED, 2];
        world.ownership.tiles_mut().fill_with(|| owners[random.usize(..4 + round % 3)]);
        let scene = Scene::of_world(&world);
        let region = if round % 2 == 0 { world.size().bounds() } else { Rect::new(7, 3, 20, 15) };
        let mut steps = HashSet::new();
        for nation in &scene.features().unwrap().nations {
            let polygons = scene.outline(&nation.area, region);
            let tiles: i64 = polygons.iter().flat_map(|it| &it.rings).map(Ring::tiles).sum();
            assert_eq!(tiles as usize, nation.area.within(region).tiles());
            for (index, ring) in polygons.iter().flat_map(|it| it.rings.iter().enumerate()) {
                assert_eq!(ring.tiles() > 0, index == 0);
                assert_eq!(
                    HashSet::<Point>::from_iter(ring.corners()).len(),
                    ring.corners().count() - 1
                );
            }
            let stretches = polygons.iter().flat_map(Polygon::stretches);
            let shared = stretches.filter(|it| it.beyond.is_some_and(|side| side.owner.is_some()));
            steps.extend(shared.flat_map(|it| it.corners.windows(2)).map(|it| (it[0], it[1])));
        }
        assert!(!steps.is_empty() && steps.iter().all(|&(from, to)| steps.contains(&(to, from))));
    }
}

#[test]
fn a_broad_band_is_one_river_and_a_level_patch_is_a_lake() {
    let mut world = lopsided_world();
    world.river_mask.tiles_mut().fill(0);
    fill(&mut world.river_mask, Rect::new(0, 15, 37, 3), 1);
    fill(&mut world.river_mask, Rect::new(30, 2, 6, 5), 1);
    fill(&mut world.elevation, Rect::new(30, 2, 6, 5), 0.6);
    let features = features_of(&save_of(world));
    let lakes = features.of_kind(PlaceKind::Lake).map(|it| it.area().unwrap().bounds());
    assert_eq!(Vec::from_iter(lakes), [Rect::new(30, 2, 6, 5)]);
    let [river] = Vec::from_iter(features.of_kind(PlaceKind::River))[..] else {
        panic!("not one river")
    };
    let Course { line, widths, mouth, .. } = river.course().unwrap();
    assert_eq!(*mouth, Mouth::Sea);
    assert!(line[0].x > 34.0 && line[line.len() - 1].x < 9.5, "{line:?}");
    assert_eq!((line[line.len() / 2].y, widths[line.len() / 2]), (16.5, 3.0));
}

#[test]
fn generated_rivers_run_down_to_water_and_cover_their_tiles() {
    (0..12).for_each(|seed| check_rivers(&earthlike(seed)));
    check_rivers(&world_with_a_forked_mouth());
}

/// A brook joins the great river at 202,160 where that meets the sea.
fn world_with_a_forked_mouth() -> World {
    let recipe = Recipe::preset("earthlike").unwrap().with_size(Size::new(700, 450));
    generate(&913.into(), &recipe, &|_| {}).unwrap()
}

fn check_rivers(world: &World) {
    let scene = Scene::of_world(world);
    let features = scene.features().unwrap();
    let (mut earlier, mut passed) = (Vec::<Position>::new(), HashSet::new());
    for river in features.of_kind(PlaceKind::River) {
        let Course { line, mouth, has_spring, .. } = river.course().unwrap();
        let end = line[line.len() - 1];
        match mouth {
            Mouth::Sea => assert!(!scene.terrain().is_land(tile_under(end))),
            Mouth::River => assert!(earlier.iter().any(|&it| distance(it, end) < 3.0)),
            Mouth::Land => panic!("the river at {} ends on dry land", river.at),
            _ => {}
        }
        if river.name.is_some() && *has_spring {
            assert!(world.elevation[tile_under(line[0])] >= world.elevation[river.at]);
        }
        earlier.extend(line);
        passed.extend(line.iter().map(|&it| tile_under(it)));
    }
    let lakes = Area::union(features.of_kind(PlaceKind::Lake).filter_map(Place::area));
    let wet =
        Vec::from_iter(scene.terrain().fresh_water().points().filter(|&at| !lakes.contains(at)));
    let is_passed = |at: &&Point| {
        let mut near = (0..25)
            .map(|it| Point::new((at.x + it % 5).wrapping_sub(2), (at.y + it / 5).wrapping_sub(2)));
        near.any(|it| passed.contains(&it))
    };
    assert!(wet.len() > 1000 && wet.iter().filter(is_passed).count() * 100 > wet.len() * 97);
}

const LETTER_WIDTH: f32 = 0.6;

fn even_width(text: &str, _: labels::Face) -> f32 {
    LETTER_WIDTH * text.chars().count() as f32
}

/// The middles of a label's letters.
fn letters(label: &Label) -> Vec<Position> {
    let advance = LETTER_WIDTH * label.size + label.spacing;
    let of_line = |line: &labels::Line| {
        let (count, fine) = (line.text.chars().count(), evenly(&line.baseline, 0.25));
        let start = (length(&line.baseline) - advance * (count - 1) as f32) / 2.0;
        Vec::from_iter((0..count).map(|letter| {
            let step = ((start + advance * letter as f32) * 4.0) as usize;
            line::Heading::new(fine[step], fine[step], fine[step + 2])
                .reach(0.0, -0.34 * label.size)
        }))
    };
    label.lines.iter().flat_map(of_line).collect()
}

#[test]
fn labels_lie_on_what_they_name_never_overlap_and_grow_in_number() {
    for seed in [1, 7] {
        let features = features_of(&save_of(earthlike(seed)));
        let mut counts = Vec::new();
        for scale in [1, 2, 6] {
            let viewport =
                Viewport::new(Rect::new(0, 0, 600, 400), Size::new(600 * scale, 400 * scale));
            let labels = place(&features, &viewport, &even_width);
            let all = Vec::from_iter(labels.iter().map(|label| (label, letters(label))));
            for (index, (label, letters)) in all.iter().enumerate() {
                assert!(letters.iter().all(|&at| at.x > 0.0
                    && at.y > 0.0
                    && viewport.pixels.contains(tile_under(at))));
                for (other, theirs) in &all[..index] {
                    let is_clear = |&a: &Position| {
                        theirs.iter().all(|&b| distance(a, b) > 0.5 * (label.size + other.size))
                    };
                    assert!(letters.iter().all(is_clear), "{label:?} meets {other:?}");
                }
                let tiles = Vec::from_iter(letters.iter().map(|&it| viewport.position_of(it)));
                let off = |area: &Area| {
                    Vec::from_iter(tiles.iter().map(|&it| area.nearest(tile_under(it)).unwrap().0))
                };
                let off_line = |line: &[Position]| {
                    Vec::from_iter(tiles.iter().map(|&at| {
                        line.iter().map(|&it| distance(at, it)).fold(f32::MAX, f32::min)
                    }))
                };
                let (offs, is_all_on_it) = match label.subject {
                    Subject::Nation(number) => {
                        let area = &features.nation(number).unwrap().area;
                        let offs = off(area);
                        // Only a nation that is narrower than its name may have that beside it.
                        let width = letters.len() as f32 * LETTER_WIDTH * viewport.type_size;
                        let has_room = area.breadth() * scale as f32 > width;
                        let on_it = offs.iter().filter(|&&off| off == 0.0).count();
                        assert!(!has_room || 2 * on_it > offs.len(), "{offs:?}: {label:?}");
                        (offs, has_room)
                    }
                    Subject::Place(index) => match &features.places[index] {
                        Place { shape: Shape::Area(area), kind, .. } => {
                            (off(area), [PlaceKind::Sea, PlaceKind::Range].contains(kind))
                        }
                        Place { shape: Shape::Course(course), .. } => {
                            (off_line(&course.line), true)
                        }
                        Place { at, .. } => (off_line(&[centre_of(*at)]), false),
                    },
                };
                let is_near = |off: &f32| off * (scale as f32) < 4.0 * viewport.type_size;
                assert!(
                    if is_all_on_it { offs.iter().all(is_near) } else { offs.iter().any(is_near) },
                    "{label:?}"
                );
            }
            counts.push(labels.len());
        }
        assert!(counts[0] > 10 && counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
    }
}

#[test]
fn a_nation_of_two_pieces_is_named_twice_only_if_they_are_far_apart() {
    for (second, names) in [(Rect::new(210, 100, 100, 90), 1), (Rect::new(480, 280, 100, 90), 2)] {
        let mut world = earthlike(1);
        world.ownership.tiles_mut().fill(UNCLAIMED);
        for piece in [Rect::new(100, 100, 100, 90), second] {
            fill(&mut world.ownership, piece, 0);
        }
        world.nations = vec![nation("Avalon", 600 * 105 + 105)];
        let viewport = Viewport::new(world.size().bounds(), world.size());
        let labels = place(Scene::of_world(&world).features().unwrap(), &viewport, &even_width);
        assert_eq!(labels.iter().filter(|it| it.subject == Subject::Nation(0)).count(), names);
    }
}

#[test]
fn a_close_up_names_open_sea_but_no_channel_of_an_ocean() {
    let features = features_of(&save_of(world_with_a_forked_mouth()));
    let sea_at = |x, y| {
        let has_it = |it: &Place| it.area().is_some_and(|it| it.contains(Point::new(x, y)));
        Subject::Place(features.places.iter().position(has_it).unwrap())
    };
    for (region, sea, is_named) in [
        (Rect::new(250, 150, 180, 120), sea_at(370, 340), false),
        (Rect::new(250, 150, 180, 120), sea_at(355, 202), true),
        (Rect::new(150, 120, 110, 130), sea_at(211, 61), true),
        (Rect::new(600, 140, 24, 24), sea_at(610, 151), true),
    ] {
        for scale in [8, 20] {
            let pixels = Size::new(region.size.width * scale, region.size.height * scale);
            let labels = place(&features, &Viewport::new(region, pixels), &even_width);
            assert_eq!(labels.iter().any(|it| it.subject == sea), is_named, "{region}, {scale}");
        }
    }
}

#[test]
fn lost_tiles_belong_to_no_nation() {
    let mut world = lopsided_world();
    fill(&mut world.ownership, Rect::new(0, 20, 40, 4), 0);
    let lost = [sov_savefmt::TileRun { layer: Layer::Ownership, tiles: 800..960 }];
    let scene = Scene::of_world(&world).with_lost(lost.into_iter().collect());
    assert_eq!(scene.features().unwrap().nations[0].area.bounds(), Rect::new(20, 2, 5, 5));
}
