//! The made-up languages that places are named in. Each part of a map speaks one.

use sov_savefmt::{Point, Seed};

use crate::support::random::Stream;

/// The parts of a language's names: a stem, then a link that begins with a vowel, then an ending.
struct Parts {
    stems: &'static str,
    links: &'static str,
    endings: &'static str,
    /// What follows the stem in the name of a sea or a river, which is no town's or country's.
    natural_endings: &'static str,
}

/// No two stems share their first three letters, and there are enough for 255 nations.
const LANGUAGES: [Parts; 9] = [
    Parts {
        stems: "Ask Bjarn Dreng Eid Fjal Grim Hald Hrafn Isk Jarn Kvist Lof Myrk Nord Orm Ragn \
                Skag Stav Sval Thrond Tind Ulv Vard Yng Brok Frod Gaut Holm Rost Sunn",
        links: "e a e er",
        endings: "mark gard heim vik fell dal",
        natural_endings: "a en ar ur il ing und ey ir else orn ik ann isa ynja ald",
    },
    Parts {
        stems: "Aur Bell Cass Dom Etr Flav Gall Hesp Ill Juv Lav Merc Nov Ost Pal Quir Rav \
                Sab Tarv Umbr Val Vesp Cor Luc Sev Tib Aem Fab Oct Prisc",
        links: "e a o i",
        endings: "ntia nia ria lia via tium",
        natural_endings: "a us um is ana inus ona ia ax or ula ens ica ensa urna ix",
    },
    Parts {
        stems: "Aldr Barn Ced Dunst Elm Farr Glast Harr Iv Kest Lind Marl Nett Oak Pemb Redd \
                Sedg Tam Wend Wyc Yarr Ash Bram Crom Hex Stow Whit Ever Mid Roth",
        links: "en er ing e",
        endings: "shire wick ford mere land moor",
        natural_endings: "ow en er ey el ock ing et am on ith ern ell ish ary erby",
    },
    Parts {
        stems: "Akh Bakh Dar Esf Fir Gul Hamd Ist Jal Kash Khor Lash Mazd Nish Parv Qaz Rasht \
                Sam Shir Tabr Urm Yazd Zar Bukh Herm Kerm Meh Sogd Tur Zab",
        links: "a i a u",
        endings: "stan bad kand shahr van dar",
        natural_endings: "an in ud ab ak ash iz un ar eh ur im at esh and az",
    },
    Parts {
        stems: "Arw Bryn Caer Dyf Eir Ferg Gwyn Inv Kil Llan Morg Niall Oss Pow Rhos Strath \
                Teg Uist Wyn Ail Conn Derw Glen Mael Tref Bann Clyd Lorn Muir Tyr",
        links: "a e i o",
        endings: "dd nach more wen gal rick",
        natural_endings: "y an ach og in awy on ith ey ar och ell yn aig ent ow",
    },
    Parts {
        stems: "Bor Chern Dobr Gor Jas Kras Lub Mil Nem Olsh Pol Rad Smol Tver Ustr Vol \
                Zlat Brez Drav Kost Lesn Mozh Plav Rud Slob Svet Torz Vysh Zven Yel",
        links: "o e a i",
        endings: "via grad vina nsk slav vo",
        natural_endings: "a ava ina ets yka ich una yn ura ov itsa ega osh ar ik ena",
    },
    Parts {
        stems: "Ach Boet Chalk Delph Eub Hell Ith Kyth Lak Meg Nax Olymb Phok Pyrr Rhag Syr \
                Thess Xanth Zak Arg Dor Eph Kal Myk Thas Amph Lemn Pel Skyr Tel",
        links: "o e a i",
        endings: "nthos ssa polis kos dos ne",
        natural_endings: "os on a is e eus ia ys ara ine as ax ida essa ope yra",
    },
    Parts {
        stems: "Ahur Hin Kaim Lan Mah Nuk Oam Puk Rang Tah Uran Waim Whak Aot Hok Kon Moan \
                Ngar Pih Ruap Tong Ven Tup Kaw Man Op Rew Tik Hav Mot",
        links: "a i o u",
        endings: "nui roa tea lani kai pua",
        natural_endings: "a i u o ai ea ua iti ara ino aki oa ehu ume iri ato",
    },
    Parts {
        stems: "Amb Bung Daw Gond Jib Kib Lum Mpond Ndol Nyas Okav Ruw Seg Tem Ub Wag Yob \
                Zamb Bem Chob Kum Mbal Ngom Sok Tsav Bij Kat Mwer Sank Zul",
        links: "a e o u",
        endings: "nda mba ngo zi la we",
        natural_endings: "a i e o u eri ula isi ani ezi oko ulu aya ire ana uma",
    },
];

