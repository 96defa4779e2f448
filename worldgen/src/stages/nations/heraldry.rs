//! Nations' colours and flags.

use sov_savefmt::{FlagPattern, Hsl, NationFlag, Rgb, Seed};

use crate::support::random::Stream;
use crate::support::rounding::round;

const GOLDEN_ANGLE: f64 = 137.508;
const COLOR_ATTEMPTS: u32 = 30;
/// The squared RGB distance at which two nations can be told apart.
const DISTINCT: u32 = 2500;

/// The map colours of the first `count` nations.
pub(crate) fn colors(seed: &Seed, count: usize) -> Vec<Rgb> {
    let mut stream = Stream::new(seed, "colors");
    let first_hue = stream.draw() * 360.0;
    let mut colors: Vec<Rgb> = Vec::with_capacity(count);
    for nation in 0..count {
        let hue = |attempt: u32| {
            (first_hue + nation as f64 * GOLDEN_ANGLE + f64::from(attempt) * 47.0) % 360.0
        };
        let distinct = (0..COLOR_ATTEMPTS)
            .map(|attempt| rgb([hue(attempt), stream.above(0.55, 0.3), stream.above(0.38, 0.22)]))
            .find(|color| colors.iter().all(|other| squared_distance(color, other) >= DISTINCT));
        colors.push(distinct.unwrap_or_else(|| rgb([hue(0), 0.6, 0.45])));
    }
    colors
}

fn squared_distance(a: &Rgb, b: &Rgb) -> u32 {
    a.iter().zip(b).map(|(a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

pub(super) fn rgb([hue, saturation, lightness]: Hsl) -> Rgb {
    let chroma = (1.0 - (2.0 * lightness - 1.0).abs()) * saturation;
    let second = chroma * (1.0 - ((hue / 60.0) % 2.0 - 1.0).abs());
    let channels = match hue {
        ..60.0 => [chroma, second, 0.0],
        ..120.0 => [second, chroma, 0.0],
        ..180.0 => [0.0, chroma, second],
        ..240.0 => [0.0, second, chroma],
        ..300.0 => [second, 0.0, chroma],
        _ => [chroma, 0.0, second],
    };
    channels.map(|channel| round((channel + (lightness - chroma / 2.0)) * 255.0) as u8)
}

/// The next nation's flag.
pub(super) fn flag(stream: &mut Stream) -> NationFlag {
    let pattern = *stream.choose(&FlagPattern::ALL);
    let (background, mut accent) = (tone(stream), tone(stream));
    if (background[0] - accent[0]).abs() < 60.0 {
        accent[0] = stream.above(background[0] + 120.0, 120.0) % 360.0;
    }
    let has_detail =
        pattern == FlagPattern::Quartered || pattern == FlagPattern::Cross && stream.draw() > 0.5;
    let detail = has_detail.then(|| {
        let [_, saturation, lightness] = tone(stream);
        [stream.above(accent[0] + 90.0, 90.0) % 360.0, saturation, lightness]
    });
    NationFlag { pattern, background, accent, detail }
}

fn tone(stream: &mut Stream) -> Hsl {
    [stream.draw() * 360.0, stream.above(0.45, 0.4), stream.above(0.3, 0.35)]
}
