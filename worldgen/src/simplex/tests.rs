use proptest::prelude::*;
use sov_savefmt::{Point, Rect, Size};

use super::*;
use crate::tests::{instruction_sets, seeded};

#[test]
fn the_plain_formula_gives_the_games_values() {
    let positions = [(0.3, 0.7), (12.345, -6.789), (-300.25, 700.125), (1.5992, 1.5992)];
    let values = |seed: &str, label| {
        let simplex = Simplex::new(&seed.parse().unwrap(), label);
        positions.map(|(u, v)| simplex.at(u, v))
    };
    assert_eq!(
        values("42", "elevation"),
        [0.4011918225964664, -0.5449663351157007, 0.1677093734475674, 0.0037591088781404216]
    );
    assert_eq!(
        values("Île 龍 🐉", "spawn"),
        [0.5209244242299992, 0.5159950457699083, -0.10374236923210964, -0.0037591088781404216]
    );
}

/// Round frequencies put tiles exactly on the triangles' edges.
fn octaves() -> impl Strategy<Value = Octaves> {
    let scale = prop_oneof![
        (-14.0..1.0).prop_map(|exponent| 10_f64.powf(exponent)),
        (-3.5..-0.5).prop_map(|exponent| 10_f64.powf(exponent)),
        prop::sample::select(vec![0.0, 0.004, 0.01, 0.025, 0.1, 0.125, 0.25, -0.02]),
    ];
    let lacunarity = prop_oneof![Just(2.0), -3.0..3.0];
    (scale, 1..5_usize, 0.0..1.5, lacunarity).prop_map(|(scale, count, persistence, lacunarity)| {
        Octaves { scale, count, persistence, lacunarity }
    })
}

fn coordinate() -> impl Strategy<Value = usize> {
    prop_oneof![Just(0), 0..300_usize, 0..32_000_usize]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn runs_equal_the_plain_formula(
        seed: u32, octaves in octaves(), x in coordinate(), y in coordinate(), length in 0..700_usize,
    ) {
        let mut buffer = RowBuffer::default();
        for simd in instruction_sets() {
            let noise = Fractal::new(&u64::from(seed).into(), "test", octaves).on(simd);
            let plain = (x..x + length).map(|x| noise.level(x as f64, y as f64));
            prop_assert!(noise.levels(x..x + length, y, &mut buffer).iter().copied().eq(plain), "{simd:?}");
        }
    }

    #[test]
    fn near_sums_keep_well_within_their_bound(
        seed: u32, octaves in [octaves(), octaves()], weight in -2.0..2.0, x in coordinate(),
        y in coordinate(), corner in coordinate(), width in 0..800_usize, height in 1..7_usize,
    ) {
        let mut buffer = NearBuffer::default();
        for simd in instruction_sets() {
            let noises = [(octaves[0], 1.0), (octaves[1], weight)].map(|(octaves, weight)| {
                let noise = Fractal::new(&u64::from(seed).into(), "test", octaves).on(simd);
                (noise.counted_from(Point::new(corner, corner / 2)), weight)
            });
            let bound = near_error(&noises, Size::new(x + width, y + height));
            for block in blocks(Rect::new(x, y, width, height)) {
                for (y, sums) in buffer.sum(&noises, block) {
                    for (near, x) in sums.iter().zip(block.columns()) {
                        let levels = noises.iter().map(|it| it.0.level(x as f64, y as f64) * it.1);
                        let error = (near - levels.sum::<f64>()).abs();
                        prop_assert!(error <= bound / 4.0, "{simd:?}: {error} of {bound} at {x}");
                    }
                }
            }
        }
    }

    #[test]
    fn estimates_keep_within_their_bound(
        seed: u32, octaves in octaves(), x in coordinate(), y in coordinate(), step in -20.0..20_f32,
    ) {
        let xs: [f32; 64] = std::array::from_fn(|index| x as f32 + index as f32 * step);
        let ys: [f32; 64] = std::array::from_fn(|index| y as f32 - (index as f32).sqrt() * step);
        let reach = xs.iter().chain(&ys).fold(0.0, |reach, at| at.abs().max(reach));
        for simd in instruction_sets() {
            let noise = Fractal::new(&u64::from(seed).into(), "test", octaves).on(simd);
            let mut values = [0.0; 64];
            noise.estimate(&xs, &ys, &mut values);
            for ((x, y), value) in xs.into_iter().zip(ys).zip(values) {
                let error = (f64::from(value) - noise.signed(x.into(), y.into())).abs();
                prop_assert!(error <= noise.estimate_error(reach.into(), 0.0) / 2.0, "{simd:?}");
            }
        }
    }
}

/// The most that `measure` of a corner's contribution can add up to at any one point, with each
/// corner taking its worst gradient.
fn worst_sum(measure: impl Fn(&dyn Fn(f64, f64) -> f64) -> f64) -> f64 {
    let worst_at = |p: f64, q: f64| {
        let with_gradient = |[gx, gy]: Gradient| {
            measure(&|dp, dq| {
                let (p, q) = (p + dp, q + dq);
                GAIN * (0.5 - p * p - q * q).max(0.0).powi(4) * (gx * p + gy * q)
            })
        };
        GRADIENTS.map(with_gradient).into_iter().fold(0.0, f64::max)
    };
    let simplex = Simplex::new(&0.into(), "any");
    let sum_at = |index: i32| {
        let (u, v) = (f64::from(index % 200) * 0.005, f64::from(index / 200) * 0.005);
        let Triangle { origin, step, .. } = simplex.triangle(u, v);
        let corners =
            offsets(u - origin[0], step[0]).into_iter().zip(offsets(v - origin[1], step[1]));
        corners.map(|(p, q)| worst_at(p, q)).sum()
    };
    (0..40_000).map(sum_at).fold(0.0, f64::max)
}

#[test]
fn the_bounds_on_value_slope_and_curvature_hold_for_any_gradients() {
    const H: f64 = 1e-4;
    let value = worst_sum(|f| f(0.0, 0.0).abs());
    let slope = worst_sum(|f| (f(H, 0.0) - f(-H, 0.0)).hypot(f(0.0, H) - f(0.0, -H)) / (2.0 * H));
    let along = |turn: u8| {
        let (y, x) = (f64::from(turn) * std::f64::consts::PI / 24.0).sin_cos();
        worst_sum(|f| (f(H * x, H * y) - 2.0 * f(0.0, 0.0) + f(-H * x, -H * y)).abs() / (H * H))
    };
    // The lattice and the gradients are their own mirror images in both diagonals.
    let curvature = (6..=18).map(along).fold(0.0, f64::max);
    assert!((0.99..1.0).contains(&value), "{value}");
    assert!((0.85..0.99).contains(&(slope / MAX_SLOPE)), "{slope}");
    assert!((0.85..0.99).contains(&(curvature / MAX_CURVATURE)), "{curvature}");
    assert!((0.85..0.99).contains(&(along(12) / MAX_AXIS_CURVATURE)), "{}", along(12));
}
