//! The npm package, in Node.js on one thread, and its hold on a page in Chromium.

use super::prelude::*;

pub const INPUTS: &[Input] = &[];

pub fn rows() -> Vec<Row> {
    let job = |name, command, must: Quantity| row(name, printed_time(command), must, must / 2.0);
    let copy = printed_time("node {root}/js/scripts/stall.js copy").named("a copy of the layers");
    vec![
        row(
            "JavaScript, generate",
            printed_time("node {root}/js/scripts/time.js generate"),
            // The first release took 0.495 × NOISE.
            NOISE * 0.495 / 1.2,
            NOISE * 0.495 / 2.5,
        ),
        job(
            "JavaScript, version 2 encode",
            "node {root}/js/scripts/time.js 'encode version 2'",
            NOISE / 2.0,
        ),
        job(
            "JavaScript, version 2 decode",
            "node {root}/js/scripts/time.js 'load version 2'",
            NOISE / 4.0,
        ),
        job(
            "JavaScript, autosave delta",
            "node {root}/js/scripts/time.js 'autosave delta'",
            NOISE / 10.0,
        ),
        row(
            "JavaScript, longest stall of a page",
            printed_time("node {root}/js/scripts/stall.js"),
            copy * 2.0,
            copy / 2.0,
        ),
    ]
}
