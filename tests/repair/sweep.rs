//! Every kind of damage at random places of many saves, with and without the original as a backup.
//!
//! `SOV_SWEEP=ROUNDS,WIDTHxHEIGHT,SEED` makes it larger. With `--nocapture` it prints its table.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use sov_inspect::repair::{Account, Options, repair};
use sov_inspect::validate::validate;
use sov_savefmt::FormatVersion::V1;
use sov_savefmt::{Biome, Code, Contents, Finding, Layer, Meta, Rect, Save, Size, keys, memory};
use sov_worldgen::Recipe;

use super::harm::{filled, find, overwritten};
use super::worlds::{delta, generated, paint, paint_land, place, v1, v2};

const SECTOR: usize = 512;
const KINDS: [&str; 12] = [
    "cut short",
    "zeroed blocks",
    "zeroed tail",
    "garbage blocks",
    "0xFF blocks",
    "another save's block",
    "swapped blocks",
    "repeated block",
    "torn write",
    "flipped bit",
    "bytes inserted",
    "bytes dropped",
];

/// A save to damage, and the others that share its disk.
struct Subject {
    form: &'static str,
    is_painted: bool,
    save: Save<'static>,
    file: Vec<u8>,
    /// Its world before any play or painting.
    fresh: Save<'static>,
    /// An earlier save of the same world, and a save of another.
    others: [Vec<u8>; 2],
}

fn area(size: Size, random: &mut Rng) -> Rect {
    let (width, height) = (random.usize(1..=size.width / 2), random.usize(1..=size.height / 4));
    Rect::new(
        random.usize(..=size.width - width),
        random.usize(..=size.height - height),
        width,
        height,
    )
}

fn play(save: &mut Save, random: &mut Rng) {
    let size = save.layers.size();
    for nation in 0..2 {
        paint_land(save, Layer::Ownership, area(size, random), nation);
    }
    let mine = area(size, random);
    paint_land(save, Layer::ResourceType, mine, 0);
    paint_land(save, Layer::ResourceDensity, mine, 0);
}

fn subjects(size: Size, seed: u64, random: &mut Rng) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for preset in ["classic", "earthlike"] {
        let recipe = Recipe::preset(preset).unwrap().with_size(size);
        // The default recipe leaves a small map nearly all sea or all land.
        let recipe = if preset == "classic" && seed.is_multiple_of(2) {
            Recipe::preset("highlands").unwrap().with_size(size)
        } else {
            recipe
        };
        let [fresh, stranger] = [seed, seed + 1000].map(|seed| generated(seed, &recipe, V1));
        let mut earlier = fresh.clone();
        earlier.header.set(keys::ID, &Meta::new_id(1_600_000_000_000, 1)).unwrap();
        earlier.header.set(keys::CREATED_AT, &1_600_000_000_000_u64).unwrap();
        if random.bool() {
            earlier.header.set_name("Before").unwrap();
        }
        play(&mut earlier, random);
        let mut played = fresh.clone();
        play(&mut played, random);
        let (mut painted, hill) = (played.clone(), area(size, random));
        paint(&mut painted, Layer::Elevation, hill, &0.6321f32.to_le_bytes());
        paint(&mut painted, Layer::BiomeIds, hill, &[Biome::Grassland as u8]);
        paint(&mut painted, Layer::Temperature, area(size, random), &[0; 4]);

        for (save, is_painted) in [(fresh.clone(), false), (played, false), (painted, true)] {
            for form in ["version 1", "version 2", "delta"] {
                let encode = |save: &Save| match form {
                    "version 1" => v1(save),
                    "version 2" => v2(save),
                    _ => delta(save, &recipe),
                };
                if form != "delta" || preset == "classic" {
                    let (file, others) = (encode(&save), [&earlier, &stranger].map(encode));
                    subjects.push(Subject {
                        form,
                        is_painted,
                        save: save.clone(),
                        file,
                        fresh: fresh.clone(),
                        others,
                    });
                }
            }
        }
    }
    subjects
}

impl Subject {
    /// A place in the file. The header and the small layers get more than their share.
    fn place(&self, random: &mut Rng) -> usize {
        match random.usize(..10) {
            0 => random.usize(..self.file.len().min(6000)),
            1..5 => random.usize(self.file.len() * 12 / 17..self.file.len()),
            _ => random.usize(..self.file.len()),
        }
    }

