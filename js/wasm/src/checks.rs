//! Validation with the generators at hand. Only a file that shows some fault needs it.

use js_sys::Uint8Array;
use sov_inspect::validate::validate;
use sov_savefmt::json::stringify;
use wasm_bindgen::prelude::*;

use crate::failure::Result;
use crate::parts::contents;

/// The JSON of all that is wrong with a file. One that is suspect is compared with its seed's world.
#[wasm_bindgen]
pub fn findings(file: &Uint8Array) -> Result<String> {
    Ok(stringify(&validate(&contents(file)?, &Default::default())?)?)
}
