//! Rivers: the lines along which two warped noises cross zero.
//!
//! Each tile is settled by the cheapest of three means that leaves no doubt: a blend of estimates
//! in the rows above and below it, an estimate at the tile itself, or the plain formula.

use std::ops::Range;

use sov_savefmt::{Point, Result, parallel};

use crate::job::Job;
use crate::job::mask::{Around, Mask, ones, pack, spans};
use crate::recipe::Rivers;
use crate::simplex::{Fractal, Octaves};
use crate::stages::Terrain;
use crate::support::rounding::unit;

const WARP: Octaves = Octaves::single(0.002);
/// Over how much of the rise rivers die out above the cutoff.
const MOUNTAIN_FADE: f64 = 0.15;
/// The distance between the rows that are blended.
const GAP: usize = 4;
/// Doubtful tiles are estimated in strips this wide, as it is quickest where each is near the last.
const STRIP: usize = 32;
/// What a blend says of a tile. It gives 0 to one that is surely no river.
const IN_DOUBT: u8 = 1;
const RIVER: u8 = 2;

pub(crate) fn rivers(job: &Job, terrain: &Terrain) -> Result<Mask> {
    let courses = Courses::new(job, terrain);
    let mut marked = Mask::empty(job.size())?;
    parallel::for_each(marked.bands(), |band| courses.mark_band(&mut Vec::from_iter(band)));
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
    networks: [Network; 2],
}

/// The primary or the secondary rivers.
struct Network {
    noise: Fractal,
    threshold: f64,
    /// How far off an estimate can be.
    error: f32,
    /// How much further a blend can be off, since the warp bends the line between its ends.
    bend_error: f32,
    /// And how much further in the middle of a gap, for each squared tile between its warped ends.
    curve_error: f32,
}

impl Network {
    /// How far off a blend can be at `share` of the way down a gap: a fixed part, and a part for
    /// each squared tile between its warped ends.
    #[inline(always)]
    fn blend_errors(&self, share: f32) -> (f32, f32) {
        (self.error + self.bend_error, self.curve_error * (4.0 * share * (1.0 - share)))
    }
}

/// Some tiles' warped positions, and each network's noise there.
#[derive(Default)]
struct Estimates {
    xs: Vec<f32>,
    ys: Vec<f32>,
    noises: [Vec<f32>; 2],
}

/// Each row of a band, with its words of the mask.
type Band<'a> = [(usize, &'a mut [u64])];

impl<'a> Courses<'a> {
    fn new(job: &'a Job, terrain: &'a Terrain) -> Self {
        let settings = &job.recipe.rivers;
        let warps = ["river-warpX", "river-warpY"].map(|label| job.noise(label, WARP));
        let side = (job.size().width.max(job.size().height) + Fractal::LANES) as f64;
        let warp = settings.warp_strength.abs();
        let rounding = 2.0 * f64::from(f32::EPSILON);
        // How far an estimate of a warped position can be off, along each axis.
        let drift = warps[0].estimate_error(side, 0.0) * warp + (side + warp) * rounding;
        let bend = warps[0].blend_error(GAP as f64) * warp;
        let network = |label, octaves, threshold: f64| {
            let noise = job.noise(label, octaves);
            let error = noise.estimate_error(side + warp, drift) + threshold.abs() * rounding;
            let bend_error = noise.estimate_error(0.0, drift + bend) as f32;
            let curve_error = noise.blend_error(1.0) as f32;
            Network { noise, threshold, error: error as f32, bend_error, curve_error }
        };
        let networks = [
            network("river-primary", settings.primary_noise(), settings.primary_threshold),
            network("river-secondary", settings.secondary_noise(), settings.secondary_threshold),
        ];
        Self { job, terrain, warps, networks }
    }

    fn mark_band(&self, band: &mut Band) {
        let (top, land) = (band[0].0, &self.terrain.land);
        let land_columns = land.union_of(top..top + band.len());
        let mut land_words = vec![0; land_columns.len().div_ceil(64)];
        pack(&land_columns, &mut land_words, |word| word != 0);
        let mut strips = vec![Vec::new(); self.job.size().width.div_ceil(STRIP)];
        spans(&land_words).for_each(|words| self.mark_by_blends(band, words, &mut strips));

        let doubtful = strips.concat();
        let mut estimates = Estimates::default();
        self.estimate(doubtful.iter().map(|at| [at.x, at.y]), &mut estimates);
        let judge = self.judge();
        for (index, at) in doubtful.into_iter().enumerate() {
            let noises = [0, 1].map(|it| (estimates.noises[it][index], self.networks[it].error));
            let (is_sure, is_possible) = judge(self.terrain.elevation[at], noises);
            let is_river = is_sure || (is_possible && self.is_marked(at));
            band[at.y - top].1[at.x / 64] |= u64::from(is_river) << (at.x % 64);
        }
    }

