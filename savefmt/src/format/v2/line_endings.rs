//! Putting back the carriage returns that a change of line endings took from a file's own CRLF pairs.
//!
//! A frame's length says how many it lost, and its checksum before which line feeds. A CRC is
//! linear, so the effect of each insertion is worked out alone, and pairs of them meet in the middle.

use std::collections::HashMap;

use memchr::memmem;

use super::frame::{self, Frame};
use super::front::{Front, seal};
use crate::format::HEADER_START;
use crate::{Result, memory, parallel};

/// The CRC of any bytes that end in their own CRC.
const RESIDUE: u32 = 0x2144_DF1C;
/// With more choices than this, a wrong one is too likely to match the checksum.
const MOST_CHOICES: f64 = 1e9;
/// The most bytes that are hashed for one frame.
const MOST_WORK: usize = 1 << 30;

/// `file`, with its seal and every frame that can be made whole made so.
pub(super) fn restore(file: &[u8], front: &Front) -> Result<Vec<u8>> {
    let header_end = (HEADER_START + front.header.text().len()).min(file.len());
    let header_crc = crc32fast::hash(front.header.text().as_bytes());
    let (header, rest) = file.split_at(header_end);
    let starts =
        memmem::find_iter(rest, frame::FRAME_MAGIC).filter(|&at| Frame::claim(rest, at).is_some());
    let bounds: Vec<usize> = starts.chain([rest.len()]).collect();
    let frames = parallel::map(bounds.windows(2), |pair| {
        let frame = &rest[pair[0]..pair[1]];
        (frame, lost_returns(frame, header_crc).unwrap_or_default())
    });
    memory::collect(|out| {
        out.write_all(header)?;
        out.write_all(&seal(header_crc))?;
        for (frame, places) in &frames {
            let mut from = 0;
            for &place in places {
                out.write_all(&frame[from..place])?;
                out.write_all(b"\r")?;
                from = place;
            }
            out.write_all(&frame[from..])?;
        }
        Ok(())
    })
}

/// The line feeds of `frame` that need a carriage return before them for it to check.
fn lost_returns(frame: &[u8], header_crc: u32) -> Option<Vec<usize>> {
    let claim = Frame::claim(frame, 0)?;
    let start = claim.slot.initial_crc(header_crc);
    let count = match claim.data.saturating_add(frame::OVERHEAD).saturating_sub(frame.len()) {
        0 if crc(start, [frame]) == RESIDUE => return None,
        count @ 1..=6 => count,
        // The pair may have been in the length itself.
        _ => 1,
    };
    let feeds: Vec<usize> = memchr::memchr_iter(b'\n', frame).collect();
    let choices: f64 =
        (0..count).map(|n| (feeds.len() as f64 - n as f64) / (n + 1) as f64).product();
    if choices > MOST_CHOICES || feeds.len().saturating_mul(frame.len()) > MOST_WORK / count {
        return None;
    }
    // The nth insertion at `at`, with those before it at the very start and the others at the end.
    let returns = &[b'\r'; 6][..count];
    let effect = |nth: usize, at: usize| {
        crc(start, [&returns[..nth], &frame[..at], b"\r", &frame[at..], &returns[nth + 1..]])
    };
    let effects: Vec<Vec<u32>> =
        (0..count).map(|nth| feeds.iter().map(|&at| effect(nth, at)).collect()).collect();
    let wanted = (1..count).fold(RESIDUE, |wanted, nth| wanted ^ effect(nth, frame.len()));

    let (early, late) = effects.split_at(count / 2);
    let mut firsts = HashMap::new();
    each_choice(early, 0, &mut Vec::new(), &mut |sum, chosen| {
        drop(firsts.insert(sum, chosen.to_vec()))
    });
    let mut found = None;
    each_choice(late, wanted, &mut Vec::new(), &mut |sum, chosen| {
        if let Some(first) = firsts.get(&sum).filter(|first| first.last() < chosen.first()) {
            found = Some(first.iter().chain(chosen).map(|&feed| feeds[feed]).collect());
        }
    });
    found
}

fn crc<const N: usize>(start: u32, parts: [&[u8]; N]) -> u32 {
    let mut crc = crc32fast::Hasher::new_with_initial(start);
    parts.iter().for_each(|part| crc.update(part));
    crc.finalize()
}

/// Visits every rising choice of one line feed for each of `effects`, with their effects on `sum`.
fn each_choice(
    effects: &[Vec<u32>],
    sum: u32,
    chosen: &mut Vec<usize>,
    visit: &mut dyn FnMut(u32, &[usize]),
) {
    let Some((next, others)) = effects.split_first() else { return visit(sum, chosen) };
    for (feed, effect) in next.iter().enumerate().skip(chosen.last().map_or(0, |last| last + 1)) {
        chosen.push(feed);
        each_choice(others, sum ^ effect, chosen, visit);
        chosen.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::super::frame::{Part, Slot};
    use super::*;

    #[test]
    fn finds_up_to_five_lost_returns_in_a_frame() {
        let mut random = fastrand::Rng::with_seed(2);
        for count in 1..=5 {
            let mut data: Vec<u8> = (0..6000).map(|_| random.u8(..).max(b'\r' + 1)).collect();
            let feeds = (100..6000).step_by(200);
            feeds.clone().for_each(|at| data[at] = b'\n');
            let mut pairs = random.choose_multiple(feeds, count);
            pairs.sort();
            pairs.iter().for_each(|at| data[at - 1] = b'\r');
            let (head, crc) = Part { slot: Slot::Document, on_base: false, data: &data }.framing(7);
            data.retain(|&byte| byte != b'\r');
            let expected = pairs.iter().enumerate().map(|(nth, at)| head.len() + at - nth - 1);
            assert_eq!(
                lost_returns(&[&head[..], &data, &crc].concat(), 7),
                Some(expected.collect())
            );
        }
    }
}
