//! The model of a save, whichever version stores it.

mod header;
mod layers;
mod meta;
mod tile;

use std::borrow::Cow;
use std::io::Write;

pub use header::{Header, keys};
pub(crate) use header::{map_size, mistyped};
pub use layers::{Float, Layers};
pub use meta::{Meta, Summary};
pub use tile::Tile;

use crate::{BaseName, Error, FormatVersion, Reading, Result, World, v2};

/// A save: all that its file holds, so that writing it again gives the same bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Save<'a> {
    /// Metadata, points, the optional parts and any unknown keys.
    pub header: Header,
    /// The eight layers.
    pub layers: Layers<'a>,
    /// Bytes that followed the end of the save. The game ignores them.
    pub trailing: Cow<'a, [u8]>,
}

impl<'a> Save<'a> {
    /// A save with nothing after its layers.
    pub fn new(header: Header, layers: Layers<'a>) -> Self {
        Self { header, layers, trailing: Cow::Borrowed(&[]) }
    }

    /// The save that the game makes of a world, which leaves out the nations.
    pub fn of_world(meta: &Meta, world: World) -> Result<Self> {
        let header = Header::new(meta, world.size(), world.sea_level, &world.points)?;
        Ok(Self::new(header, world.into()))
    }

    /// Reads a self-contained save of any version. Version 1 layers stay borrowed from `bytes`.
    ///
    /// Only damage to the structure is refused; values are not checked.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        Reading::new(bytes).load(None)
    }

    /// Writes a self-contained save.
    pub fn write(&self, version: FormatVersion, out: &mut dyn Write) -> Result<()> {
        self.check_size()?;
        version.write(self, out)
    }

    /// The bytes of a self-contained save.
    pub fn encode(&self, version: FormatVersion) -> Result<Vec<u8>> {
        crate::memory::collect(|out| self.write(version, out))
    }

    /// The bytes of a version 2 save that holds only what differs from `base`.
    pub fn encode_delta(&self, base: &Save, base_name: &BaseName) -> Result<Vec<u8>> {
        self.check_size()?;
        let (size, base_size) = (self.layers.size(), base.layers.size());
        if size != base_size {
            return Err(Error::Misuse(format!("a {size} save cannot have a {base_size} base")));
        }
        crate::memory::collect(|out| v2::write_delta(self, base, base_name, out))
    }

    /// A save that borrows nothing.
    pub fn into_owned(self) -> Result<Save<'static>> {
        let trailing = Cow::Owned(self.trailing.into_owned());
        Ok(Save { header: self.header, layers: self.layers.into_owned()?, trailing })
    }

    fn check_size(&self) -> Result<()> {
        let (stated, held) = (self.header.size(), self.layers.size());
        if stated == held {
            return Ok(());
        }
        Err(Error::Misuse(format!("the header says {stated}, but the layers are {held}")))
    }
}
