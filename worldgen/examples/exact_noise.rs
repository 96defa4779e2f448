//! The exact noise kernel on one thread, for `make bench` to time against other libraries.

use sov_worldgen::simplex::{Fractal, Octaves, RowBuffer};

include!("../../bench/workload.rs");

fn main() {
    let mut buffer = RowBuffer::default();
    for (scale, count) in NOISES {
        let octaves = Octaves { scale, count, persistence: 0.5, lacunarity: 2.0 };
        let noise = Fractal::new(&42.into(), "elevation", octaves);
        for y in 0..SIDE {
            std::hint::black_box(noise.levels(0..SIDE, y, &mut buffer));
        }
    }
}
