//! Each limit of a save, and small files that stand for huge ones, under a memory cap of 1 GB.

use std::io::Write;
use std::time::Duration;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::Layer;
use sov_savefmt::limits::{MAX_HEADER_BYTES, MAX_HEADER_KEYS};

use crate::support::{Scratch, gzip, small_save};

/// The commands that cannot do their job without the tiles of `x.sov`.
const LOADERS: [&str; 7] = [
    "inspect x.sov --tile 0,0",
    "diff good.sov x.sov",
    "repair x.sov -o out.sov",
    "migrate x.sov --to 1 -o out.sov",
    "unpack x.sov -o out",
    "render x.sov -o out.png",
    "export x.sov --for godot -o out",
];
/// Those that want only its header.
const HEADER_READERS: [&str; 2] = ["items show x.sov", "state show x.sov"];

struct Subject(Scratch);

impl Subject {
    fn new(bytes: Vec<u8>) -> Self {
        let scratch = Scratch::new();
        scratch.write("x.sov", bytes);
        scratch.write("good.sov", small_save("A", 1).encode(V1).unwrap());
        Self(scratch)
    }

    /// Runs `sov` under the cap. It must end with `code`, having printed `word`.
    #[track_caller]
    fn answers(&self, code: i32, arguments: &str, word: &str) {
        // Each thread reserves address space, so their number must not follow the machine's.
        let script = format!("ulimit -v 1000000; exec \"$0\" --threads 2 {arguments}");
        let output = assert_cmd::Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_sov")])
            .current_dir(self.0.path(""))
            .timeout(Duration::from_secs(300))
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(code), "sov {arguments}\n{said:.2000}");
        assert!(said.contains(word), "sov {arguments}: no {word:?} in {said:.2000}");
    }

    /// Every command names the finding `code`, but for `repair`, which says `repair_word`.
    #[track_caller]
    fn is_reported(&self, code: &str, repair_word: &str) {
        self.answers(1, "validate x.sov --deep", code);
        self.answers(0, "inspect x.sov --stats", code);
        self.answers(0, "list x.sov", code);
        for command in LOADERS.into_iter().chain(HEADER_READERS) {
            self.answers(
                2,
                command,
                if command.starts_with("repair") { repair_word } else { code },
            );
        }
        assert_eq!(self.0.names(""), ["good.sov", "x.sov"]);
    }
}

fn envelope(header: &str) -> Vec<u8> {
    [&(header.len() as u32).to_le_bytes(), header.as_bytes()].concat()
}

