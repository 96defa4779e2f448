//! Nations' names. The word lists are our own, so names are the one thing unlike the game's.

use sov_savefmt::Seed;

use crate::recipe::Names;
use crate::stream::Stream;

pub(crate) const STARTS: &str = "Ald Bres Cal Dorn Esk Fen Garv Hal Isk Jor Kest Lorn Marr Nesh \
    Orl Pell Quen Rhod Sarn Tarv Ulm Vesp Wend Yarr Zeph";
pub(crate) const MIDDLES: &str = "a e i o u ara eri ova ille ume anto esse";
pub(crate) const ENDS: &str = "nia dor mark th ria vale gard stan mere wick land ssa";
pub(crate) const TITLES: &str = "Greater Old Free High Upper Lower New United";

const TRIES: usize = 50;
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
