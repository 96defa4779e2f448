//! Names and colours that depend on where a place is: neighbours sound alike and look different.

use sov_savefmt::{Nation, Point, Rgb, Seed, Size};

use super::heraldry;
use super::tongues::Tongue;
use crate::recipe::Names;
use crate::support::random::Stream;

const TITLED_SHARE: f64 = 0.15;
/// Names that begin with this many of the same letters have the same stem.
const STEM_LETTERS: usize = 3;

/// The nation to add to `nations`, with its capital at a tile of a map of `size`.
///
/// Its name has a stem of its own and the sound of its region, and its colour is unlike those of
/// the nations near it. It takes any lists of `words` that differ from the default ones.
pub fn next_nation(
    seed: &Seed,
    words: &Names,
    size: Size,
    nations: &[Nation],
    capital: Point,
) -> Nation {
    let places: Vec<_> =
        nations.iter().map(|it| place_of(size, size.point_at(it.capital))).collect();
    let nation = nation_at(seed, words, nations, &places, place_of(size, capital));
    Nation { capital: size.index_of(capital), ..nation }
}

/// The same, but for its capital. `place` is where it lies and `places` where the others do, in
/// shares of the map's width and height.
pub(crate) fn nation_at(
    seed: &Seed,
    words: &Names,
    nations: &[Nation],
    places: &[Point<f64>],
    place: Point<f64>,
) -> Nation {
    let number = nations.len();
    let stream = |part: &str| Stream::new(seed, &format!("nation-{number}-{part}"));
    let name = name(Tongue::at(seed, place), words, nations, &mut stream("name"));
    let color = color(nations, places, place, &mut stream("color"));
    super::new_nation(number, name, color, 0, &mut stream("flag"), &mut stream("traits"))
}

pub(super) fn place_of(size: Size, at: Point) -> Point<f64> {
    Point::new((at.x as f64 + 0.5) / size.width as f64, (at.y as f64 + 0.5) / size.height as f64)
}

fn name(spoken: Tongue, words: &Names, nations: &[Nation], stream: &mut Stream) -> String {
    fn own<'a>(list: &'a [String], usual: &[String]) -> Option<Vec<&'a str>> {
        (list != usual && !list.is_empty()).then(|| list.iter().map(String::as_str).collect())
    }
    let usual = Names::default();
    let own_stems = own(&words.starts, &usual.starts);
    let spare_stems = if own_stems.is_some() { Vec::new() } else { Tongue::all_stems() };
    let tongue = Tongue {
        stems: own_stems.unwrap_or(spoken.stems),
        links: own(&words.middles, &usual.middles).unwrap_or(spoken.links),
        endings: own(&words.ends, &usual.ends).unwrap_or(spoken.endings),
        ..spoken
    };
    let mut stems = [tongue.stems.clone(), spare_stems];
    stems.iter_mut().for_each(|stems| stream.shuffle(stems));
    let stems = stems.concat();

    let untitled = |nation: &Nation| nation.name.rsplit(' ').next().unwrap_or("").to_lowercase();
    let taken: Vec<String> = nations.iter().map(untitled).collect();
    let is_new_in = |letters: usize, name: &String| {
        let name = name.to_lowercase();
        taken.iter().all(|other| !other.chars().take(letters).eq(name.chars().take(letters)))
    };
    // An author's short lists may leave no choice but to repeat a stem, or to stutter.
    let found = [STEM_LETTERS, usize::MAX].into_iter().find_map(|letters| {
        let mut names = stems.iter().filter_map(|stem| tongue.name_from(stem, stream));
        names.find(|name| is_new_in(letters, name))
    });
    let found = found.or_else(|| {
        let names = stems.iter().cycle().map(|stem| tongue.any_name_from(stem, stream));
        names.take(super::names::TRIES).find(|name| is_new_in(usize::MAX, name))
    });
    match found {
        Some(name) if stream.draw() < TITLED_SHARE && !words.titles.is_empty() => {
            format!("{} {name}", stream.choose(&words.titles))
        }
        Some(name) => name,
        None => format!("Nation-{}", nations.len() + 1),
    }
}

/// Of some random colours, the one that is least like any other nation's. Those nearby count most.
fn color(nations: &[Nation], places: &[Point<f64>], place: Point<f64>, stream: &mut Stream) -> Rgb {
    const CHOICES: usize = 96;
    /// About this many of the nearest nations may turn out to share a border with it.
    const NEIGHBOURS: f64 = 8.0;
    let squared =
        |it: &Point<f64>| (it.x - place.x) * (it.x - place.x) + (it.y - place.y) * (it.y - place.y);
    let mut others: Vec<_> = places.iter().map(squared).zip(nations).collect();
    others.sort_by(|a, b| a.0.total_cmp(&b.0));
    let others: Vec<_> = others.iter().map(|(_, nation)| oklab(nation.color)).collect();
    let unlikeness = |color: Rgb| {
        let own = oklab(color);
        let each = others.iter().enumerate().map(|(rank, other)| {
            let squared: f64 = own.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum();
            squared.sqrt() * (1.0 + 0.25 * (rank as f64 - NEIGHBOURS).clamp(0.0, 20.0))
        });
        each.fold(f64::MAX, f64::min)
    };
    let choices = (0..CHOICES).map(|_| {
        let tone = [stream.draw() * 360.0, stream.above(0.5, 0.3), stream.above(0.36, 0.34)];
        heraldry::rgb(tone)
    });
    let best = choices.map(|color| (unlikeness(color), color)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.expect("there are choices").1
}

/// A colour in Björn Ottosson's Oklab, where distance is how different two colours look.
/// Lightness counts for less, since a map lays the colours over light and dark ground.
fn oklab(color: Rgb) -> [f64; 3] {
    let times =
        |rows: [[f64; 3]; 3], [a, b, c]: [f64; 3]| rows.map(|r| r[0] * a + r[1] * b + r[2] * c);
    let light = color.map(|channel| libm::pow(f64::from(channel) / 255.0, 2.2));
    let to_cones = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]];
    let to_lab = [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]];
    let [lightness, a, b] = times(to_lab, times(to_cones, light).map(libm::cbrt));
    [0.6 * lightness, a, b]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const SIZE: Size = Size::new(160, 160);

    fn founded(words: &Names, count: usize) -> Vec<Nation> {
        let mut nations = Vec::new();
        for number in 0..count {
            let capital = Point::new(number % 16 * 10, number / 16 * 10);
            nations.push(next_nation(&7.into(), words, SIZE, &nations, capital));
        }
        nations
    }

    #[test]
    fn every_nation_has_its_own_stem_and_colour() {
        let nations = founded(&Names::default(), 255);
        let stem = |it: &Nation| it.name.rsplit(' ').next().unwrap()[..3].to_owned();
        assert_eq!(HashSet::<_>::from_iter(nations.iter().map(stem)).len(), 255);
        assert_eq!(HashSet::<_>::from_iter(nations.iter().map(|it| it.color)).len(), 255);
    }

    #[test]
    fn an_authors_lists_are_used_until_they_run_out() {
        let list = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        let (starts, middles, ends) = (list(&["Łęcz", "Ban"]), list(&["an"]), list(&["a"]));
        let nations = founded(&Names { starts, middles, ends, ..Names::default() }, 3);
        let names: Vec<_> = nations.iter().filter_map(|it| it.name.rsplit(' ').next()).collect();
        assert_eq!(names, ["Łęczana", "Banana", "Nation-3"]);
    }
}
