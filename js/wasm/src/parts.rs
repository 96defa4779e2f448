//! Bytes and layers, copied between JavaScript's arrays and this module's memory.

use js_sys::{Float32Array, Object, Reflect, Symbol, Uint8Array};
use sov_savefmt::{BaseName, Contents, Layer, Layers, Size, memory};
use wasm_bindgen::prelude::*;

use crate::failure::{Result, misuse};

/// A copy of `array`. A `&[u8]` argument would trap where this reports too little memory.
pub fn copy_in(array: &Uint8Array) -> sov_savefmt::Result<Vec<u8>> {
    let mut bytes = memory::zeroed(array.length() as usize)?;
    array.copy_to(&mut bytes);
    Ok(bytes)
}

/// A file's bytes, with any gzip taken off.
pub fn contents(file: &Uint8Array) -> Result<Contents> {
    Ok(Contents::new(copy_in(file)?)?)
}

pub fn base_name_in(json: &str) -> Result<BaseName> {
    serde_json::from_str(json).map_err(|error| misuse(format!("not the name of a base: {error}")))
}

/// The layers of one of the game's `worldMap` objects.
pub fn layers_in(map: &Object, size: Size) -> Result<Layers<'static>> {
    let mut layers: [Vec<u8>; 8] = Default::default();
    for (layer, bytes) in Layer::ALL.into_iter().zip(&mut layers) {
        *bytes = copy_in(&bytes_of(map, layer)?)?;
    }
    Ok(Layers::owned(size, layers)?)
}

fn bytes_of(map: &Object, layer: Layer) -> Result<Uint8Array> {
    let array = Reflect::get(map, &layer.key().into()).unwrap_or_default();
    // Unlike `instanceof`, the tag also knows an array from another frame.
    let tag = array.is_object().then(|| Reflect::get(&array, &Symbol::to_string_tag()).ok());
    let found = tag.flatten().and_then(|tag| tag.as_string());
    let expected: &[&str] =
        if layer.is_float() { &["Float32Array"] } else { &["Uint8Array", "Uint8ClampedArray"] };
    if !found.as_deref().is_some_and(|found| expected.contains(&found)) {
        let found = found.or(array.js_typeof().as_string()).unwrap_or_default();
        return Err(misuse(format!("expected a {} for {layer}, found {found}", expected[0])));
    }
    let view: Uint8Array = array.unchecked_into();
    let (offset, length) = (view.byte_offset(), view.byte_length());
    Ok(Uint8Array::new_with_byte_offset_and_length(&view.buffer(), offset, length))
}

/// An object with a typed array for each layer, each in a buffer of its own.
pub fn layers_out(layers: &Layers) -> Object {
    object(Layer::ALL.map(|layer| {
        let bytes = Uint8Array::from(layers.bytes(layer));
        let floats = layer.is_float().then(|| Float32Array::new(&bytes.buffer()));
        (layer.key(), floats.map_or(bytes.into(), JsValue::from))
    }))
}

pub fn object<const N: usize>(members: [(&str, JsValue); N]) -> Object {
    let object = Object::new();
    for (key, value) in members {
        Reflect::set(&object, &key.into(), &value).expect("a new object takes any key");
    }
    object
}
