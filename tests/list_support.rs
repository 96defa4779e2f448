//! What the tests of item lists and of states share.

use std::fs;

use crate::support::{Scratch, project_file};

/// A scratch folder with a copy of a folder of the repository.
pub fn scratch_with(folder: &str) -> Scratch {
    let (scratch, folder) = (Scratch::new(), project_file(folder));
    let entries = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        scratch.write(name, fs::read(file.path()).unwrap());
    }
    scratch
}

/// The code of every finding of `validate`, which must end with `exit_code`, joined by spaces.
#[track_caller]
pub fn findings(scratch: &Scratch, exit_code: i32, arguments: &str) -> String {
    let report = scratch.run(exit_code, &format!("validate {arguments} --format json")).json();
    let files = report["files"].as_array().unwrap().iter();
    let findings = files.flat_map(|file| file["findings"].as_array().unwrap());
    findings.map(|finding| finding["code"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}
