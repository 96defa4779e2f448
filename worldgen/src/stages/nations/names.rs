//! Nations' names. The word lists are our own, so names are the one thing unlike the game's.

use sov_savefmt::Seed;

use crate::recipe::Names;
use crate::support::random::Stream;

pub(super) const TRIES: usize = 50;
const TITLED_SHARE: f64 = 0.4;

/// The names of the first `count` nations, all different.
pub(crate) fn names(seed: &Seed, words: &Names, count: usize) -> Vec<String> {
    let mut stream = Stream::new(seed, "names");
    let mut names = Vec::with_capacity(count);
    for number in 1..=count {
        let unused = (0..TRIES).map(|_| draw(&mut stream, words)).find(|it| !names.contains(it));
        names.push(unused.unwrap_or_else(|| format!("Nation-{number}")));
    }
    names
}

fn draw(stream: &mut Stream, words: &Names) -> String {
    let parts = [&words.starts, &words.middles, &words.ends];
    let name = parts.map(|list| stream.choose(list).as_str()).concat();
    if stream.draw() < TITLED_SHARE {
        format!("{} {name}", stream.choose(&words.titles))
    } else {
        name
    }
}
