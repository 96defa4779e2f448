//! Names for seas, ranges, rivers and towns.

use sov_savefmt::{PlaceKind, Point, Seed, Size};

use super::regional::place_of;
use super::tongues::{Tongue, stutters};
use crate::support::random::Stream;

/// What crossing two stems can spell by accident.
const UNWANTED: &str = "anal anus arse bich clit crap cum cun dik fag fart fuk kum kok naz nig \
                        peni pis poo porn rape scat sex shag shit slut smeg tard tit turd wank whor";

/// A name for a place, in the language of the nations near it.
///
/// It depends only on the seed, the kind, and `at`, a tile of a map of `size`. A language has some
/// thousands of names, so to avoid one that is taken, ask again with the next `attempt`.
pub fn place_name(seed: &Seed, size: Size, at: Point, kind: PlaceKind, attempt: u32) -> String {
    let tongue = Tongue::at(seed, place_of(size, at));
    let mut stream = Stream::new(seed, &format!("{kind}-{at}-{attempt}"));
    loop {
        // The start of one stem with the rest of another sounds like both, and is no nation's.
        let [first, second] = [(); 2].map(|()| split_at_vowel(stream.choose(&tongue.stems)));
        let mut stem = [first.0, second.1].concat().to_lowercase();
        stem[..1].make_ascii_uppercase();
        let name = match kind {
            PlaceKind::Capital => tongue.any_name_from(&stem, &mut stream),
            _ => [&stem, *stream.choose(&tongue.natural_endings)].concat(),
        };
        let small = name.to_lowercase();
        let is_unwanted = UNWANTED.split(' ').any(|it| small.contains(it));
        if name.len() > 3 && !is_unwanted && !stutters(&name) && !tongue.stems.contains(&&*stem) {
            return name;
        }
    }
}

/// The consonants that a stem starts with, and the rest.
fn split_at_vowel<'a>(stem: &&'a str) -> (&'a str, &'a str) {
    let small = stem.to_lowercase().replace("qu", "qw");
    stem.split_at(small.find(['a', 'e', 'i', 'o', 'u']).or(small.find('y')).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_region_has_many_names_and_towns_share_a_few_endings() {
        for (seed, x) in (0..12).flat_map(|seed| [(seed, 3), (seed, 157)]) {
            let (size, at) = (Size::new(160, 160), Point::new(x, 3));
            let names = |kind| -> HashSet<String> {
                (0..100).map(|attempt| place_name(&seed.into(), size, at, kind, attempt)).collect()
            };
            let (rivers, towns) = (names(PlaceKind::River), names(PlaceKind::Capital));
            let endings: HashSet<&str> = towns.iter().map(|it| &it[it.len() - 2..]).collect();
            assert!(rivers.len() > 90 && towns.len() > 90 && endings.len() <= 3, "{rivers:?}");
        }
    }
}
