//! Long runs of zero bytes, and the findings that they explain.

use std::ops::Range;

use sov_savefmt::{Code, Finding};

/// Half a disk sector. Shorter runs are not told from a save's own zeros.
pub(super) const SHORTEST_RUN: usize = 256;
const WORD: usize = 8;

/// How many zeros `bytes` start with.
pub(super) fn leading(bytes: &[u8]) -> usize {
    let is_zero = |block: &&[u8; 32]| block.iter().fold(0, |any, byte| any | byte) == 0;
    let blocks = 32 * bytes.as_chunks().0.iter().take_while(is_zero).count();
    blocks + bytes[blocks..].iter().take_while(|&&byte| byte == 0).count()
}

/// The whole runs of at least [`SHORTEST_RUN`] zeros that start within `part`.
pub(crate) fn runs(bytes: &[u8], part: Range<usize>) -> Vec<Range<usize>> {
    // Every such run holds one of the words that are probed.
    const STRIDE: usize = SHORTEST_RUN - WORD;
    let (mut runs, mut at, mut searched) = (Vec::new(), part.start, part.start.saturating_sub(1));
    while let Some(word) = bytes.get(at..at + WORD).filter(|_| at < part.end + STRIDE) {
        if word != [0; WORD] {
            at += STRIDE;
            continue;
        }
        let start = at - bytes[searched..at].iter().rev().take_while(|&&byte| byte == 0).count();
        // The part that a run starts in follows it to its end, so no other part has to.
        let limit = if part.contains(&start) { bytes.len() } else { part.end.max(at + WORD) };
        searched = at + leading(&bytes[at..limit.min(bytes.len())]);
        if part.contains(&start) && searched - start >= SHORTEST_RUN {
            runs.push(start..searched);
        }
        at = searched;
    }
    runs
}

pub(super) fn whole_file(bytes: &[u8]) -> Option<Finding> {
    (!bytes.is_empty() && leading(bytes) == bytes.len()).then(|| {
        let message = format!(
            "all {} bytes of the file are zeros, as after a power cut; \
             there is nothing to repair, so restore a backup",
            bytes.len()
        );
        Finding::new(Code::Zeroed, message).at_bytes(0..bytes.len())
    })
}

pub(super) fn message(length: usize) -> String {
    format!("{length} bytes read as zeros, as after a power cut")
}

/// The finding for zeros within `part`, which is known to be damaged.
pub(super) fn within(bytes: &[u8], part: Range<usize>) -> Option<Finding> {
    let from = part.start.min(bytes.len());
    let runs = runs(&bytes[from..part.end.clamp(from, bytes.len())], 0..part.len());
    let span = from + runs.first()?.start..from + runs.last()?.end;
    Some(Finding::new(Code::Zeroed, message(runs.iter().map(Range::len).sum())).at_bytes(span))
}

/// Names zeros as the cause wherever the reader found damage that holds them.
pub(super) fn explain(findings: &mut Vec<Finding>, bytes: &[u8]) {
    let mut explained = Vec::new();
    for mut finding in findings.drain(..) {
        let place = finding.place.bytes.clone().unwrap_or_default();
        let place = place.start as usize..place.end as usize;
        match finding.code {
            Code::Checksum => {
                if let Some(zeros) = within(bytes, place) {
                    let consequence =
                        finding.message.find("; ").map_or("", |at| &finding.message[at..]);
                    finding.message = zeros.message + consequence;
                    (finding.code, finding.place.bytes) = (zeros.code, zeros.place.bytes);
                }
            }
            Code::HeaderDamaged => {
                let around = place.start.saturating_sub(SHORTEST_RUN)..place.end + SHORTEST_RUN;
                explained.extend(within(bytes, around));
            }
            _ => {}
        }
        explained.push(finding);
    }
    *findings = explained;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probing_in_parts_finds_each_long_run_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (mut bytes, mut expected) = (Vec::new(), Vec::new());
            for _ in 0..random.usize(1..9) {
                let zeros = bytes.len()..bytes.len() + random.usize(1..700);
                bytes.resize(zeros.end, 0);
                bytes.resize(zeros.end + random.usize(1..300), 7);
                expected.extend(Some(zeros).filter(|zeros| zeros.len() >= SHORTEST_RUN));
            }
            let cut = random.usize(..bytes.len());
            assert_eq!([runs(&bytes, 0..cut), runs(&bytes, cut..bytes.len())].concat(), expected);
        }
    }
}
