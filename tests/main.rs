//! End-to-end tests. Each runs the built `sov` in a scratch folder.

mod diff;
mod edits;
mod earthlike;
mod export;
mod inspect;
mod generate;
mod items;
mod list;
mod list_support;
mod migrate;
#[path = "../savefmt/tests/saves/odd_saves.rs"]
mod odd_saves;
mod render;
mod search;
mod state;
mod support;
mod unpacked;
mod validate;
mod validate_worlds;
