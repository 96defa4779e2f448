// The noise that the classic generator samples on every tile, included by each program that times it.

const SIDE: usize = 2000;

/// Each noise's first frequency and its number of octaves: 17 frequencies in all.
const NOISES: [(f64, usize); 6] =
    [(0.0008, 5), (0.0002, 2), (0.00012, 2), (0.0025, 3), (0.004, 3), (0.006, 2)];
