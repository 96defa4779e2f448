//! The viewer's pictures and data, made as the page asks for them.

use js_sys::Uint8Array;
use sov_inspect::damage::diagnose;
use sov_inspect::viewer::{Subject, Viewer};
use wasm_bindgen::prelude::*;

use crate::failure::Result;
use crate::parts::contents;

/// Saves that are being shown. Their memory is never freed, so each gets an instance of its own.
#[wasm_bindgen]
pub struct Shown(Viewer<'static>);

#[wasm_bindgen]
impl Shown {
    /// A file and its name, and perhaps a later one to compare it with.
    #[wasm_bindgen(constructor)]
    pub fn new(
        file: &Uint8Array,
        name: &str,
        later: Option<Uint8Array>,
        later_name: &str,
    ) -> Result<Self> {
        let later = later.map(|file| subject(&file, later_name)).transpose()?;
        Ok(Self(Viewer::new(subject(file, name)?, later)?))
    }

    /// A picture or a bundle of data.
    pub fn data(&self, name: &str) -> Result<Uint8Array> {
        Ok(self.0.data(name)?.as_slice().into())
    }
}

fn subject(file: &Uint8Array, name: &str) -> Result<&'static Subject<'static>> {
    let contents = Box::leak(Box::new(contents(file)?));
    let diagnosis = Box::leak(Box::new(diagnose(contents)?));
    Ok(Box::leak(Box::new(Subject::new(name, contents, diagnosis)?)))
}
