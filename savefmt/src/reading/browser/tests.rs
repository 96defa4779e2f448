use super::snappy_block::BLOCK;
use super::*;
use crate::Contents;

const HEADER: &str = r#"....{"id":"a","seed":1,"formatVersion":1,"seaLevel":0.3}"#;

/// A header, blocks of noise as floats are, and then runs as the layers of ids are.
fn save(noise: usize, runs: usize) -> Vec<u8> {
    let (mut random, mut save) = (fastrand::Rng::with_seed(7), Vec::from(HEADER));
    save.extend((0..noise).map(|_| random.u8(..)));
    while save.len() < noise + runs {
        save.extend(vec![random.u8(..9); random.usize(1..40)]);
    }
    save
}

fn varint(number: u64) -> Vec<u8> {
    match number {
        ..0x80 => vec![number as u8],
        _ => [vec![number as u8 | 0x80], varint(number >> 7)].concat(),
    }
}

fn plain(save: &[u8]) -> Vec<u8> {
    let start = b"\xff\x15\xfe\0\0\0\0\0\0\0\0\0\0\0\0\xff\x10o\"\x02id\"\x01a\"\x04blobB";
    let end = b"\"\x04metao\"\x02id\"\x01a\"\x04name\0c\x02\x8bs\"\x04seedI\x02\
        \"\x09createdAtN\0\0\0\0\0\0\0\0\"\x0dformatVersionI\x02{\x05{\x03";
    [start, &varint(save.len() as u64)[..], save, end].concat()
}

fn compressed(value: &[u8]) -> Vec<u8> {
    [COMPRESSED, &snap::raw::Encoder::new().compress_vec(value).unwrap()].concat()
}

/// Checks that every byte is the save's or lies in a hole, and gives how many are not there.
#[track_caller]
fn lost(record: &BrowserRecord, save: &[u8]) -> usize {
    let mut expected = save[..record.len()].to_vec();
    record.holes().iter().for_each(|hole| expected[hole.clone()].fill(0));
    assert_eq!(
        expected.iter().zip(record.iter()).position(|(a, b)| a != b),
        None,
        "{:?}",
        record.damage()
    );
    let lost = save.len() - record.len() + record.holes().iter().map(Range::len).sum::<usize>();
    assert_eq!(record.damage().is_empty(), lost == 0);
    lost
}

fn read(stored: &[u8]) -> BrowserRecord {
    BrowserRecord::read(stored).unwrap().unwrap()
}

#[test]
fn a_blob_is_an_ordinary_input_in_both_forms() {
    let save = save(3 * BLOCK, BLOCK);
    for stored in [plain(&save), compressed(&plain(&save))] {
        let contents = Contents::new(stored).unwrap();
        assert!(*contents == save && contents.was_browser_record() && contents.check().is_ok());
    }
}

#[test]
fn other_values_and_saves_that_start_alike_are_left_alone() {
    let foreign = plain(b"....{\"id\":\"a\",\"name\":\"b\",\"formatVersion\":1}");
    let alike = [b"\xff\x11\x02\0", &HEADER.as_bytes()[4..]].concat();
    for stored in [compressed(&foreign), foreign, alike] {
        assert!(*Contents::new(stored.clone()).unwrap() == stored);
    }
}

#[test]
fn a_cut_at_any_length_keeps_all_before_it() {
    let save = save(500, 3000);
    for stored in [plain(&save), compressed(&plain(&save))] {
        let kept = (0..=stored.len()).map(|length| {
            let record = BrowserRecord::read(&stored[..length]).unwrap();
            record.map_or(0, |record| save.len() - lost(&record, &save))
        });
        let kept = Vec::from_iter(kept);
        assert!(kept.is_sorted() && kept[120] > 0);
        assert_eq!(kept[stored.len()], save.len());
    }
}

#[test]
fn a_hole_costs_only_the_blocks_that_it_touches() {
    let save = save(4 * BLOCK, 9 * BLOCK);
    let (whole, mut random) = (compressed(&plain(&save)), fastrand::Rng::with_seed(1));
    for _ in 0..150 {
        let (mut stored, at) = (whole.clone(), random.usize(1..whole.len() / 512 - 8) * 512);
        stored[at..at + [512, 4096][random.usize(..2)]].fill(0);
        assert!((1..=3 * BLOCK).contains(&lost(&read(&stored), &save)), "{at}");
    }
}

#[test]
fn blocks_between_holes_are_put_where_they_belong_or_left_out() {
    let save = save(9 * BLOCK, 9 * BLOCK);
    let (whole, mut random) = (compressed(&plain(&save)), fastrand::Rng::with_seed(2));
    let holed = |starts: &[usize]| {
        let mut stored = whole.clone();
        starts.iter().for_each(|&at| stored[at..at + 8192].fill(0));
        stored
    };
    assert!(lost(&read(&holed(&[3 * BLOCK - 4096, whole.len() - 40_000])), &save) <= 4 * BLOCK);
    for _ in 0..100 {
        let stored = holed(&[(); 3].map(|()| random.usize(512..whole.len() - 8192)));
        // A few zeros just before a cut cannot be told from the save's own.
        let cut = &stored[..random.usize(..2 * stored.len()).clamp(512, stored.len())];
        lost(&read(&cut[..=cut.iter().rposition(|&byte| byte != 0).unwrap()]), &save);
    }
}

#[test]
fn a_value_without_its_start_is_read_from_its_end() {
    let save = save(3 * BLOCK, BLOCK);
    for mut stored in [plain(&save), compressed(&plain(&save))] {
        stored[..4096].fill(0);
        let record = BrowserRecord::read_from_end(&stored).unwrap().unwrap();
        assert!(record.id() == "a" && lost(&record, &save) <= BLOCK);
    }
}

#[test]
fn flipped_bits_and_lengths_that_lie_do_no_harm() {
    let value = plain(&save(200, 2000));
    for whole in [compressed(&value), value.clone()] {
        for bit in 0..8 * whole.len() {
            let mut stored = whole.clone();
            stored[bit / 8] ^= 1 << (bit % 8);
            for read in [BrowserRecord::read, BrowserRecord::read_from_end] {
                assert!(read(&stored).unwrap().is_none_or(|it| it.len() <= 22 * stored.len()));
            }
        }
    }
    for length in [1 << 31, 1 << 40, u64::MAX] {
        let stream = [COMPRESSED, &varint(length), &compressed(&value)[5..]].concat();
        assert!(read(&stream).damage().is_empty());
        let lying = [&value[..32], &varint(length), &value[34..]].concat();
        assert_eq!(read(&lying).damage()[0].code, Code::Truncated);
    }
}