    /// Marks the tiles in some `words` of each row that blends settle, and adds the others to
    /// their `strips`.
    // A browser optimises WebAssembly between calls, so hot code must not be in one long call.
    #[inline(never)]
    fn mark_by_blends(&self, band: &mut Band, words: Range<usize>, strips: &mut [Vec<Point>]) {
        let columns = words.start * 64..self.job.size().width.min(words.end * 64);
        let along = |y: usize| columns.clone().map(move |x| [x, y]);
        let [mut above, mut below] = [Estimates::default(), Estimates::default()];
        let (mut verdicts, mut possible) = (vec![0_u8; columns.len()], vec![0; words.len()]);
        self.estimate(along(band[0].0), &mut below);
        for rows in band.chunks_mut(GAP) {
            std::mem::swap(&mut above, &mut below);
            self.estimate(along(rows[0].0 + GAP), &mut below);
            for (step, (y, marked)) in rows.iter_mut().enumerate() {
                let (y, marked) = (*y, &mut marked[words.clone()]);
                let heights = &self.terrain.elevation.row(y)[columns.clone()];
                self.job.vectorized(
                    #[inline(always)]
                    || {
                        let share = step as f32 / GAP as f32;
                        self.judge_blends(heights, [&above, &below], share, &mut verdicts);
                        pack(&verdicts, marked, |verdict| verdict == RIVER);
                        pack(&verdicts, &mut possible, |verdict| verdict == IN_DOUBT);
                    },
                );
                for ((index, marked), possible) in words.clone().zip(marked).zip(&possible) {
                    let land = self.terrain.land.row(y)[index];
                    *marked &= land;
                    ones(possible & land, index)
                        .for_each(|x| strips[x / STRIP].push(Point::new(x, y)));
                }
            }
        }
    }

    /// Gives a verdict on each tile of the row that lies `share` of the way down a gap.
    #[inline(always)]
    fn judge_blends(
        &self,
        heights: &[f32],
        ends: [&Estimates; 2],
        share: f32,
        verdicts: &mut [u8],
    ) {
        let length = verdicts.len();
        let [above, below] = ends.map(|it| {
            [&it.xs[..length], &it.ys[..length], &it.noises[0][..length], &it.noises[1][..length]]
        });
        let (judge, heights) = (self.judge(), &heights[..length]);
        let errors = self.networks.each_ref().map(|it| it.blend_errors(share));
        for x in 0..length {
            let (across, down) = (below[0][x] - above[0][x], below[1][x] - above[1][x]);
            let blend = |network: usize| {
                let (from, to) = (above[2 + network][x], below[2 + network][x]);
                let error = errors[network].0 + errors[network].1 * (across * across + down * down);
                (from + (to - from) * share, error)
            };
            let (is_sure, is_possible) = judge(heights[x], [blend(0), blend(1)]);
            verdicts[x] = u8::from(is_sure) + u8::from(is_possible);
        }
    }

    /// The rule for whether a tile is surely a river, and whether it may be one, given its height
    /// and each network's noise with its error.
    #[inline(always)]
    fn judge(&self) -> impl Fn(f32, [(f32, f32); 2]) -> (bool, bool) {
        let Rivers { shore_taper, mountain_cutoff, .. } = self.job.recipe.rivers;
        let (sea, thresholds) =
            (self.terrain.sea, self.networks.each_ref().map(|it| it.threshold as f32));
        let (per_height, per_rise) = ((1.0 - sea).recip(), shore_taper.recip());
        #[inline(always)]
        move |height, [first, second]| {
            let rise = (f64::from(height) - sea) * per_height;
            let fade =
                fade(rise * per_rise, (rise - mountain_cutoff) * (1.0 / MOUNTAIN_FADE)) as f32;
            // By how much the tile misses being a river.
            let clearances =
                [first.0.abs() - thresholds[0] * fade, second.0.abs() - thresholds[1] * fade];
            let is_sure = (clearances[0] < -first.1) | (clearances[1] < -second.1);
            (is_sure, !((clearances[0] > first.1) & (clearances[1] > second.1)))
        }
    }

