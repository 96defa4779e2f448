//! The exact noise kernel on one thread, for `make bench` to time against other libraries.

use sov_worldgen::simplex::{Fractal, Octaves, RowBuffer};

include!("../../bench/workload.rs");

fn main() {
    let (mut buffer, mut row) = (RowBuffer::default(), [0.0; SIDE]);
    for (scale, count) in NOISES {
        let octaves = Octaves { scale, count, persistence: 0.5, lacunarity: 2.0 };
        let noise = Fractal::new(&42.into(), "elevation", octaves);
        for y in 0..SIDE {
            for (tile, level) in row.iter_mut().zip(noise.levels(0..SIDE, y, &mut buffer)) {
                *tile = level;
            }
            std::hint::black_box(&row);
        }
    }
}
