//! The pictures that edits name, each read once.

use std::collections::HashMap;
use std::sync::Arc;

use sov_savefmt::Result;

use super::keys::Keys;
use crate::Heightmap;

/// Gives the bytes of a picture that an edit names.
pub type ReadPicture<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

pub(super) struct Pictures<'a> {
    read: ReadPicture<'a>,
    known: HashMap<String, Arc<Heightmap>>,
}

impl<'a> Pictures<'a> {
    pub fn new(read: ReadPicture<'a>) -> Self {
        Self { read, known: HashMap::new() }
    }

    /// The picture with this `name`, which is the value of `key`.
    pub fn get(&mut self, keys: &Keys, key: &str, name: String) -> Result<Arc<Heightmap>> {
        if let Some(picture) = self.known.get(&name) {
            return Ok(picture.clone());
        }
        let picture = (self.read)(&name).and_then(|bytes| Heightmap::read(&bytes));
        let picture = picture.map_err(|error| keys.fault(key, format!("{name}: {error}")))?;
        Ok(self.known.entry(name).or_insert(picture.into()).clone())
    }
}
