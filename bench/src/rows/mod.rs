//! The rows, one module an area. Each has `rows()`, and the `INPUTS` that only its rows read.

use crate::lab::Input;
use crate::quantity::Row;

/// What a module of rows needs.
mod prelude {
    pub use crate::baselines::*;
    pub use crate::lab::*;
    pub use crate::quantity::*;
}

macro_rules! areas {
    ($($area:ident,)+) => {
        pub fn all() -> (Vec<Row>, Vec<Input>) {
            let inputs = [crate::baselines::INPUTS, $($area::INPUTS),+].concat();
            ([$($area::rows()),+].into_iter().flatten().collect(), inputs)
        }
    };
}

mod atlas;
mod check;
mod edit;
mod extract;
mod folders;
mod generate;
mod items;
mod javascript;
mod merge;
mod migrate;
mod render;
mod web;

areas! {
    generate,
    check,
    migrate,
    merge,
    items,
    javascript,
    render,
    atlas,
    web,
    folders,
    extract,
    edit,
}
