//! Each kind of damage: the code and place that it is given, and the bytes that come back.

mod authored;
mod cuts_and_holes;
mod fixtures;
mod harm;
mod headers;
mod holes;
mod rewriting;
mod sources;
mod sweep;
mod transport;
mod values;
mod verdicts;
mod worlds;

use std::ops::Range;

use serde_json::Value;

use crate::support::Scratch;

/// A damaged file as `broken.sov` in a scratch folder.
struct Case {
    scratch: Scratch,
    broken: Vec<u8>,
}

/// What a repair wrote, and its account.
struct Mended {
    bytes: Vec<u8>,
    report: Value,
}

impl Case {
    fn new(broken: impl Into<Vec<u8>>) -> Self {
        let case = Self { scratch: Scratch::new(), broken: broken.into() };
        case.scratch.write("broken.sov", &case.broken);
        case
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.scratch.write(name, bytes);
        self
    }

    /// The findings of `sov validate`, which must have these codes in this order.
    #[track_caller]
    fn findings(&self, codes: &[&str]) -> Vec<Value> {
        let report = self.scratch.run(1, "validate --strict --format json broken.sov").json();
        let findings = report["files"][0]["findings"].as_array().unwrap().clone();
        let mut found: Vec<_> = findings.iter().map(|it| it["code"].as_str().unwrap()).collect();
        found.dedup();
        assert_eq!(found, codes, "{findings:#?}");
        findings
    }

    /// Repairs the file. The result must be valid, and the input as it was.
    #[track_caller]
    fn repair(&self, code: i32, flags: &str) -> Mended {
        let arguments = format!("repair broken.sov {flags} --json --force -o mended.sov");
        let report = self.scratch.run(code, &arguments).json();
        assert_eq!(report["lossless"], code == 0);
        assert!(self.scratch.read("broken.sov") == self.broken);
        let said = self.scratch.run(0, "validate mended.sov").stdout;
        // An edit that is lost in one layer and survives in another leaves them at odds.
        let is_excused = |line: &str| code == 1 && line.contains("layers-disagree");
        assert!(said.lines().all(|line| !line.contains("warning:") || is_excused(line)), "{said}");
        Mended { bytes: self.scratch.read("mended.sov"), report }
    }

    #[track_caller]
    fn refuses(&self, flags: &str, words: &[&str]) {
        self.scratch.refuses(&format!("repair broken.sov {flags} -o refused.sov"), words);
        assert!(!self.scratch.path("refused.sov").exists());
    }
}

impl Mended {
    #[track_caller]
    fn is(self, expected: &[u8]) -> Self {
        let first = self.bytes.iter().zip(expected).position(|(a, b)| a != b);
        let (found, report) = (self.bytes.len(), &self.report);
        assert_eq!((first, found), (None, expected.len()), "{report}");
        self
    }

    fn regions(&self) -> impl Iterator<Item = &Value> {
        self.report["regions"].as_array().unwrap().iter()
    }

    /// Where the regions of a part come from, in order.
    fn origins(&self, part: &str) -> Vec<&str> {
        let regions = self.regions().filter(|region| region["part"] == part);
        regions.map(|region| region["origin"].as_str().unwrap()).collect()
    }

    /// The parts that may have lost something.
    fn losses(&self) -> Vec<&str> {
        let regions = self.regions().filter(|region| !region["loss"].is_null());
        let mut parts: Vec<_> = regions.map(|region| region["part"].as_str().unwrap()).collect();
        parts.dedup();
        parts
    }
}

fn bytes_of(finding: &Value) -> Range<usize> {
    let [offset, length] = ["offset", "length"].map(|key| finding[key].as_u64().unwrap() as usize);
    offset..offset + length
}

#[track_caller]
fn assert_covers(finding: &Value, bytes: &Range<usize>) {
    let place = bytes_of(finding);
    assert!(place.start <= bytes.start && bytes.end <= place.end, "{bytes:?} is not in {finding}");
}
