//! A save's header: everything but the layers, as the text that version 1 stores.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json::{self, Document, stringify};
use crate::{Code, Finding, Layer, Nation, PlaceName, Result, Seed, Size, StrategicPoint, limits};

/// The header keys that have a meaning.
#[allow(missing_docs, reason = "each constant is its own description")]
pub mod keys {
    pub const ID: &str = "id";
    pub const NAME: &str = "name";
    pub const SEED: &str = "seed";
    pub const CREATED_AT: &str = "createdAt";
    pub const FORMAT_VERSION: &str = "formatVersion";
    pub const WIDTH: &str = "width";
    pub const HEIGHT: &str = "height";
    pub const SEA_LEVEL: &str = "seaLevel";
    pub const POINTS: &str = "strategicPoints";
    pub const LAYERS: &str = "layers";
    pub const NATIONS: &str = "nations";
    pub const GENERATOR: &str = "generator";
    pub const STATE: &str = "state";
    pub const ITEMS: &str = "items";
    pub const PLACE_NAMES: &str = "placeNames";

    /// The keys that the game writes, in its order.
    pub const GAME: [&str; 10] =
        [ID, NAME, SEED, CREATED_AT, FORMAT_VERSION, WIDTH, HEIGHT, SEA_LEVEL, POINTS, LAYERS];
    /// The keys that the game's reader passes over.
    pub const OPTIONAL: [&str; 5] = [NATIONS, GENERATOR, STATE, ITEMS, PLACE_NAMES];
}

/// The JSON object that holds all of a save but its layers: the name, seed, size, points and so on.
///
/// The map's size and the layers' lengths in it always agree. Its other values may be invalid, which
/// [`check_values`](Self::check_values) reports.
///
/// It keeps its exact text, so an edit to one key leaves the spelling of all others alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    document: Document,
    size: Size,
    /// Kept, since setting a tile asks for it.
    nation_count: Option<usize>,
}

impl Header {
    /// Takes a version 1 header as it is. A finding's bytes count from the start of its text.
    #[doc(hidden)]
    pub fn from_document(document: Document) -> Result<Self, Finding> {
        if document.whole_number(keys::FORMAT_VERSION) != Some(1) {
            return Err(mistyped(&document, keys::FORMAT_VERSION, "1"));
        }
        check_layer_lengths(&document)?;
        let nation_count = document.raw(keys::NATIONS).and_then(json::entry_count);
        Ok(Self { size: map_size(&document)?, document, nation_count })
    }

    /// Takes a header, first setting `formatVersion` and `layers` if they are missing or wrong.
    #[doc(hidden)]
    pub fn completing(mut document: Document) -> Result<Self> {
        let size = map_size(&document)?;
        if document.whole_number(keys::FORMAT_VERSION) != Some(1) {
            document.set_raw(keys::FORMAT_VERSION, "1")?;
        }
        if check_layer_lengths(&document).is_err() {
            document.set_raw(keys::LAYERS, &layer_lengths(size))?;
        }
        Ok(Self::from_document(document)?)
    }

    /// The header as a JSON object.
    #[doc(hidden)]
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The map's extent.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The id, unless it is missing or not a string.
    pub fn id(&self) -> Option<String> {
        self.document.string(keys::ID)
    }

    /// The name, unless it is missing or not a string.
    pub fn name(&self) -> Option<String> {
        self.document.string(keys::NAME)
    }

    /// The seed, unless it is missing or neither a number nor a string.
    pub fn seed(&self) -> Option<Seed> {
        seed_of(&self.document)
    }

    /// Milliseconds since 1970, unless missing or not a whole number.
    pub fn created_at(&self) -> Option<u64> {
        self.document.whole_number(keys::CREATED_AT)
    }

    /// The sea level. A tile is land where its elevation is above it.
    pub fn sea_level(&self) -> Result<f64, Finding> {
        let level = self.document.number(keys::SEA_LEVEL);
        level.ok_or_else(|| mistyped(&self.document, keys::SEA_LEVEL, "a number"))
    }

    /// The strategic points.
    pub fn points(&self) -> Result<Vec<StrategicPoint>, Finding> {
        Ok(self.parse(keys::POINTS)?.unwrap_or_default())
    }

    /// The nations, if the save carries them.
    pub fn nations(&self) -> Result<Option<Vec<Nation>>, Finding> {
        self.parse(keys::NATIONS)
    }

