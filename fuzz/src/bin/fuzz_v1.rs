//! Version 1, and the outer shape of every version.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| sov_fuzz::read_every_way(file, None));
