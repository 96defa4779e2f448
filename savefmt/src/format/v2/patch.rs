//! A delta's document, as literal bytes and copies from text that the reader already has.

use std::collections::HashMap;

use crate::{Header, keys};

/// The shortest copy worth a step.
const BLOCK: usize = 32;
/// A step is three `u32`: the number of literal bytes, then the offset and length of a copy.
const STEP: usize = 12;

/// The text that copies come from. `shown` gives a value of the readable header.
pub(super) fn source<S: AsRef<str>>(shown: impl Fn(&str) -> Option<S>, base: &Header) -> Vec<u8> {
    let mut text = String::new();
    for value in [keys::NATIONS, keys::GENERATOR].into_iter().filter_map(shown) {
        text.push_str(value.as_ref());
    }
    (text + base.document().text()).into_bytes()
}

/// The longest that the patch for a text of `length` bytes may be.
pub(super) const fn limit(length: usize) -> usize {
    length + STEP
}

pub(super) fn make(source: &[u8], target: &[u8]) -> Vec<u8> {
    let blocks: HashMap<&[u8], usize> =
        source.chunks_exact(BLOCK).enumerate().rev().map(|(n, block)| (block, n * BLOCK)).collect();
    let mut patch = Vec::new();
    let mut push_step = |literal: &[u8], offset: usize, length: usize| {
        patch.extend(
            [literal.len(), offset, length].map(|n| (n as u32).to_le_bytes()).as_flattened(),
        );
        patch.extend(literal);
    };
    let (mut covered, mut at) = (0, 0);
    while let Some(window) = target.get(at..at + BLOCK) {
        let Some(&found) = blocks.get(window) else {
            at += 1;
            continue;
        };
        let back = common(source[..found].iter().rev(), target[covered..at].iter().rev());
        let ahead = common(source[found..].iter(), target[at..].iter());
        push_step(&target[covered..at - back], found - back, back + ahead);
        at += ahead;
        covered = at;
    }
    push_step(&target[covered..], 0, 0);
    patch
}

fn common<'t>(a: impl Iterator<Item = &'t u8>, b: impl Iterator<Item = &'t u8>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

/// The text that `patch` makes of `source`, unless it is malformed or longer than `limit`.
pub(super) fn apply(source: &[u8], mut patch: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut target = Vec::new();
    while !patch.is_empty() {
        let (step, rest) = patch.split_first_chunk::<STEP>()?;
        let field = |n: usize| u32::from_le_bytes(step.as_chunks().0[n]) as usize;
        let (literal, rest) = rest.split_at_checked(field(0))?;
        let copy = source.get(field(1)..)?.get(..field(2))?;
        if target.len() + literal.len() + copy.len() > limit {
            return None;
        }
        target.extend(literal);
        target.extend(copy);
        patch = rest;
    }
    Some(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_gives_its_target_and_grows_only_with_the_edits() {
        let mut random = fastrand::Rng::with_seed(1);
        for edits in 0..40 {
            let source: Vec<u8> = (0..random.usize(..9000)).map(|_| random.u8(..)).collect();
            let mut target = source.clone();
            for _ in 0..edits {
                let at = random.usize(..=target.len());
                let removed = at..(at + random.usize(..9)).min(target.len());
                target.splice(removed, [7; 3]);
            }
            let patch = make(&source, &target);
            assert!(patch.len() <= limit(target.len()).min(100 * (edits + 1)));
            assert_eq!(apply(&source, &patch, target.len()), Some(target));
        }
    }
}
