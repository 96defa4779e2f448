//! End-to-end tests. Each runs the built `sov` in a scratch folder.

mod atlas;
mod authoring;
mod data;
mod diff;
mod earthlike;
mod edits;
mod export;
mod files;
mod generate;
mod inspect;
mod items;
#[cfg(target_os = "linux")]
mod limits;
mod list;
mod list_support;
mod manual;
mod merge;
mod migrate;
#[path = "../savefmt/tests/saves/odd_saves.rs"]
mod odd_saves;
mod place_names;
mod render;
mod repair;
mod search;
mod state;
mod support;
mod unpacked;
mod validate;
mod validate_worlds;
mod view;
