//! The QUICK baseline: `quick-noise` in binary32, to be built with `target-cpu=native`.

use quick_noise::{BatchNoise, Fbm, Grid, Simplex};

include!("../../workload.rs");

fn main() {
    let grid = Grid::<2>::new(SIDE, SIDE);
    for (frequency, octaves) in NOISES {
        let noise = BatchNoise::<2, Fbm, Simplex>::builder(grid.x_iter(), grid.y_iter());
        for values in noise.octaves(octaves).frequency(frequency as f32).into_iter() {
            std::hint::black_box(values);
        }
    }
}