    /// The file with one kind of damage, and the whole sectors that it replaced.
    fn damaged(&self, kind: &str, random: &mut Rng) -> (Vec<u8>, Vec<Range<usize>>) {
        let (file, at, other) =
            (&self.file[..], self.place(random), &self.others[random.usize(..2)]);
        let length = [SECTOR, 8 * SECTOR, SECTOR * random.usize(1..40)][random.usize(..3)]
            .min(file.len() / 2 / SECTOR * SECTOR)
            .max(SECTOR);
        let start = at / SECTOR * SECTOR;
        let block = start..file.len().min(start + length);
        let elsewhere = random.usize(..=(file.len() - block.len()) / SECTOR) * SECTOR;
        let (second, count) =
            (elsewhere..elsewhere + block.len(), [1, 3, 4, 16, 100, 4096][random.usize(..6)]);
        let mut noise = |length| Vec::from_iter((0..length).map(|_| random.u8(..)));
        let broken = match kind {
            "cut short" => return (file[..at].to_vec(), Vec::new()),
            "zeroed tail" => return (filled(file, start..file.len(), 0), Vec::new()),
            "torn write" => {
                return (
                    [&file[..start], other.get(start..).unwrap_or_default()].concat(),
                    Vec::new(),
                );
            }
            "flipped bit" => {
                return (overwritten(file, at, &[file[at] ^ 1 << (noise(1)[0] % 8)]), Vec::new());
            }
            "bytes inserted" => {
                return ([&file[..at], &noise(count), &file[at..]].concat(), Vec::new());
            }
            "bytes dropped" => {
                return ([&file[..at], &file[file.len().min(at + count)..]].concat(), Vec::new());
            }
            "swapped blocks" => {
                let once = overwritten(file, start, &file[second.clone()]);
                return (overwritten(&once, elsewhere, &file[block.clone()]), vec![block, second]);
            }
            "zeroed blocks" => filled(file, block.clone(), 0),
            "0xFF blocks" => filled(file, block.clone(), 0xFF),
            "garbage blocks" => overwritten(file, start, &noise(block.len())),
            "repeated block" => overwritten(file, start, &file[second]),
            _ => overwritten(file, start, other.get(block.clone()).unwrap_or_default()),
        };
        (broken, vec![block])
    }

    /// Whether all that `output` lacks is changes to the fresh world, or the file is another whole
    /// save. Nothing in the damaged file can tell of either.
    fn lacks_only_changes(&self, output: &[u8]) -> bool {
        let Ok(found) = Save::decode(output) else { return false };
        let is_either = |layer| {
            let [found, saved, fresh] =
                [&found, &self.save, &self.fresh].map(|it| it.layers.bytes(layer));
            found
                .iter()
                .zip(saved)
                .zip(fresh)
                .all(|((found, saved), fresh)| found == saved || found == fresh)
        };
        found.header == self.save.header && Layer::ALL.into_iter().all(is_either)
    }
}

fn repaired(file: &Contents, backup: Option<&Contents>) -> Option<(Vec<u8>, Account)> {
    let repaired = repair(file, &Options { backup, ..Options::default() }).ok()?;
    Some((memory::collect(|out| repaired.write(out)).unwrap(), repaired.account))
}

const COLUMNS: [&str; 8] = [
    "cases",
    "validate silent",
    "backup: exact",
    "backup: wrong, exit 0",
    "backup: refused",
    "alone: exact",
    "alone: wrong, exit 0, no sign",
    "alone: wrong, exit 0, found",
];

