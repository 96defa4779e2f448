//! The colours of an atlas: tints by height that shift with the climate, and blues by depth.

use sov_savefmt::Rgb;

use crate::render::round_small;

/// A colour with channels from 0 to 255. The fourth is unused, and makes it one vector.
pub(super) type Tint = [f32; 4];
type Stops = [(f32, Rgb); 6];

/// By rise above the sea.
const HUMID: Stops = [
    (0.0, [112, 160, 116]),
    (0.09, [136, 176, 120]),
    (0.24, [184, 196, 138]),
    (0.44, [204, 184, 138]),
    (0.68, [182, 154, 130]),
    (0.92, [244, 240, 236]),
];
const ARID: Stops = [
    (0.0, [226, 216, 168]),
    (0.09, [232, 218, 170]),
    (0.24, [226, 204, 156]),
    (0.44, [208, 178, 136]),
    (0.68, [180, 152, 128]),
    (0.92, [244, 240, 236]),
];
const COLD: Stops = [
    (0.0, [164, 186, 170]),
    (0.09, [178, 194, 176]),
    (0.24, [196, 202, 184]),
    (0.44, [198, 194, 182]),
    (0.68, [200, 196, 196]),
    (0.92, [246, 246, 250]),
];
/// By depth, where 1 is elevation 0.
const SEA: Stops = [
    (0.0, [196, 228, 238]),
    (0.1, [170, 212, 232]),
    (0.25, [134, 186, 220]),
    (0.5, [104, 160, 204]),
    (0.75, [82, 136, 188]),
    (1.0, [56, 102, 160]),
];
pub(in crate::render) const ICE: Rgb = [240, 246, 250];
pub(in crate::render) const LAKE: Rgb = [150, 200, 228];
/// Rivers, and the line round every shore.
pub(in crate::render) const INK: Rgb = [48, 112, 172];
/// What a slope turns toward in shadow, and in full sun.
const SHADOW: Tint = [44.0, 48.0, 72.0, 0.0];
const SUNLIGHT: Tint = [255.0, 252.0, 232.0, 0.0];

const STEPS: usize = 128;

/// Each scale of colours, sampled finely.
pub(in crate::render) struct Tints {
    /// Humid, arid and cold.
    land: [[Tint; 3]; STEPS],
    sea: [Tint; STEPS],
}

impl Tints {
    pub fn new() -> Self {
        let share = |step: usize| step as f32 / (STEPS - 1) as f32;
        Self {
            land: std::array::from_fn(|step| {
                [HUMID, ARID, COLD].map(|stops| at(&stops, share(step)))
            }),
            sea: std::array::from_fn(|step| at(&SEA, share(step))),
        }
    }

    /// For a legend: humid land, arid land and the sea, each from its lowest elevation up.
    pub fn scales(&self) -> [Vec<Rgb>; 3] {
        let land = |climate: usize| self.land.iter().map(|tints| rounded(tints[climate])).collect();
        [land(0), land(1), self.sea.iter().rev().copied().map(rounded).collect()]
    }

    #[inline]
    pub(super) fn land(&self, rise: f32, temperature: f32, humidity: f32) -> Tint {
        let [humid, arid, cold] = self.land[step(rise)];
        let mild = mix(arid, humid, ((humidity - 0.12) * 1.6).clamp(0.0, 1.0));
        mix(mild, cold, ((0.32 - temperature) * 3.6).clamp(0.0, 0.9))
    }

    #[inline]
    pub(super) fn sea(&self, depth: f32) -> Tint {
        self.sea[step(depth)]
    }
}

#[inline]
fn step(share: f32) -> usize {
    usize::from(round_small(share * (STEPS - 1) as f32)) % STEPS
}

fn at(stops: &Stops, share: f32) -> Tint {
    let next = stops.iter().position(|stop| stop.0 >= share).unwrap_or(stops.len() - 1).max(1);
    let ((from, low), (to, high)) = (stops[next - 1], stops[next]);
    mix(tint(low), tint(high), ((share - from) / (to - from)).min(1.0))
}

/// `ground` in a light from -1 (full shadow) through 0 (level) to 1 (facing the sun).
#[inline]
pub(super) fn lit(ground: Tint, light: f32) -> Tint {
    mix(ground, if light < 0.0 { SHADOW } else { SUNLIGHT }, light.abs())
}

#[inline]
pub(super) fn mix(from: Tint, to: Tint, share: f32) -> Tint {
    let channel = |channel: usize| from[channel] + (to[channel] - from[channel]) * share;
    [channel(0), channel(1), channel(2), channel(3)]
}

#[inline]
pub(super) fn tint([red, green, blue]: Rgb) -> Tint {
    [red.into(), green.into(), blue.into(), 0.0]
}

#[inline]
pub(super) fn rounded(tint: Tint) -> Rgb {
    let [red, green, blue, _] = tint.map(|channel| round_small(channel) as u8);
    [red, green, blue]
}
