//! Long runs of one byte, and the findings that zeros explain.

use std::ops::Range;

use sov_savefmt::{Code, Finding};

/// Half a disk sector. Shorter runs are not told from a save's own bytes.
pub(super) const SHORTEST_RUN: usize = 256;
/// The bytes that are probed at a time, and those that are passed over at a time.
const WORD: usize = 8;
const BLOCK: usize = 32;

/// How many zeros `bytes` start with.
pub(super) fn leading(bytes: &[u8]) -> usize {
    let blocks = BLOCK * bytes.as_chunks().0.iter().take_while(|&&it| it == [0; BLOCK]).count();
    blocks + bytes[blocks..].iter().take_while(|&&byte| byte == 0).count()
}

fn trailing(bytes: &[u8]) -> usize {
    let blocks =
        BLOCK * bytes.as_rchunks().1.iter().rev().take_while(|&&it| it == [0; BLOCK]).count();
    blocks + bytes[..bytes.len() - blocks].iter().rev().take_while(|&&byte| byte == 0).count()
}

/// The offsets of the zeros in `bytes`, which start at `offset`: each run of [`SHORTEST_RUN`] or
/// more, and any at either end, where a run may go on.
pub(super) fn runs(bytes: &[u8], offset: usize) -> Vec<Range<usize>> {
    // Every long run holds one of the words that are probed.
    const STRIDE: usize = SHORTEST_RUN - WORD;
    let mut at = leading(bytes);
    let end = bytes.len() - trailing(&bytes[at..]);
    let mut runs = Vec::from_iter((at > 0).then_some(0..at));
    while let Some(word) = bytes[..end].get(at..at + WORD) {
        if word == [0; WORD] {
            let run = at - trailing(&bytes[..at])..at + leading(&bytes[at..]);
            at = run.end;
            runs.extend(Some(run).filter(|run| run.len() >= SHORTEST_RUN));
        } else {
            at += STRIDE;
        }
    }
    runs.extend((end < bytes.len()).then_some(end..bytes.len()));
    runs.into_iter().map(|run| offset + run.start..offset + run.end).collect()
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
    let mut runs = runs(bytes.get(part.start..part.end.min(bytes.len()))?, part.start);
    runs.retain(|run| run.len() >= SHORTEST_RUN);
    let span = runs.first()?.start..runs.last()?.end;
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
            let found = [runs(&bytes[..cut], 0), runs(&bytes[cut..], cut)].concat();
            let mut found = sov_savefmt::TileSet::from_iter(found).to_vec();
            found.retain(|run| run.len() >= SHORTEST_RUN);
            assert_eq!(found, expected);
        }
    }
}
