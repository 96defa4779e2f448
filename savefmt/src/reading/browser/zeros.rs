//! Runs of zeros in a browser's file, which is what a disk leaves of a block that it has lost.

use std::ops::Range;

/// The least that a disk loses at a time.
pub const SECTOR: usize = 512;
const SHORTEST_RUN: usize = SECTOR / 2;

/// Every long run of zeros, in order.
pub fn runs(bytes: &[u8]) -> Vec<Range<usize>> {
    let is_zero = |byte: &&u8| **byte == 0;
    let (mut runs, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        if bytes[at] == 0 {
            let start = at - bytes[..at].iter().rev().take_while(is_zero).count();
            at += bytes[at..].iter().take_while(is_zero).count();
            runs.extend(Some(start..at).filter(|run| run.len() >= SHORTEST_RUN));
        }
        at += SHORTEST_RUN;
    }
    runs
}

/// Whether a run is whole blocks of `size` bytes. The byte on either side may be zero by chance.
pub fn fills_blocks(run: &Range<usize>, size: usize) -> bool {
    run.len() >= size && (run.start + 1) % size <= 1 && run.end % size <= 1
}

/// A file without the sectors of zeros at its end, which are as good as cut off.
pub fn without_zeroed_end(bytes: &[u8]) -> &[u8] {
    let zeros = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    if zeros >= SECTOR { &bytes[..bytes.len() - zeros] } else { bytes }
}
