//! Writes the JavaScript glue for a WebAssembly module.
//!
//! wasm-bindgen's command must match its crate exactly. Linking it as a library leaves that to
//! Cargo.lock, and leaves nothing to install. Set `SOV_WASM_NAMES` to keep the functions' names
//! for a profiler.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, name, folder] = arguments.as_slice() else {
        bail!("usage: sov-bindgen MODULE.wasm NAME FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .no_modules(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(std::env::var_os("SOV_WASM_NAMES").is_none())
        .remove_producers_section(true)
        .generate(folder)
}
