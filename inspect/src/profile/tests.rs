//! The parsers, on the files that Chromium wrote for `fixtures/profile`. The npm package's tests
//! have it write larger ones.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;

use sov_savefmt::{Code, memory};
use xxhash_rust::xxh3::xxh3_64;

use super::leveldb::{Piece, children, log, table};
use super::*;

const STORE: &str = "IndexedDB/http_127.0.0.1_39429.indexeddb.leveldb";
const HAMLET: &str = "save-1798900000000-y9g9eg";

type Reader = fn(&[u8], &mut dyn FnMut(Piece)) -> Vec<Range<usize>>;
const FILES: [(&str, Reader); 2] = [("000004.log", log::read), ("000005.ldb", table::read)];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/profile").join(STORE).join(name)
}

/// The writes that a file gives, and whether it is damaged.
fn writes(read: Reader, file: &[u8]) -> (BTreeSet<(u64, u64, Option<u64>)>, bool) {
    let mut found = BTreeSet::new();
    let lost = read(file, &mut |piece| {
        if let Piece::Entry { key, value, sequence } = piece {
            found.insert((sequence, xxh3_64(key), value.map(xxh3_64)));
        }
    });
    (found, !lost.is_empty())
}

/// A record as the one fragment of a log, with a true checksum.
fn framed(record: &[u8]) -> Vec<u8> {
    let covered = [&[1], record].concat();
    let crc = crc32c::crc32c(&covered).rotate_right(15).wrapping_add(0xA282_EAD8);
    [&crc.to_le_bytes()[..], &(record.len() as u16).to_le_bytes(), &covered].concat()
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    assert!(bytes.len() < 1 << 14);
    [&[bytes.len() as u8 | 0x80, (bytes.len() >> 7) as u8], bytes].concat()
}

/// A log with one write, later than any of the fixture's.
fn written(sequence: u64, key: &[u8], value: Option<&[u8]>) -> Vec<u8> {
    let start =
        [&(1000 + sequence).to_le_bytes()[..], &[1, 0, 0, 0, value.is_some().into()]].concat();
    framed(&[start, counted(key), value.map(counted).unwrap_or_default()].concat())
}

fn hamlets_key() -> Vec<u8> {
    let id = HAMLET.encode_utf16().flat_map(u16::to_be_bytes);
    [0, 1, 1, 1, 1, HAMLET.len() as u8].into_iter().chain(id).collect()
}

/// What the fixture's store gives without its blob, and with these files added or replaced.
fn extracted(changed: &[(&str, &[u8])]) -> (BTreeMap<String, Vec<u8>>, Vec<Code>) {
    let folder = tempfile::tempdir().unwrap();
    for path in children(&fixture("")) {
        fs::write(folder.path().join(path.file_name().unwrap()), fs::read(&path).unwrap()).unwrap();
    }
    changed.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let profile = Profile::open(folder.path(), &Options::default()).unwrap();
    let mut codes = Vec::from_iter(profile.findings.iter().map(|it| it.finding.code));
    let mut files = BTreeMap::new();
    let keep = |found: Found, content: Option<Content>| {
        codes.extend(found.findings.iter().map(|finding| finding.code));
        let bytes = content.map(|it| memory::collect(|out| it.write(out))).transpose()?;
        files.extend(found.path.zip(bytes));
        Ok::<(), Error>(())
    };
    profile.extract(keep).unwrap();
    (files, codes)
}

#[test]
fn a_cut_at_any_length_gives_only_true_writes_and_never_fewer_than_a_shorter_one() {
    for (name, read) in FILES {
        let file = fs::read(fixture(name)).unwrap();
        let ((whole, is_damaged), mut before) = (writes(read, &file), BTreeSet::new());
        assert!(whole.len() > 20 && !is_damaged);
        for length in 1..file.len() {
            let (found, is_damaged) = writes(read, &file[..length]);
            assert!(found.is_subset(&whole) && found.len() >= before.len(), "{name} {length}");
            // Only a cut just after a record cannot show.
            assert!(is_damaged || found.len() > before.len(), "{name} {length}");
            before = found;
        }
    }
}

