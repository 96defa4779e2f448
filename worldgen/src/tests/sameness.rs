//! The same bits, whatever computes them.

use sov_savefmt::{Layer, Size, World};

use super::{instruction_sets, odd_recipe, vectors};
use crate::job::Job;
use crate::{Recipe, classic, generate};

#[track_caller]
fn assert_same(a: &World, b: &World, what: impl std::fmt::Debug) {
    for layer in Layer::ALL {
        assert!(a.layer_bytes(layer) == b.layer_bytes(layer), "{layer} with {what:?}");
    }
    assert!(a == b, "{what:?}");
}

/// Several bands high, with a lowered sea.
fn tall_recipe() -> Recipe {
    let mut recipe = vectors::cases()["every-knob"].recipe().with_size(Size::new(333, 1001));
    recipe.map.min_land_ratio = 0.8;
    recipe
}

#[test]
fn every_instruction_set_gives_the_same_world() {
    for recipe in (0..8).map(odd_recipe).chain([tall_recipe()]) {
        let seed = 9.into();
        let expected = generate(&seed, &recipe, &|_| ()).unwrap();
        for simd in instruction_sets() {
            let job = Job { simd, ..Job::new(&seed, &recipe) };
            let world = classic::generate(&job, &|_| (), &mut Default::default()).unwrap();
            assert_same(&world, &expected, simd);
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_world() {
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| generate(&9.into(), &tall_recipe(), &|_| ()).unwrap())
    });
    assert_same(&one, &two, "2 threads");
    assert_same(&one, &seven, "7 threads");
}