/// The map is divided among this many languages across and down.
const REGIONS: (usize, usize) = (3, 2);
/// A region uses only some of its language's endings, so that its names sound alike.
const ENDINGS_A_REGION: usize = 3;

/// The words that the names of one region are made of.
pub(super) struct Tongue<'a> {
    pub stems: Vec<&'a str>,
    pub links: Vec<&'a str>,
    pub endings: Vec<&'a str>,
    pub natural_endings: Vec<&'a str>,
}

impl Tongue<'_> {
    /// What is spoken at `place`, whose x and y are shares of the map's width and height.
    pub fn at(seed: &Seed, place: Point<f64>) -> Self {
        let mut stream = Stream::new(seed, "tongues");
        let mut unspoken = Vec::from_iter(&LANGUAGES);
        let regions = (0..REGIONS.0 * REGIONS.1).map(|region| {
            let x = ((region % REGIONS.0) as f64 + stream.above(0.3, 0.4)) / REGIONS.0 as f64;
            let y = ((region / REGIONS.0) as f64 + stream.above(0.3, 0.4)) / REGIONS.1 as f64;
            let language = unspoken.swap_remove(stream.pick(unspoken.len()));
            let distance = (x - place.x) * (x - place.x) + (y - place.y) * (y - place.y);
            (distance, language, stream.draw())
        });
        let (_, language, draw) =
            regions.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are regions");
        let mut endings = words(language.endings);
        let first = (draw * endings.len() as f64) as usize;
        endings.rotate_left(first);
        endings.truncate(ENDINGS_A_REGION);
        Self {
            stems: words(language.stems),
            links: words(language.links),
            endings,
            natural_endings: words(language.natural_endings),
        }
    }

    /// The stems of every language, for a region that has used up its own.
    pub fn all_stems() -> Vec<&'static str> {
        LANGUAGES.iter().flat_map(|language| words(language.stems)).collect()
    }

    /// A name that begins with `stem` and does not stutter, if a few tries find one.
    pub fn name_from(&self, stem: &str, stream: &mut Stream) -> Option<String> {
        const TRIES: usize = 12;
        (0..TRIES).map(|_| self.any_name_from(stem, stream)).find(|name| !stutters(name))
    }

    pub fn any_name_from(&self, stem: &str, stream: &mut Stream) -> String {
        [stem, *stream.choose(&self.links), *stream.choose(&self.endings)].concat()
    }
}

fn words(list: &str) -> Vec<&str> {
    list.split_whitespace().collect()
}

/// Whether a pair of letters comes twice, as in "Lornovavale".
pub(super) fn stutters(name: &str) -> bool {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let mut pairs = letters.windows(2).enumerate();
    pairs.any(|(at, pair)| letters[at + 1..].windows(2).any(|later| later == pair))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn there_is_a_stem_of_its_own_for_every_nation() {
        let stems = Tongue::all_stems();
        let starts: HashSet<&str> = stems.iter().map(|stem| &stem[..stem.len().min(3)]).collect();
        assert_eq!(starts.len(), stems.len());
        assert!(stems.len() >= 255 && !stems.into_iter().any(stutters));
    }

    #[test]
    fn a_repeated_sound_is_a_stutter() {
        assert_eq!(["Neshessessa", "Lornovavale", "Kestenwick"].map(stutters), [true, true, false]);
    }
}