#[test]
fn a_flipped_bit_gives_no_false_write_and_any_loss_is_told() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, read) in FILES {
        let file = fs::read(fixture(name)).unwrap();
        let whole = writes(read, &file).0;
        for _ in 0..3000 {
            let (mut flipped, at) = (file.clone(), random.usize(..file.len()));
            flipped[at] ^= 1 << random.u8(..8);
            let (found, is_damaged) = writes(read, &flipped);
            assert!(found.is_subset(&whole) && (is_damaged || found == whole), "{name} {at}");
            // The log goes on at the next batch.
            assert!(name.ends_with("ldb") || found.len() + 25 > whole.len(), "{name} {at}");
        }
    }
}

#[test]
fn lengths_that_lie_behind_true_checksums_cost_no_other_files_saves() {
    let (mut records, mut random) = (Vec::new(), fastrand::Rng::with_seed(2));
    log::records(&fs::read(fixture("000004.log")).unwrap(), |record, _| {
        records.push(record.to_vec());
        true
    });
    let hamlet = |files: BTreeMap<_, _>| {
        files.into_iter().find(|(name, _): &(String, _)| name.starts_with(HAMLET))
    };
    let whole = hamlet(extracted(&[]).0).unwrap();
    for _ in 0..150 {
        let mut lying = |record: &Vec<u8>| {
            let (mut record, huge) = (record.clone(), vec![0xFF; random.usize(..10)]);
            let at = random.usize(8..record.len().min(160));
            record.splice(at..=at, [huge, vec![random.u8(..0x80)]].concat());
            framed(&record)
        };
        let log = Vec::from_iter(records.iter().flat_map(&mut lying));
        assert_eq!(hamlet(extracted(&[("000004.log", &log)]).0).unwrap(), whole);
    }
}

#[test]
fn a_write_counts_once_its_transaction_is_committed() {
    let (key, mut stored) = (hamlets_key(), Vec::new());
    table::read(&fs::read(fixture("000005.ldb")).unwrap(), &mut |piece| match piece {
        Piece::Entry { key: found, value: Some(value), .. } if found == key => {
            stored = value.into()
        }
        _ => {}
    });
    let (transaction, task) = (b"\0\0\0\0\x32\x01\x63", b"\0\0\0\0\x32\x02\x63\0\x7f");
    let field = |tag: u8, bytes: &[u8]| [vec![tag], counted(bytes)].concat();
    let undo = field(0x0a, &[field(0x0a, &key), field(0x12, &stored)].concat());
    let begin = |sequence| written(sequence, transaction, Some(b"\x0a\0"));
    let open = |value| [begin(0), written(1, &key, value), written(2, task, Some(&undo))].concat();
    let commit = [written(3, transaction, Some(b"")), written(4, task, None)].concat();
    let hamlets = |log: &[u8]| {
        let mut files = extracted(&[("000009.log", log)]).0;
        ["sov", "stray.sov"].map(|extension| files.remove(&format!("{HAMLET}.{extension}")))
    };
    let [old @ Some(_), None] = hamlets(&[]) else { panic!("the fixture has this save once") };

    assert_eq!(hamlets(&open(None)), [old.clone(), None]);
    // The browser gives a transaction's number out again after a restart.
    assert_eq!(hamlets(&[open(None), commit.clone(), begin(5)].concat()), [None, None]);

    let mut changed = stored.clone();
    changed[0] = 99;
    changed[memchr::memmem::find(&stored, b"Hamlet").unwrap()] = b'C';
    let [new, stray] = hamlets(&[open(Some(&changed)), commit].concat());
    assert!(new.is_some() && new != old && stray.is_none());
    assert_eq!(hamlets(&open(Some(&changed))), [old, new]);
}

#[test]
fn a_file_that_the_manifest_has_let_go_is_no_damage() {
    let (whole, codes) = extracted(&[]);
    assert_eq!((whole.len(), &codes[..]), (3, &[Code::MissingBlob][..]));
    let deletion = written(0, &hamlets_key(), None);
    let leftovers: [(&str, &[u8]); 2] =
        [("000003.log", &deletion), ("000008.ldb", b"half written")];
    assert_eq!(extracted(&leftovers), (whole, codes));
}
