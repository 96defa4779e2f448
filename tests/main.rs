//! End-to-end tests. Each runs the built `sov` in a scratch folder.

mod export;
mod list;
mod render;
mod support;
