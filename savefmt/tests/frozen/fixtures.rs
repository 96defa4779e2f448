//! The frozen files, and what each must decode to. Rows are added, never changed.

use std::path::{Path, PathBuf};

pub const FIXTURES: &[Fixture] = &[
    Fixture::new("v1-game.sov", None, 0x92a5_3b80, 0x92a5_3b80),
    Fixture::new("v1-odd.sov", None, 0xf276_64a3, 0xf276_64a3),
    Fixture::new("v1-seed-base.sov", None, 0xb51e_df79, 0xb51e_df79),
    Fixture::new("v2-delta-on-save.sov", Some("v1-game.sov"), 0xad67_a1b9, 0x24cd_45f5),
    Fixture::new("v2-delta-on-seed.sov", Some("v1-seed-base.sov"), 0x1704_e45a, 0x2e97_21d9),
    Fixture::new("v2-earthlike-revision-1.sov", None, 0xa804_6235, 0xa717_0590),
    Fixture::new("v2-odd.sov", None, 0x88ed_442a, 0xf276_64a3),
    Fixture::new("v2-one-column.sov", None, 0xab25_89ac, 0x1b3c_5d4e),
    Fixture::new("v2-two-bands.sov", None, 0x9711_5daa, 0x4b9a_1aad),
    Fixture::new("v2-two-strips.sov", None, 0x2237_e741, 0xf4b8_352f),
];

pub struct Fixture {
    pub name: &'static str,
    /// The fixture that this one is a delta on.
    pub base: Option<&'static str>,
    /// The CRC-32 of the file.
    pub crc: u32,
    /// The CRC-32 of the version 1 file that it was made from.
    original_crc: u32,
}

impl Fixture {
    const fn new(
        name: &'static str,
        base: Option<&'static str>,
        crc: u32,
        original_crc: u32,
    ) -> Self {
        Self { name, base, crc, original_crc }
    }

    #[track_caller]
    pub fn assert_is(&self, version_1: &[u8]) {
        assert_eq!(crc32fast::hash(version_1), self.original_crc, "{}", self.name);
    }
}

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/frozen")
}

pub fn read(name: &str) -> Vec<u8> {
    std::fs::read(folder().join(name)).unwrap()
}
