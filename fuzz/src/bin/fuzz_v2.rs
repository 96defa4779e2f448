//! Version 2. Checksums are put right first, or no change would reach the decoders.
#![no_main]

use std::sync::LazyLock;

use sov_savefmt::Save;

static BASE: LazyLock<Save> =
    LazyLock::new(|| Save::decode(include_bytes!("../../../fixtures/frozen/v1-odd.sov")).unwrap());

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut file = file.to_vec();
    reseal(&mut file);
    sov_fuzz::read_every_way(&file, Some(&BASE));
});

/// Stops at the first length that runs off the file.
fn reseal(file: &mut [u8]) -> Option<()> {
    let length =
        |file: &[u8], at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let header_end = 4 + length(file, 0)?;
    let header_crc = crc32fast::hash(file.get(4..header_end)?);
    *file[header_end..].first_chunk_mut()? = header_crc.to_le_bytes();
    let mut start = header_end + 8;
    loop {
        let end = start + 12 + length(file, start + 8)?;
        let is_header_copy = file[start + 4] == b'H';
        let mut crc =
            crc32fast::Hasher::new_with_initial(if is_header_copy { 0 } else { header_crc });
        crc.update(file.get(start..end)?);
        *file[end..].first_chunk_mut()? = crc.finalize().to_le_bytes();
        start = end + 4;
    }
}
