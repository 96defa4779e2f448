//! What the targets that read saves share.

use sov_savefmt::{FormatVersion, Layer, Reading, Save};

/// Whether a file claims a map so large that it would only test the allocator.
pub fn is_large(reading: &Reading) -> bool {
    reading.summary().and_then(|summary| summary.size).is_some_and(|size| size.tiles() > 1 << 15)
}

/// Asks the reader everything. Whatever loads must be written back whole.
pub fn read_every_way(file: &[u8], base: Option<&Save>) {
    let reading = Reading::new(file);
    let _ = (reading.first_findings(), reading.survey(), reading.header(base));
    if is_large(&reading) {
        return;
    }
    let _ = reading.rows(Layer::Humidity, 0..1, base);
    let Ok(save) = reading.load(base) else {
        let _ = reading.salvage(base);
        return;
    };
    let (plain, small) =
        (save.encode(FormatVersion::V1).unwrap(), save.encode(FormatVersion::V2).unwrap());
    assert_eq!(Save::decode(&small).unwrap(), save);
    assert!(plain == file || reading.summary().unwrap().format_version != FormatVersion::V1);
}
