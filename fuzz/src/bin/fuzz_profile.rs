//! A browser's profile in which every file is the input. Checksums are not checked in this build.
#![no_main]

use std::fs;
use std::path::{Component, Path};
use std::sync::LazyLock;

use sov_inspect::profile::{Options, Profile};
use sov_savefmt::{BrowserRecord, Error};
use tempfile::TempDir;

const FILES: [&str; 5] = [
    "IndexedDB/http_a_0.indexeddb.leveldb/MANIFEST-000002",
    "IndexedDB/http_a_0.indexeddb.leveldb/000004.log",
    "IndexedDB/http_a_0.indexeddb.leveldb/000005.ldb",
    "IndexedDB/http_a_0.indexeddb.blob/1/00/2",
    "Local Storage/leveldb/000003.log",
];

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::with_prefix("sov-fuzz-").unwrap();
    let paths = FILES.map(|name| folder.path().join(name));
    paths.iter().for_each(|path| fs::create_dir_all(path.parent().unwrap()).unwrap());
    fs::write(paths[0].with_file_name("CURRENT"), "MANIFEST-000002\n").unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for read in [BrowserRecord::read, BrowserRecord::read_from_end] {
        if let Some(record) = read(file).unwrap() {
            assert!(
                record.holes().iter().flat_map(|hole| &record[hole.clone()]).all(|&it| it == 0)
            );
        }
    }
    FILES.iter().for_each(|name| fs::write(FOLDER.path().join(name), file).unwrap());
    let profile = Profile::open(FOLDER.path(), &Options { deleted: true, origins: &[] }).unwrap();
    let outcome = profile.extract(|found, content| {
        let mut parts = found.path.iter().flat_map(|path| Path::new(path).components());
        assert!(parts.all(|part| matches!(part, Component::Normal(_))));
        content.map_or(Ok(()), |content| content.write(&mut std::io::sink()))
    });
    assert!(matches!(outcome, Ok(()) | Err(Error::OutOfMemory { .. })), "{outcome:?}");
});
