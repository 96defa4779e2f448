//! Taking a save out of a profile that Chromium wrote.

use super::prelude::*;

pub const INPUTS: &[Input] = &[
    Input::command("profile", "node {root}/js/scripts/profile.js world.sov profile"),
    Input::command("profile-v2", "node {root}/js/scripts/profile.js stored-v2.sov profile-v2"),
    Input::command("stored-v2.sov", "sov migrate world.sov --to 2 -o stored-v2.sov"),
    Input::command("autosaved", "node {root}/js/scripts/profile.js world.sov autosaved autosave"),
];

pub fn rows() -> Vec<Row> {
    let job = |name, command| row(name, time(command), ZIP + COPY, UNZIP + COPY);
    vec![
        job("extract, version 1", "sov extract profile -o out"),
        job("extract, version 2", "sov extract profile-v2 -o out"),
        job("extract, an autosave", "sov extract autosaved -o out"),
    ]
}