    /// The names that an author gave to places. Of two for one place, the later counts.
    pub fn place_names(&self) -> Result<Vec<PlaceName>, Finding> {
        Ok(self.parse(keys::PLACE_NAMES)?.unwrap_or_default())
    }

    /// How many nations the save lists, if it lists them.
    pub fn nation_count(&self) -> Option<usize> {
        self.nation_count
    }

    /// The JSON of a key's value.
    pub fn raw(&self, key: &str) -> Option<&str> {
        self.document.raw(key)
    }

    /// A key's value as a `T`; `None` if the key is missing or null.
    pub fn parse<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Finding> {
        let json = self.raw(key).unwrap_or("null");
        // A recipe is read as a tree, which can take forty times the memory of its text.
        if key == keys::GENERATOR && json.len() > limits::MAX_RECIPE_BYTES {
            let message = format!("`{key}` is past the limit of 256 KiB");
            return Err(Finding::new(Code::OverLimit, message));
        }
        serde_json::from_str(json).map_err(|error| {
            Finding::new(Code::BadValue, format!("`{key}`: {}", json::complaint(&error)))
        })
    }

    /// Replaces a key's value, or adds the key last. It is for keys of your own, and checks only
    /// that the map's size stays sound.
    pub fn set<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
        self.set_raw(key, &stringify(value)?)
    }

    /// Replaces a key's value with `json`, or adds the key last.
    pub fn set_raw(&mut self, key: &str, json: &str) -> Result<()> {
        let mut document = self.document.clone();
        document.set_raw(key, json)?;
        *self = Self::from_document(document)?;
        Ok(())
    }

    /// Removes a key.
    pub fn remove(&mut self, key: &str) -> Result<()> {
        let document = self.document.edited(|other, json| (other != key).then_some(json))?;
        *self = Self::from_document(document)?;
        Ok(())
    }
}

pub(crate) fn seed_of(header: &Document) -> Option<Seed> {
    let json = header.raw(keys::SEED)?;
    let number = json.parse().ok().filter(|number: &f64| number.is_finite());
    number.map(Seed::Number).or_else(|| json::string(json).map(Seed::Text))
}

pub(super) fn layer_lengths(size: Size) -> String {
    let lengths = Layer::ALL.map(|layer| format!("\"{layer}\":{}", layer.byte_len(size)));
    format!("{{{}}}", lengths.join(","))
}

fn sides(header: &Document) -> Result<[u64; 2], Finding> {
    let side =
        |key| header.whole_number(key).ok_or_else(|| mistyped(header, key, "a whole number"));
    Ok([side(keys::WIDTH)?, side(keys::HEIGHT)?])
}

pub(crate) fn map_size(header: &Document) -> Result<Size, Finding> {
    let [width, height] = sides(header)?;
    limits::checked_size(width, height).map_err(|finding| at_key(finding, header, keys::WIDTH))
}

fn check_layer_lengths(header: &Document) -> Result<(), Finding> {
    let [width, height] = sides(header)?;
    let lengths = header.raw(keys::LAYERS).and_then(|json| Document::parse(json.as_bytes()).ok());
    let lengths = lengths.ok_or_else(|| mistyped(header, keys::LAYERS, "an object of lengths"))?;
    for layer in Layer::ALL {
        let needed = width.saturating_mul(height).saturating_mul(layer.tile_bytes() as u64);
        if lengths.whole_number(layer.key()) != Some(needed) {
            let found = json::excerpt(lengths.raw(layer.key()).unwrap_or("nothing"));
            let message = format!(
                "a {width}x{height} map needs {needed} bytes of {layer}, but `layers` says {found}"
            );
            let mut finding = at_key(Finding::new(Code::LayerSize, message), header, keys::LAYERS);
            finding.place.layer = Some(layer);
            return Err(finding);
        }
    }
    Ok(())
}

/// The finding for a key that is missing, or is not `expected`.
pub(crate) fn mistyped(header: &Document, key: &str, expected: &str) -> Finding {
    let found = json::excerpt(header.raw(key).unwrap_or("nothing"));
    let message = format!("expected {expected} for `{key}`, found {found}");
    at_key(Finding::new(Code::HeaderDamaged, message), header, key)
}

fn at_key(finding: Finding, header: &Document, key: &str) -> Finding {
    finding.at_bytes(header.span(key).unwrap_or(0..header.text().len()))
}
