//! Diagnosis, validation and repair. Whatever repair writes must load.
#![no_main]

use sov_inspect::repair::{Options, repair};
use sov_inspect::{damage, validate};
use sov_savefmt::{Contents, Reading, Size, memory};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(contents) = Contents::new(file.to_vec()) else { return };
    let reading = Reading::new(&contents);
    if sov_fuzz::is_large(&reading) {
        return;
    }
    let Ok(diagnosis) = damage::diagnose(&contents) else { return };
    if sov_fuzz::is_large(&Reading::new(diagnosis.bytes())) {
        return;
    }
    let _ = damage::check_for_loading(&contents, &reading);
    let _ = validate::validate(&contents, &validate::Options::default());
    // With no header and no recipe, repair would spend its time trying every generator.
    let recipe = sov_worldgen::Recipe::classic(Size::new(9, 8));
    let options =
        Options { recipe: reading.header(None).is_err().then_some(&recipe), ..Options::default() };
    let backup =
        Contents::new(include_bytes!("../../../fixtures/saves/good/v1.sov").to_vec()).unwrap();
    for options in [options, Options { backup: Some(&backup), ..options }] {
        if let Ok(repaired) = repair(&contents, &options) {
            let mended = memory::collect(|out| repaired.write(out)).unwrap();
            Reading::new(&mended).check().unwrap();
        }
    }
});
