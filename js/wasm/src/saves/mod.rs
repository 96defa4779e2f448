//! Reading and writing saves.

mod header;
mod refusal;

use js_sys::{Object, Uint8Array};
use sov_inspect::validate;
use sov_savefmt::json::stringify;
use sov_savefmt::{BaseName, Contents, FormatVersion, Reading, Save, keys};
use wasm_bindgen::prelude::*;

use crate::failure::{Result, misuse};
use crate::parts::{contents, copy_in, layers_in, layers_out, object};

/// A file's bytes, held in this module's memory.
#[wasm_bindgen]
pub struct SaveFile(Contents);

#[wasm_bindgen]
impl SaveFile {
    /// Takes a file, or as much of its start as a summary needs.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &Uint8Array) -> Result<Self> {
        Ok(Self(contents(bytes)?))
    }

    /// The JSON of what a listing shows, or `null` if no header was found.
    pub fn summary(&self) -> Result<String> {
        Ok(stringify(&Reading::new(&self.0).summary())?)
    }

    /// The JSON at the start of the file, if it can be read.
    #[wasm_bindgen(js_name = readableHeader)]
    pub fn readable_header(&self) -> Option<String> {
        Reading::new(&self.0).readable_header().map(|header| header.text().to_owned())
    }

    /// `{header, layers, trailing}`. A delta needs the bytes of its base.
    ///
    /// If `wary`, a zeroed hole in a version 1 file is refused too.
    pub fn decode(&self, base: Option<Uint8Array>, wary: bool) -> Result<Object> {
        let save = on_base(base, |base| self.load(base, wary))?;
        Ok(object([
            ("header", save.header.document().text().into()),
            ("layers", layers_out(&save.layers).into()),
            ("trailing", Uint8Array::from(&*save.trailing).into()),
        ]))
    }

    /// The JSON of all that is wrong with the file.
    pub fn findings(&self, base: Option<Uint8Array>) -> Result<String> {
        on_base(base, |base| Ok(stringify(&validate::findings(&self.0, base)?)?))
    }

    /// The save in this self-contained file.
    pub fn hold(&self) -> Result<HeldSave> {
        Ok(HeldSave(self.load(None, false)?.into_owned()?))
    }

    fn load(&self, base: Option<&Save>, wary: bool) -> Result<Save<'_>> {
        let reading = Reading::new(&self.0);
        refusal::check(&self.0, &reading, wary)?;
        Ok(reading.load(base)?)
    }
}

fn on_base<T>(
    base: Option<Uint8Array>,
    work: impl FnOnce(Option<&Save>) -> Result<T>,
) -> Result<T> {
    let base = base.as_ref().map(contents).transpose()?;
    work(base.as_deref().map(Save::decode).transpose()?.as_ref())
}

/// A save, held in this module's memory.
#[wasm_bindgen]
pub struct HeldSave(Save<'static>);

#[wasm_bindgen]
impl HeldSave {
    /// A save with the header values `fields`, spelt as in `original` wherever they equal
    /// `fields_as_read`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        fields: &str,
        original: Option<String>,
        fields_as_read: &str,
        map: &Object,
        trailing: &Uint8Array,
    ) -> Result<Self> {
        let header = header::edited(original.as_deref(), fields_as_read, fields)?;
        let layers = layers_in(map, header.size())?;
        Ok(Self(Save { header, layers, trailing: copy_in(trailing)?.into() }))
    }

    /// The bytes of a self-contained save.
    pub fn encode(&self, version: f64) -> Result<Uint8Array> {
        let known = FormatVersion::from_number(version as u64).filter(|_| version.fract() == 0.0);
        let latest = FormatVersion::LATEST;
        let version = known.ok_or_else(|| {
            misuse(format!("expected 1 to {latest} for {}, found {version}", keys::FORMAT_VERSION))
        })?;
        Ok(self.0.encode(version)?.as_slice().into())
    }

    /// The bytes of a delta on `base`, which the JSON `base_name` names.
    #[wasm_bindgen(js_name = encodeDelta)]
    pub fn encode_delta(&self, base: &HeldSave, base_name: &str) -> Result<Uint8Array> {
        let name: BaseName = serde_json::from_str(base_name)
            .map_err(|error| misuse(format!("not the name of a base: {error}")))?;
        Ok(self.0.encode_delta(&base.0, &name)?.as_slice().into())
    }
}
