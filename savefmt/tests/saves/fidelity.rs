use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{Layer, Point, Reading, Save, keys};

use crate::odd_saves::odd_save;

#[test]
fn up_then_down_gives_the_same_bytes() {
    for seed in 0..200 {
        let original = odd_save(seed, 1 + seed as usize % 23, 1 + seed as usize % 17);
        let small = Save::decode(&original).unwrap().encode(V2).unwrap();
        assert!(Save::decode(&small).unwrap().encode(V1).unwrap() == original, "seed {seed}");
    }
}

#[test]
fn long_trailing_bytes_and_long_names_survive() {
    let original = odd_save(1, 3, 3);
    let mut save = Save::decode(&original).unwrap();
    save.trailing = (0..2_500_000u32).map(|n| (n % 251) as u8).collect();
    save.header.set(keys::NAME, &"n".repeat(300_000)).unwrap();
    assert!(Save::decode(&save.encode(V2).unwrap()).unwrap() == save);
}

#[test]
fn a_single_tile_is_the_loaded_tile() {
    let original = odd_save(2, 4100, 150);
    let save = Save::decode(&original).unwrap();
    for file in [&original, &save.encode(V2).unwrap()] {
        for at in [Point::new(0, 0), Point::new(77, 64), Point::new(4099, 149)] {
            let reading = Reading::new(file);
            for layer in Layer::ALL {
                let alone = reading.value(layer, at, None).unwrap();
                assert_eq!(alone.to_bits(), save.layers.value(layer, at).unwrap().to_bits());
            }
            assert_eq!(format!("{:?}", reading.tile(at, None)), format!("{:?}", save.tile(at)));
        }
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let original = odd_save(3, 4100, 150);
    let save = Save::decode(&original).unwrap();
    let encode_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| save.encode(V2).unwrap())
    };
    assert!(encode_on(1) == encode_on(7));
}
