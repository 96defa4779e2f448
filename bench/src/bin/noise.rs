//! The NOISE baseline: the `noise` crate's simplex, on one thread.

use noise::{NoiseFn, Simplex};

include!("../../workload.rs");

fn main() {
    for (seed, (scale, octaves)) in (0..).zip(NOISES) {
        let simplex = Simplex::new(seed);
        for y in 0..SIDE {
            let mut row = [0.0; SIDE];
            for frequency in (0..octaves).map(|octave| scale * f64::from(1 << octave)) {
                for (x, sum) in row.iter_mut().enumerate() {
                    *sum += simplex.get([x as f64 * frequency, y as f64 * frequency]);
                }
            }
            std::hint::black_box(&row);
        }
    }
}
