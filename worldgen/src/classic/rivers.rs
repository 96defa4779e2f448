//! Rivers: the lines along which two warped noises cross zero.

use std::ops::Range;

use sov_savefmt::{Point, Result, parallel};

use crate::job::Job;
use crate::job::mask::{Around, Mask, joined, ones, pack};
use crate::recipe::Rivers;
use crate::simplex::{Fractal, Octaves};
use crate::stages::Terrain;
use crate::support::rounding::unit;

const WARP: Octaves = Octaves::single(0.002);
/// Over how much of the rise rivers die out above the cutoff.
const MOUNTAIN_FADE: f64 = 0.15;

pub(crate) fn rivers(job: &Job, terrain: &Terrain) -> Result<Mask> {
    let courses = Courses::new(job, terrain);
    let mut marked = Mask::empty(job.size())?;
    parallel::for_each(marked.bands(), |band| {
        let mut scratch = Scratch::new(job.size().width);
        band.for_each(|(y, words)| courses.mark_row(y, words, &mut scratch));
    });
    Mask::from_words(job.size(), |y, index| {
        let Around { here, north, south, west, east } = marked.around(y, index);
        let two_neighbours = north & south | west & east | (north | south) & (west | east);
        here & (two_neighbours | !marked.inner(y, index))
    })
}

struct Courses<'a> {
    job: &'a Job<'a>,
    terrain: &'a Terrain<'a>,
    warps: [Fractal; 2],
    /// The primary and the secondary noise, each with its threshold.
    networks: [(Fractal, f64); 2],
    /// How far off an estimated clearance can be.
    doubt: f32,
}

struct Scratch {
    xs: Vec<f32>,
    ys: Vec<f32>,
    noises: [Vec<f32>; 2],
    /// By how much a tile misses being river. Below zero it is one.
    clearances: Vec<f32>,
    doubtful: Vec<u64>,
}

impl Scratch {
    fn new(width: usize) -> Self {
        let row = || vec![0.0; width + Fractal::LANES];
        let doubtful = vec![0; width.div_ceil(64)];
        Self { xs: row(), ys: row(), noises: [row(), row()], clearances: row(), doubtful }
    }
}

impl<'a> Courses<'a> {
    fn new(job: &'a Job, terrain: &'a Terrain) -> Self {
        let settings = &job.recipe.rivers;
        let warps = ["river-warpX", "river-warpY"].map(|label| job.noise(label, WARP));
        let networks = [
            (job.noise("river-primary", settings.primary_noise()), settings.primary_threshold),
            (
                job.noise("river-secondary", settings.secondary_noise()),
                settings.secondary_threshold,
            ),
        ];
        let side = (job.size().width.max(job.size().height) + Fractal::LANES) as f64;
        let warp = settings.warp_strength.abs();
        let rounding = 2.0 * f64::from(f32::EPSILON);
        let drift = warps[0].estimate_error(side, 0.0) * warp + (side + warp) * rounding;
        let [primary, secondary] = networks.each_ref().map(|(noise, threshold)| {
            noise.estimate_error(side + warp, drift) + threshold.abs() * rounding
        });
        Self { job, terrain, warps, networks, doubt: primary.max(secondary) as f32 }
    }

    /// Estimates settle nearly every tile, and the plain formula the rest.
    // A browser optimises WebAssembly between calls, so hot code must not be in one long call.
    #[inline(never)]
    fn mark_row(&self, y: usize, words: &mut [u64], scratch: &mut Scratch) {
        for span in joined(self.terrain.land.spans(y), Fractal::LANES) {
            self.estimate_noises(&span, y, scratch);
            self.estimate_clearances(span, y, scratch);
        }
        let (clearances, doubt) = (&scratch.clearances[..self.job.size().width], self.doubt);
        self.job.vectorized(
            #[inline(always)]
            || {
                pack(clearances, words, |clearance| clearance < -doubt);
                pack(clearances, &mut scratch.doubtful, |clearance| clearance.abs() <= doubt);
            },
        );
        for (index, (word, land)) in words.iter_mut().zip(self.terrain.land.row(y)).enumerate() {
            *word &= land;
            for x in ones(scratch.doubtful[index] & land, index) {
                *word |= u64::from(self.is_marked(Point::new(x, y))) << (x % 64);
            }
        }
    }

    fn estimate_noises(&self, span: &Range<usize>, y: usize, scratch: &mut Scratch) {
        let length = span.len().next_multiple_of(Fractal::LANES);
        let (xs, ys) = (&mut scratch.xs[..length], &mut scratch.ys[..length]);
        let mut noises = scratch.noises.each_mut().map(|values| &mut values[..length]);
        for (step, x) in xs.iter_mut().enumerate() {
            *x = (span.start + step) as i32 as f32;
        }
        ys.fill(y as f32);
        for (warp, values) in self.warps.iter().zip(&mut noises) {
            warp.estimate(xs, ys, values);
        }
        let strength = self.job.recipe.rivers.warp_strength as f32;
        for (coordinates, warps) in [&mut *xs, &mut *ys].into_iter().zip(&noises) {
            coordinates.iter_mut().zip(warps.iter()).for_each(|(at, warp)| *at += warp * strength);
        }
        for ((network, _), values) in self.networks.iter().zip(noises) {
            network.estimate(xs, ys, values);
        }
    }

    fn estimate_clearances(&self, span: Range<usize>, y: usize, scratch: &mut Scratch) {
        let Rivers { shore_taper, mountain_cutoff, .. } = self.job.recipe.rivers;
        let (sea, thresholds) = (self.terrain.sea, self.networks.each_ref().map(|it| it.1 as f32));
        let (per_height, per_rise) = ((1.0 - sea).recip(), shore_taper.recip());
        let heights = &self.terrain.elevation.row(y)[span.clone()];
        let inputs = heights.iter().zip(scratch.noises[0].iter().zip(&scratch.noises[1]));
        let clearances = &mut scratch.clearances[span];
        self.job.vectorized(
            #[inline(always)]
            move || {
                for (clearance, (&height, (first, second))) in clearances.iter_mut().zip(inputs) {
                    let rise = (f64::from(height) - sea) * per_height;
                    let excess = (rise - mountain_cutoff) * (1.0 / MOUNTAIN_FADE);
                    let fade = fade(rise * per_rise, excess) as f32;
                    let first = first.abs() - thresholds[0] * fade;
                    let second = second.abs() - thresholds[1] * fade;
                    *clearance = if first < second { first } else { second };
                }
            },
        );
    }

    /// The plain formula, for a land tile.
    fn is_marked(&self, at: Point) -> bool {
        let Rivers { warp_strength, shore_taper, mountain_cutoff, .. } = self.job.recipe.rivers;
        let (x, y) = (at.x as f64, at.y as f64);
        let [east, south] = self.warps.each_ref().map(|warp| warp.signed(x, y) * warp_strength);
        let rise = self.terrain.rise(at);
        let fade = fade(rise / shore_taper, (rise - mountain_cutoff) / MOUNTAIN_FADE);
        let near_zero = |(noise, threshold): &(Fractal, f64)| {
            noise.signed(x + east, y + south).abs() < threshold * fade
        };
        self.networks.iter().any(near_zero)
    }
}

/// Rivers thin out toward the shore and into the mountains.
#[inline(always)]
fn fade(from_shore: f64, into_mountains: f64) -> f64 {
    unit(from_shore) * unit(1.0 - into_mountains)
}