/// The start of a version 1 file, with `more` members than the game's ten.
fn start(width: u64, height: u64, more: &str) -> Vec<u8> {
    let length =
        |layer: Layer| format!(r#""{layer}":{}"#, width * height * layer.tile_bytes() as u64);
    let named = r#""id":"a","name":"A","seed":1,"createdAt":1,"formatVersion":1,"seaLevel":0.4"#;
    let (size, layers) =
        (format!(r#""width":{width},"height":{height}"#), Layer::ALL.map(length).join(","));
    envelope(&format!(r#"{{{named},{size},"strategicPoints":[],"layers":{{{layers}}}{more}}}"#))
}

fn one_tile(more: &str) -> Vec<u8> {
    [start(1, 1, more), vec![0; 16], vec![255]].concat()
}

fn zeros(count: usize) -> String {
    format!("[{}0]", "0,".repeat(count - 1))
}

/// A version 2 file of a 12×7 map, made to claim 16384×16384 with every checksum right.
fn enlarged(file: &[u8]) -> Vec<u8> {
    let word = |bytes: &[u8]| u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
    let (header, rest) = file[4..].split_at(word(file));
    let header = std::str::from_utf8(header).unwrap();
    let header = header.replace(r#""width":12,"height":7"#, r#""width":16384,"height":16384"#);
    let crc = crc32fast::hash(header.as_bytes());
    let mut out = [&envelope(&header), &crc.to_le_bytes()[..], &rest[4..8]].concat();
    let mut push = |frame: &[u8], start| {
        let mut crc = crc32fast::Hasher::new_with_initial(start);
        crc.update(frame);
        out.extend([frame, &crc.finalize().to_le_bytes()].concat());
    };
    let mut frames = &rest[8..];
    while frames[4] != b'H' {
        let (frame, rest) = frames.split_at(12 + word(&frames[8..]));
        push(frame, crc);
        frames = &rest[4..];
    }
    let mut copy = DeflateEncoder::new(Vec::new(), Compression::fast());
    copy.write_all(header.as_bytes()).unwrap();
    let copy = copy.finish().unwrap();
    push(&[&frames[..8], &(copy.len() as u32).to_le_bytes(), &copy].concat(), 0);
    out
}

#[test]
fn a_step_past_each_limit_is_refused_by_every_command() {
    let nested = format!(r#","a":{}{}"#, "[".repeat(128), "]".repeat(128));
    let long = [&(MAX_HEADER_BYTES as u32 + 1).to_le_bytes()[..], br#"{"id":"a"#].concat();
    let keyed = one_tile(&r#","":0"#.repeat(MAX_HEADER_KEYS - 9));
    for file in [start(32769, 1, ""), start(16385, 16384, ""), one_tile(&nested), long, keyed] {
        Subject::new(file).is_reported("over-limit", "over-limit");
    }
}

#[test]
fn a_save_at_the_limits_is_read() {
    let nested = format!(r#","a":{}{}"#, "[".repeat(127), "]".repeat(127));
    let wide = [start(32768, 1, ""), vec![0; 16 * 32768], vec![255; 32768]].concat();
    for file in [wide, one_tile(&nested), one_tile(&r#","":0"#.repeat(MAX_HEADER_KEYS - 10))] {
        let subject = Subject::new(file);
        subject.answers(0, "migrate x.sov --to 2 -o packed.sov", "version 1 to 2");
        subject.answers(0, "inspect packed.sov --stats", "verified");
        subject.answers(0, "diff x.sov packed.sov", "no differences");
    }
}

#[test]
fn a_stump_that_claims_the_largest_map_is_truncated() {
    let packed = enlarged(&small_save("A", 1).encode(V2).unwrap());
    let first_frame = packed.windows(4).position(|bytes| bytes == b"SOVF").unwrap();
    for file in [start(16384, 16384, ""), packed[..first_frame].to_vec()] {
        Subject::new(file).is_reported("truncated", "not enough memory");
    }
    // There is room for these layers once, and not for the seed's world beside them.
    Subject::new(start(6000, 6000, "")).answers(1, "validate x.sov --deep", "truncated");
}

#[test]
fn a_delta_that_stands_for_gigabytes_says_how_much_memory_it_needs() {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 1 --size 12x7 -o a.sov");
    let subject =
        Subject::new(enlarged(&scratch.run(0, "migrate a.sov --to 2 --base seed -o -").bytes));
    subject.answers(0, "list x.sov", "16384x16384");
    for command in
        LOADERS.into_iter().chain(HEADER_READERS).chain(["validate x.sov", "inspect x.sov"])
    {
        subject.answers(2, command, "MB more were needed");
    }
}

#[test]
fn a_gzip_is_not_expanded_past_the_memory_or_past_its_save() {
    let gigabytes = gzip(&vec![0; 4 << 20]).repeat(500);
    let huge = Subject::new([gzip(&start(16384, 16384, "")), gigabytes.clone()].concat());
    huge.answers(0, "list x.sov", "16384x16384");
    for command in
        LOADERS.into_iter().chain(HEADER_READERS).chain(["validate x.sov", "inspect x.sov"])
    {
        huge.answers(2, command, "MB more were needed");
    }
    let padded = Subject::new([gzip(&one_tile("")), gigabytes].concat());
    padded.answers(1, "validate x.sov", "over-limit");
    padded.answers(2, "repair x.sov -o out.sov", "over-limit");
}

#[test]
fn millions_of_values_in_a_header_are_never_held_as_a_tree() {
    let recipe = zeros(9_000_000);
    let generator = format!(r#","generator":{{"kind":"classic","revision":1,"recipe":{recipe}}}"#);
    let subject = Subject::new(one_tile(&generator));
    subject.answers(0, "validate x.sov --deep", "not-compared");
    subject.answers(0, "inspect x.sov", "18.0 MB, CRC");
    subject.answers(1, "diff good.sov x.sov", "generator: added");

    let points = Subject::new(one_tile(&format!(r#","strategicPoints":{}"#, zeros(2_100_000))));
    points.answers(1, "validate x.sov", "expected a list of points");
}

#[test]
fn a_list_too_large_for_memory_is_an_error() {
    let items = gzip("a,,b;".repeat(1 << 20).as_bytes()).repeat(40);
    Subject::new([gzip(b"moved:_s|"), items].concat()).answers(
        2,
        "validate - <x.sov",
        "not enough memory",
    );
}

#[test]
fn threads_that_cannot_start_are_an_error() {
    let script = "ulimit -v 1000000; exec \"$0\" generate --size 300x300 -o -";
    let output = assert_cmd::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_sov")])
        // It stands for a machine with so many cores.
        .env("RAYON_NUM_THREADS", "1000")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("error: "), "{output:?}");
}
