//! Long runs of one byte, and the findings that zeros explain.

use std::ops::Range;

use sov_savefmt::{Code, Finding};

/// Half a disk sector. Shorter runs are not told from a save's own bytes.
pub(super) const SHORTEST_RUN: usize = 256;
const WORD: usize = 8;

/// How many times `bytes` start with `fill`.
pub(super) fn leading(bytes: &[u8], fill: u8) -> usize {
    let is_fill = |block: &&[u8; 32]| block.iter().fold(0, |any, byte| any | (byte ^ fill)) == 0;
    let blocks = 32 * bytes.as_chunks().0.iter().take_while(is_fill).count();
    blocks + bytes[blocks..].iter().take_while(|&&byte| byte == fill).count()
}

/// How many times `bytes` end with `fill`.
pub(super) fn trailing(bytes: &[u8], fill: u8) -> usize {
    bytes.iter().rev().take_while(|&&byte| byte == fill).count()
}

/// The whole runs of at least [`SHORTEST_RUN`] times `fill` that start within `part`.
pub(super) fn runs(bytes: &[u8], part: Range<usize>, fill: u8) -> Vec<Range<usize>> {
    // Every such run holds one of the words that are probed.
    const STRIDE: usize = SHORTEST_RUN - WORD;
    let (mut runs, mut at, mut searched) = (Vec::new(), part.start, part.start.saturating_sub(1));
    while let Some(word) = bytes.get(at..at + WORD).filter(|_| at < part.end + STRIDE) {
        if word != [fill; WORD] {
            at += STRIDE;
            continue;
        }
        let start = at - trailing(&bytes[searched..at], fill);
        // The part that a run starts in follows it to its end, so no other part has to.
        let limit = if part.contains(&start) { bytes.len() } else { part.end.max(at + WORD) };
        searched = at + leading(&bytes[at..limit.min(bytes.len())], fill);
        if part.contains(&start) && searched - start >= SHORTEST_RUN {
            runs.push(start..searched);
        }
        at = searched;
    }
    runs
}

pub(super) fn whole_file(bytes: &[u8]) -> Option<Finding> {
    (!bytes.is_empty() && leading(bytes, 0) == bytes.len()).then(|| {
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
    let runs = runs(&bytes[from..part.end.clamp(from, bytes.len())], 0..part.len(), 0);
    let span = from + runs.first()?.start..from + runs.last()?.end;
    Some(Finding::new(Code::Zeroed, message(runs.iter().map(Range::len).sum())).at_bytes(span))
}

/// Names zeros as the cause wherever the reader found damage that holds them.
pub(super) fn explain(findings: &[Finding], bytes: &[u8]) -> Vec<Finding> {
    let explained = |finding: &Finding| {
        let place = finding.place.bytes.clone().unwrap_or_default();
        let (start, end) = (place.start as usize, place.end as usize);
        let zeros = match finding.code {
            Code::Checksum => within(bytes, start..end),
            Code::HeaderDamaged => {
                within(bytes, start.saturating_sub(SHORTEST_RUN)..end + SHORTEST_RUN)
            }
            _ => None,
        };
        match zeros {
            Some(mut zeros) if finding.code == Code::Checksum => {
                zeros.message += &format!(", so {}", finding.message);
                (zeros.place.layer, zeros.place.area) = (finding.place.layer, finding.place.area);
                [Some(zeros), None]
            }
            zeros => [zeros, Some(finding.clone())],
        }
    };
    findings.iter().flat_map(explained).flatten().collect()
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
            assert_eq!(
                [0..cut, cut..bytes.len()].map(|part| runs(&bytes, part, 0)).concat(),
                expected
            );
        }
    }
}
