use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::UNCLAIMED;

const ODD_FLOATS: [u32; 10] = [
    0,
    1,
    0x8000_0000,
    0x3f80_0000,
    0x3f80_0001,
    0x2b80_0000,
    0x7f7f_ffff,
    0xff80_0000,
    0x7f80_0001,
    u32::MAX,
];

fn methods_for(layer: Layer) -> [u8; 3] {
    [STORED, REGIONS, if layer.is_float() { SMOOTH } else { SLOPES }]
}

/// Rolling ground from 0 to 1, made with exact arithmetic.
fn hills(x: usize, y: usize) -> f64 {
    let wave = |turns: f64| {
        let phase = turns.fract() * 2.0 - 1.0;
        3.0 * phase * (1.0 - phase * phase) * (1.0 - phase * phase)
    };
    let (x, y) = (x as f64 / 700.0, y as f64 / 600.0);
    0.5 + 0.25 * wave(x + 0.3 * y) + 0.25 * wave(y + 0.1) * wave(x + 0.7)
}

fn band_of(layer: Layer, width: usize, rows: usize, tile: impl FnMut(usize) -> u32) -> Vec<u8> {
    let bytes = |tile: u32| tile.to_le_bytes().into_iter().take(layer.tile_bytes());
    (0..width * rows).map(tile).flat_map(bytes).collect()
}

/// Hills, terraces or zeros, with a random share of odd and arbitrary tiles.
fn varied_band(layer: Layer, width: usize, rows: usize, seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let (ground, rarity) = (rng.u8(..3), 1 << rng.u32(..12));
    band_of(layer, width, rows, |index| {
        let height = hills(index % width * 5, index / width * 5);
        match (rng.u32(..rarity), ground) {
            (0, _) if rng.bool() => ODD_FLOATS[rng.usize(..ODD_FLOATS.len())],
            (0, _) => rng.u32(..) >> rng.u32(..32),
            (_, 0) if layer.is_float() => (height as f32).to_bits(),
            (_, 0) => (height * 600.0 - 250.0) as u32,
            (_, 1) => (height * 9.0) as u32,
            _ => 0,
        }
    })
}

fn decoded(layer: Layer, width: usize, encoded: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut band = vec![0xa5; length];
    decode(layer, width, encoded, &mut band).ok().map(|()| band)
}

/// The encoded length of a band that is shown to survive.
fn checked_length(layer: Layer, width: usize, band: &[u8]) -> usize {
    let encoded = encode(layer, width, band);
    assert!(decoded(layer, width, &encoded, band.len()).as_deref() == Some(band));
    encoded.len()
}

fn shapes() -> impl Strategy<Value = (Layer, usize, usize)> {
    let layers = prop::sample::select(Layer::ALL.to_vec());
    (layers, prop_oneof![1..6usize, 6..260usize], prop_oneof![1..6usize, 60..135usize])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_method_returns_every_bit((layer, width, rows) in shapes(), seed: u64) {
        let band = varied_band(layer, width, rows, seed);
        for method in methods_for(layer) {
            let encoded = encode_as(method, layer, width, &band);
            let result = decoded(layer, width, &encoded, band.len());
            prop_assert!(result.as_ref() == Some(&band), "method {}", method);
        }
        prop_assert!(checked_length(layer, width, &band) <= band.len() + 1);
    }
}

#[test]
fn rejects_every_truncation_and_extension() {
    for layer in [Layer::Elevation, Layer::ResourceDensity] {
        let band = varied_band(layer, 20, 9, 5);
        for method in methods_for(layer) {
            let mut encoded = encode_as(method, layer, 20, &band);
            for length in 0..encoded.len() {
                assert_eq!(decoded(layer, 20, &encoded[..length], band.len()), None);
            }
            encoded.push(0);
            assert_eq!(decoded(layer, 20, &encoded, band.len()), None);
        }
    }
}

/// A flip among plain bits is a valid stream of other tiles; only the frame's checksum sees it.
#[test]
fn survives_every_flipped_bit_and_wrong_shape() {
    for (layer, seed) in [(Layer::Elevation, 3), (Layer::Elevation, 5), (Layer::BiomeIds, 5)] {
        let band = varied_band(layer, 12, 6, seed);
        for method in &methods_for(layer)[1..] {
            let encoded = encode_as(*method, layer, 12, &band);
            let is_refused = |bit: &usize| {
                let mut damaged = encoded.clone();
                damaged[bit / 8] ^= 1 << (bit % 8);
                decoded(layer, 12, &damaged, band.len()).is_none()
            };
            assert!((0..encoded.len() * 8).filter(is_refused).count() > encoded.len());
            assert_eq!(decoded(layer, 12, &encoded, band.len() * 50), None);
        }
    }
}

#[test]
fn noise_is_stored_and_one_value_is_stored_once() {
    let mut rng = Rng::with_seed(1);
    for layer in Layer::ALL {
        let noise = band_of(layer, 100, 30, |_| rng.u32(..));
        assert_eq!(checked_length(layer, 100, &noise), noise.len() + 1);
        let uniform = band_of(layer, 100, 30, |_| UNCLAIMED.into());
        assert_eq!(checked_length(layer, 100, &uniform), 1 + layer.tile_bytes());
    }
}

#[test]
fn smooth_floats_take_under_three_bits_a_tile_and_a_cliff_adds_little() {
    let length = |cliff: f64| {
        let band = band_of(Layer::Humidity, 1000, 64, |index| {
            let (x, y) = (index % 1000, index / 1000);
            ((hills(x, y) * 0.9 + if x > 400 + 2 * y { cliff } else { 0.0 }) as f32).to_bits()
        });
        checked_length(Layer::Humidity, 1000, &band)
    };
    let (plain, with_cliff) = (length(0.0), length(0.05));
    assert!(plain < 64_000 * 3 / 8 && with_cliff < plain + 64 * 12, "{plain}, {with_cliff}");
}

/// The bytes of a 2000x2000 layer of changes: `count` discs of `radius`, each of one of 12 values.
fn length_of_changes(layer: Layer, count: usize, radius: usize) -> usize {
    let mut rng = Rng::with_seed(7);
    let mut changes = vec![0; 2000 * 2000];
    for _ in 0..count {
        let (left, top, value) = (rng.usize(..1800), rng.usize(..1800), UNCLAIMED ^ rng.u8(..12));
        for (x, y) in (0..=2 * radius).flat_map(|x| (0..=2 * radius).map(move |y| (x, y))) {
            if x.abs_diff(radius).pow(2) + y.abs_diff(radius).pow(2) <= radius * radius {
                changes[(top + y) * 2000 + left + x] = value;
            }
        }
    }
    assert!(changes.iter().filter(|&&change| change != 0).count() >= 40_000);
    changes.chunks(band_rows(2000) * 2000).map(|band| checked_length(layer, 2000, band)).sum()
}

#[test]
fn forty_thousand_changed_tiles_of_territory_are_tiny() {
    assert!(length_of_changes(Layer::Ownership, 12, 34) < 2_000);
    assert!(length_of_changes(Layer::Ownership, 520, 5) < 8_000);
}
