//! A save in memory.

use std::borrow::Cow;

use crate::{Error, Header, Layers, Meta, Result, World};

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
        Ok(Self::new(header, world.try_into()?))
    }

    /// A save that borrows nothing.
    pub fn into_owned(self) -> Result<Save<'static>> {
        let trailing = Cow::Owned(self.trailing.into_owned());
        Ok(Save { header: self.header, layers: self.layers.into_owned()?, trailing })
    }

    pub(crate) fn check_size(&self) -> Result<()> {
        let (stated, held) = (self.header.size(), self.layers.size());
        if stated == held {
            return Ok(());
        }
        Err(Error::Misuse(format!("the header says {stated}, but the layers are {held}")))
    }
}
