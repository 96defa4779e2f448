//! The eight layers as little-endian bytes, borrowed from a file or owned.

use std::borrow::Cow;

use super::Tile;
use crate::{Error, Layer, Point, Result, Size, World, memory, parallel};

/// An `f32` as a file holds it: little-endian and not aligned. Read it with `f32::from_le_bytes`.
pub type Float = [u8; 4];

/// A world's layers. Equality is of bits, so a NaN equals itself and −0 differs from 0.
#[derive(Clone)]
pub struct Layers<'a> {
    size: Size,
    buffers: [Buffer<'a>; 8],
}

#[derive(Clone)]
enum Buffer<'a> {
    Borrowed(&'a [u8]),
    Bytes(Vec<u8>),
    Floats(Vec<f32>),
}

impl Buffer<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Bytes(bytes) => bytes,
            Self::Floats(floats) => bytemuck::cast_slice(floats),
        }
    }

    fn bytes_mut(&mut self) -> Result<&mut [u8]> {
        match self {
            Self::Borrowed(bytes) => {
                *self = Self::Bytes(memory::copied(bytes)?);
                self.bytes_mut()
            }
            Self::Bytes(bytes) => Ok(bytes),
            Self::Floats(floats) => Ok(bytemuck::cast_slice_mut(floats)),
        }
    }
}

impl<'a> Layers<'a> {
    /// Borrows or takes each layer's bytes, given in the order of [`Layer::ALL`].
    pub fn new(size: Size, layers: [Cow<'a, [u8]>; 8]) -> Result<Self> {
        let buffer = |bytes| match bytes {
            Cow::Borrowed(bytes) => Buffer::Borrowed(bytes),
            Cow::Owned(bytes) => Buffer::Bytes(bytes),
        };
        Self::checked(size, layers.map(buffer))
    }

    /// Borrows each layer's bytes, given in the order of [`Layer::ALL`].
    pub fn borrowed(size: Size, layers: [&'a [u8]; 8]) -> Result<Self> {
        Self::checked(size, layers.map(Buffer::Borrowed))
    }

    /// Takes each layer's bytes, given in the order of [`Layer::ALL`].
    pub fn owned(size: Size, layers: [Vec<u8>; 8]) -> Result<Self> {
        Self::checked(size, layers.map(Buffer::Bytes))
    }

    /// Layers that hold zero everywhere.
    pub fn zeroed(size: Size) -> Result<Self> {
        let mut layers: [Vec<u8>; 8] = Default::default();
        for (layer, bytes) in Layer::ALL.into_iter().zip(&mut layers) {
            *bytes = memory::zeroed(layer.byte_len(size))
                .map_err(|_| Error::OutOfMemory { needed: Layer::total_bytes(size) })?;
        }
        Self::owned(size, layers)
    }

    fn checked(size: Size, buffers: [Buffer<'a>; 8]) -> Result<Self> {
        for (layer, buffer) in Layer::ALL.into_iter().zip(&buffers) {
            layer.check_length(size, buffer.bytes())?;
        }
        Ok(Self { size, buffers })
    }

    /// The map's extent.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// A layer's bytes.
    #[inline]
    pub fn bytes(&self, layer: Layer) -> &[u8] {
        self.buffers[layer as usize].bytes()
    }

    /// A float layer's tiles.
    #[inline]
    pub fn floats(&self, layer: Layer) -> &[Float] {
        debug_assert!(layer.is_float());
        self.bytes(layer).as_chunks().0
    }

    /// All eight values of a tile, if it is on the map.
    pub fn tile(&self, at: Point) -> Option<Tile> {
        let index = self.size.contains(at).then(|| self.size.index_of(at))?;
        Some(Tile::from_bytes(
            Layer::ALL.map(|layer| &self.bytes(layer)[index * layer.tile_bytes()..]),
        ))
    }

    /// A layer's bytes for writing. A borrowed layer is copied first.
    pub fn bytes_mut(&mut self, layer: Layer) -> Result<&mut [u8]> {
        self.buffers[layer as usize].bytes_mut()
    }

    /// Every layer's bytes for writing. Borrowed layers are copied first.
    pub fn each_mut(&mut self) -> Result<Vec<(Layer, &mut [u8])>> {
        let buffers = Layer::ALL.into_iter().zip(&mut self.buffers);
        buffers.map(|(layer, buffer)| Ok((layer, buffer.bytes_mut()?))).collect()
    }

    /// Puts `bytes` in the place of a layer.
    pub fn replace(&mut self, layer: Layer, bytes: Vec<u8>) -> Result<()> {
        layer.check_length(self.size, &bytes)?;
        self.buffers[layer as usize] = Buffer::Bytes(bytes);
        Ok(())
    }

    /// The same layers, borrowed from these.
    pub fn view(&self) -> Layers<'_> {
        Layers {
            size: self.size,
            buffers: Layer::ALL.map(|layer| Buffer::Borrowed(self.bytes(layer))),
        }
    }

    /// Layers that borrow nothing.
    pub fn into_owned(mut self) -> Result<Layers<'static>> {
        self.each_mut()?;
        let buffers = self.buffers.map(|buffer| match buffer {
            Buffer::Borrowed(bytes) => Buffer::Bytes(bytes.to_vec()),
            Buffer::Bytes(bytes) => Buffer::Bytes(bytes),
            Buffer::Floats(floats) => Buffer::Floats(floats),
        });
        Ok(Layers { size: self.size, buffers })
    }
}

impl From<World> for Layers<'_> {
    fn from(world: World) -> Self {
        let size = world.size();
        let buffers = [
            Buffer::Floats(world.elevation.into_vec()),
            Buffer::Floats(world.temperature.into_vec()),
            Buffer::Floats(world.humidity.into_vec()),
            Buffer::Bytes(world.biome_ids.into_vec()),
            Buffer::Bytes(world.river_mask.into_vec()),
            Buffer::Bytes(world.resource_type.into_vec()),
            Buffer::Bytes(world.resource_density.into_vec()),
            Buffer::Bytes(world.ownership.into_vec()),
        ];
        Self::checked(size, buffers).expect("a world's grids have one size")
    }
}

impl<'a> From<&'a World> for Layers<'a> {
    fn from(world: &'a World) -> Self {
        Self::borrowed(world.size(), Layer::ALL.map(|layer| world.layer_bytes(layer)))
            .expect("a world's grids have one size")
    }
}

impl PartialEq for Layers<'_> {
    fn eq(&self, other: &Self) -> bool {
        let same = |layer| self.bytes(layer) == other.bytes(layer);
        self.size == other.size && !parallel::map(Layer::ALL, same).contains(&false)
    }
}

impl std::fmt::Debug for Layers<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Layers({})", self.size)
    }
}