    fn estimate(&self, tiles: impl Iterator<Item = [usize; 2]> + Clone, into: &mut Estimates) {
        let Estimates { xs, ys, noises } = into;
        for (axis, positions) in [&mut *xs, &mut *ys].into_iter().enumerate() {
            positions.clear();
            positions.extend(tiles.clone().map(|at| at[axis] as i32 as f32));
            let last = positions.last().copied().unwrap_or(0.0);
            positions.resize(positions.len().next_multiple_of(Fractal::LANES), last);
        }
        for (warp, values) in self.warps.iter().zip(&mut *noises) {
            values.resize(xs.len(), 0.0);
            warp.estimate(xs, ys, values);
        }
        let strength = self.job.recipe.rivers.warp_strength as f32;
        for (positions, warps) in [&mut *xs, &mut *ys].into_iter().zip(&*noises) {
            positions.iter_mut().zip(warps).for_each(|(at, warp)| *at += warp * strength);
        }
        for (network, values) in self.networks.iter().zip(noises) {
            network.noise.estimate(xs, ys, values);
        }
    }

    /// The plain formula, for a land tile.
    fn is_marked(&self, at: Point) -> bool {
        let Rivers { warp_strength, shore_taper, mountain_cutoff, .. } = self.job.recipe.rivers;
        let (x, y) = (at.x as f64, at.y as f64);
        let [east, south] = self.warps.each_ref().map(|warp| warp.signed(x, y) * warp_strength);
        let rise = self.terrain.rise(at);
        let fade = fade(rise / shore_taper, (rise - mountain_cutoff) / MOUNTAIN_FADE);
        self.networks
            .iter()
            .any(|it| it.noise.signed(x + east, y + south).abs() < it.threshold * fade)
    }
}

/// Rivers thin out toward the shore and into the mountains.
#[inline(always)]
fn fade(from_shore: f64, into_mountains: f64) -> f64 {
    unit(from_shore) * unit(1.0 - into_mountains)
}

#[cfg(test)]
mod tests {
    use sov_savefmt::{Grid, Size};

    use super::*;
    use crate::Recipe;

    /// The largest share of its bound that the error of any blend reaches.
    fn worst_blend(courses: &Courses) -> f64 {
        let (size, strength) = (courses.job.size(), courses.job.recipe.rivers.warp_strength);
        let (network, mut worst) = (&courses.networks[0], 0.0_f64);
        for top in (0..size.height).step_by(37) {
            let [above, below] = [top, top + GAP].map(|y| {
                let mut estimates = Estimates::default();
                courses.estimate((0..size.width).map(|x| [x, y]), &mut estimates);
                estimates
            });
            for (x, step) in (0..size.width).zip((0..GAP).cycle()) {
                let (share, y) = (step as f32 / GAP as f32, (top + step) as f64);
                let [east, south] = courses.warps.each_ref().map(|it| it.signed(x as f64, y));
                let exact = network.noise.signed(x as f64 + east * strength, y + south * strength);
                let (from, to) = (above.noises[0][x], below.noises[0][x]);
                let error = (f64::from(from + (to - from) * share) - exact).abs();
                let length = (below.xs[x] - above.xs[x]).hypot(below.ys[x] - above.ys[x]);
                let (fixed, by_length) = network.blend_errors(share);
                worst = worst.max(error / f64::from(fixed + by_length * length * length));
            }
        }
        worst
    }

    #[test]
    fn blends_keep_within_their_bound_and_come_near_it() {
        // The curve of the noise decides the first cases, and the bend of the warp the last.
        for (scale, warp) in [(0.02, 0.0), (0.02, -150.0), (1e-3, 3000.0), (1e-6, 1e5)] {
            let mut recipe = Recipe::classic(Size::new(900, 900));
            let rivers = &mut recipe.rivers;
            (rivers.primary_scale, rivers.warp_strength, rivers.noise_octaves) = (scale, warp, 1);
            let (seed, flat) = (5.into(), Grid::zeroed(recipe.size()).unwrap());
            let job = Job::new(&seed, &recipe);
            let worst = worst_blend(&Courses::new(&job, &Terrain::new(&job, &flat, 0.5).unwrap()));
            assert!((0.2..1.0).contains(&worst), "{worst} with {scale} and {warp}");
        }
    }
}
