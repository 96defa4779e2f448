//! Reading and writing saves.

use js_sys::{Object, Uint8Array};
use serde_json::json;
use sov_inspect::damage::{Holes, RECORD_KEY, check_for_loading};
use sov_inspect::validate;
use sov_savefmt::json::{Document, is_list, stringify};
use sov_savefmt::{
    Base, Biome, Contents, Form, FormatVersion, Layer, PlaceKind, Reading, Resource, Save, keys,
    memory,
};
use wasm_bindgen::prelude::*;

use crate::failure::{Result, misuse};
use crate::header;
use crate::parts::{base_name_in, contents, copy_in, layers_in, layers_out, object};

/// About what a tile of rough terrain takes in version 2.
const COMPRESSED_TILE_BYTES: usize = 6;

/// A file's bytes, held in this module's memory.
#[wasm_bindgen]
pub struct FileBytes(Contents);

#[wasm_bindgen]
impl FileBytes {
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

    /// `{header, layers, trailing, damage}`. A delta needs the bytes of its base. `damage` is the
    /// JSON of the keys that any later save of this world must have, if it has holes.
    ///
    /// If `refuse_holes`, a confirmed hole in a version 1 file is refused too.
    pub fn decode(&self, base: Option<Uint8Array>, refuse_holes: bool) -> Result<Object> {
        let base = base.as_ref().map(contents).transpose()?;
        let base = base.as_deref().map(Save::decode).transpose()?;
        let (save, new_record) = self.load(base.as_ref(), refuse_holes)?;
        let old_record = save.header.document().raw(RECORD_KEY).filter(|json| is_list(json));
        let damage = new_record
            .as_deref()
            .or(old_record)
            .map(|json| format!(r#"{{"{RECORD_KEY}":{json}}}"#));
        Ok(object([
            ("header", save.header.document().text().into()),
            ("layers", layers_out(&save.layers).into()),
            ("trailing", Uint8Array::from(&*save.trailing).into()),
            ("damage", damage.into()),
        ]))
    }

    /// Whether the file shows no sign of a fault, as far as one can tell without a generator.
    #[wasm_bindgen(js_name = looksSound)]
    pub fn looks_sound(&self) -> Result<bool> {
        Ok(!validate::is_suspect(&self.0)? && validate::findings(&self.0, None)?.is_empty())
    }

    /// The save in this self-contained file.
    pub fn hold(&self) -> Result<HeldSave> {
        Ok(HeldSave(self.load(None, false)?.0.into_owned()?))
    }

    /// The save, with the record of its holes if its header lacks some of them.
    fn load(&self, base: Option<&Save>, refuse_holes: bool) -> Result<(Save<'_>, Option<String>)> {
        let reading = Reading::new(&self.0);
        let Holes { findings, record } = check_for_loading(&self.0, &reading)?;
        if let Some(hole) = findings.into_iter().find(|hole| refuse_holes && hole.is_error()) {
            return Err(hole.into());
        }
        Ok((reading.load(base)?, record))
    }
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
        if version != FormatVersion::V1 {
            make_room(self.0.layers.size().tiles() * COMPRESSED_TILE_BYTES);
        }
        written(&self.0, &Form::of(version))
    }

    /// The bytes of a delta on `base`.
    #[wasm_bindgen(js_name = encodeOn)]
    pub fn encode_on(&self, base: &HeldBase) -> Result<Uint8Array> {
        written(&self.0, &base.0)
    }

    /// This save as the base that the JSON `name` names.
    #[wasm_bindgen(js_name = intoBase)]
    pub fn into_base(self, name: &str) -> Result<HeldBase> {
        Ok(HeldBase(Form::delta(Base::new(base_name_in(name)?, self.0))))
    }
}

/// The base of deltas, held in this module's memory.
#[wasm_bindgen]
pub struct HeldBase(Form);

#[wasm_bindgen]
impl HeldBase {
    /// The bytes of the delta that changes nothing.
    #[wasm_bindgen(js_name = emptyDelta)]
    pub fn empty_delta(&self) -> Result<Uint8Array> {
        written(self.0.base().expect("it is the form of a delta").save(), &self.0)
    }
}

/// Grows the memory in one step, if it can. V8 may collect all garbage at each growth, which would
/// otherwise happen for every compressed chunk.
fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    _ = room.try_reserve_exact(bytes);
    std::hint::black_box(room);
}

fn written(save: &Save, form: &Form) -> Result<Uint8Array> {
    Ok(memory::collect(|out| form.write(save, out))?.as_slice().into())
}

/// A digest of the layers that a version 2 file decodes to, and of `rest`. Nothing is decoded.
#[wasm_bindgen(js_name = contentDigest)]
pub fn content_digest(file: &Uint8Array, rest: &str) -> Result<String> {
    let file = contents(file)?;
    let reading = Reading::new(&file);
    let digests = reading.readable_header().and_then(|header| header.raw("digests"));
    let digests = Document::parse(digests.unwrap_or_default().as_bytes())?;
    let layers: String = Layer::ALL.iter().filter_map(|layer| digests.raw(layer.key())).collect();
    Ok(format!("{:032x}", xxhash_rust::xxh3::xxh3_128((layers + rest).as_bytes())))
}

/// The JSON of the names that the build hands to TypeScript, which needs them before any module.
#[wasm_bindgen]
pub fn names() -> String {
    json!({
        "LAYERS": Layer::ALL.map(Layer::key),
        "GAME_KEYS": keys::GAME,
        "OPTIONAL_KEYS": keys::OPTIONAL,
        "BIOMES": Biome::ALL.map(Biome::key),
        "RESOURCES": Resource::ALL.map(Resource::key),
        "PLACE_KINDS": PlaceKind::ALL.map(PlaceKind::key),
    })
    .to_string()
}