/// Repairs one damaged file both ways. Returns which of [`COLUMNS`] it counts in, and any broken promise.
fn outcome(
    subject: &Subject,
    kind: &str,
    broken: Vec<u8>,
    sectors: &[Range<usize>],
) -> ([bool; 8], Option<String>) {
    let (original, file) =
        (Contents::new(subject.file.clone()).unwrap(), Contents::new(broken).unwrap());
    let has_error = |account: &Account| account.findings.iter().any(Finding::is_error);
    let [with, alone] = [Some(&original), None].map(|backup| repaired(&file, backup));
    let is_exact = |result: &Option<(Vec<u8>, Account)>| {
        result.as_ref().is_some_and(|it| it.0 == subject.file)
    };
    let is_wrong = |result: &Option<(Vec<u8>, Account)>| {
        !is_exact(result) && result.as_ref().is_some_and(|it| it.1.is_lossless())
    };
    let was_found = alone.as_ref().is_some_and(|(output, account)| {
        !account.findings.is_empty() && !subject.lacks_only_changes(output)
    });

    let floats =
        place(&subject.save, Layer::Elevation).start..place(&subject.save, Layer::Humidity).end;
    let is_in_floats = !sectors.is_empty()
        && sectors.iter().all(|it| floats.start <= it.start && it.end <= floats.end);
    // Zeros that start and end with a tile and fill a rectangle are also what a brush leaves.
    let may_be_drawn = |account: &Account| {
        !account.is_lossless()
            && account.findings.iter().any(|it| it.code == Code::Zeroed && !it.is_error())
    };
    let is_version_1 = subject.form == "version 1";
    let is_identifiable = file.starts_with(&subject.file[..find(&subject.file, "\"name\"")])
        || file.len() > 2 * SECTOR && subject.file.ends_with(&file[file.len() - SECTOR..]);
    // A tear at the first byte leaves the whole of another world's save.
    let is_identifiable = is_identifiable && *file != subject.others[1];

    let mends_what_it_found = |(output, account): &(Vec<u8>, Account)| {
        let is_mended = |finding: &Finding| {
            let bytes = finding.place.bytes.clone().unwrap_or_default();
            let bytes = bytes.start as usize..bytes.end as usize;
            finding.code == Code::Shifted || output.get(bytes.clone()) == subject.file.get(bytes)
        };
        account.findings.iter().filter(|it| it.is_error()).all(is_mended)
    };
    let partly_mended = with.as_ref().filter(|it| !is_exact(&with) && has_error(&it.1));
    let breach = if is_wrong(&with) {
        Some("wrong with exit 0, with the backup")
    } else if with.is_none() && is_identifiable {
        Some("the backup was refused")
    } else if partly_mended.is_some_and(|it| kind != "torn write" || !mends_what_it_found(it)) {
        // An earlier save's play after a tear is also what play after the backup would leave.
        Some("damage was found, and the backup's bytes did not come back")
    } else if is_wrong(&alone) && was_found {
        Some("wrong with exit 0, though something was found")
    } else if is_version_1
        && is_in_floats
        && !subject.is_painted
        && !is_exact(&alone)
        && !alone.as_ref().is_some_and(|it| may_be_drawn(&it.1))
    {
        Some("sectors of floats were not restored")
    } else if is_version_1
        && kind.starts_with("zeroed")
        && !subject.is_painted
        && is_wrong(&alone)
        && alone.as_ref().is_some_and(|it| it.1.differences.is_empty())
    {
        Some("zeros were not named")
    } else {
        None
    };
    let is_silent = validate(&file, &Default::default()).unwrap().is_empty();
    let counts = [
        true,
        is_silent,
        is_exact(&with),
        is_wrong(&with),
        with.is_none(),
        is_exact(&alone),
        is_wrong(&alone) && !was_found,
        is_wrong(&alone) && was_found,
    ];
    let said = |result: Option<(Vec<u8>, Account)>| {
        result.map(|(_, it)| {
            Vec::from_iter(
                it.findings.iter().chain(&it.differences).take(4).map(Finding::to_string),
            )
        })
    };
    (
        counts,
        breach.map(|breach| {
            format!("{breach}\n  with: {:?}\n  alone: {:?}", said(with), said(alone))
        }),
    )
}

#[test]
fn exit_0_means_that_the_save_is_right() {
    let setting = std::env::var("SOV_SWEEP").unwrap_or("1,160x120,1".into());
    let numbers = Vec::from_iter(setting.split([',', 'x']).map(|it| it.parse::<usize>().unwrap()));
    let [rounds, width, height, first_seed] = numbers[..] else {
        panic!("expected ROUNDS,WIDTHxHEIGHT,SEED")
    };
    let (mut table, mut breaches) = (BTreeMap::<_, [usize; 8]>::new(), Vec::new());
    for seed in (first_seed as u64..).take(rounds) {
        let mut random = Rng::with_seed(seed);
        for (index, subject) in
            subjects(Size::new(width, height), seed, &mut random).iter().enumerate()
        {
            // Version 1 has no checksums, so its verdicts are the hard ones, and classic is quick.
            let is_classic = subject.fresh.header.raw(keys::GENERATOR).is_none();
            let tries = if subject.form == "version 1" && is_classic { 8 } else { 1 };
            for (number, kind) in KINDS.into_iter().enumerate().flat_map(|kind| vec![kind; tries]) {
                let (broken, sectors) = subject.damaged(kind, &mut random);
                if broken == subject.file {
                    continue;
                }
                let first = broken.iter().zip(&subject.file).take_while(|(a, b)| a == b).count();
                let (counts, breach) = outcome(subject, kind, broken, &sectors);
                let row = table.entry((subject.form, number)).or_default();
                row.iter_mut().zip(counts).for_each(|(sum, count)| *sum += usize::from(count));
                let layer =
                    Layer::ALL.into_iter().rfind(|&it| place(&subject.save, it).start <= first);
                breaches.extend(breach.map(|it| format!("seed {seed}, save {index}, {}, {kind} at {first} {layer:?} {sectors:?}: {it}", subject.form)));
            }
        }
    }
    println!("| form | damage | {} |", COLUMNS.join(" | "));
    for (&(form, kind), row) in &table {
        println!("| {form} | {} | {} |", KINDS[kind], row.map(|it| it.to_string()).join(" | "));
    }
    assert!(breaches.is_empty(), "{} broken promises:\n{}", breaches.len(), breaches.join("\n"));
}
