//! The eight layers as little-endian bytes, borrowed from a file or owned.

use std::borrow::Cow;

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

    /// A layer's tiles, if it is one of the three that hold floats.
    #[inline]
    pub fn floats(&self, layer: Layer) -> Option<&[Float]> {
        layer.is_float().then(|| self.bytes(layer).as_chunks().0)
    }

    /// The elevation of every tile.
    #[inline]
    pub fn elevation(&self) -> &[Float] {
        self.bytes(Layer::Elevation).as_chunks().0
    }

    /// The temperature of every tile.
    #[inline]
    pub fn temperature(&self) -> &[Float] {
        self.bytes(Layer::Temperature).as_chunks().0
    }

    /// The humidity of every tile.
    #[inline]
    pub fn humidity(&self) -> &[Float] {
        self.bytes(Layer::Humidity).as_chunks().0
    }

    /// What a layer holds at a tile, valid or not. Every id is exact as an `f32`.
    pub fn value(&self, layer: Layer, at: Point) -> Result<f32> {
        Ok(layer.value_in(self.bytes(layer), self.size.checked_index(at)?))
    }

    /// Stores any value that a layer has room for, valid or not.
    /// [`Save::set_tile`](crate::Save::set_tile) takes only valid ones.
    pub fn set_value(&mut self, layer: Layer, at: Point, value: f32) -> Result<()> {
        let index = self.size.checked_index(at)?;
        if layer.is_float() {
            self.bytes_mut(layer)?.as_chunks_mut().0[index] = value.to_le_bytes();
        } else if f32::from(value as u8) == value {
            self.bytes_mut(layer)?[index] = value as u8;
        } else {
            let message = format!("{layer} holds whole numbers from 0 to 255, not {value}");
            return Err(Error::Misuse(message));
        }
        Ok(())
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

/// Fails if the world's grids differ in size.
impl TryFrom<World> for Layers<'_> {
    type Error = Error;

    fn try_from(world: World) -> Result<Self> {
        let size = world.checked_size()?;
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
        Self::checked(size, buffers)
    }
}

/// Fails if the world's grids differ in size.
impl<'a> TryFrom<&'a World> for Layers<'a> {
    type Error = Error;

    fn try_from(world: &'a World) -> Result<Self> {
        Self::borrowed(world.checked_size()?, Layer::ALL.map(|layer| world.layer_bytes(layer)))
    }
}

impl Layer {
    /// Fails unless `bytes` are as long as the layer is on a map of `size`.
    pub fn check_length(self, size: Size, bytes: &[u8]) -> Result<()> {
        let (needed, found) = (self.byte_len(size), bytes.len());
        if needed == found {
            return Ok(());
        }
        Err(Error::Misuse(format!("a {size} map needs {needed} bytes of {self}, found {found}")))
    }

    /// The value of the tile at `index` of `bytes`.
    pub(crate) fn value_in(self, bytes: &[u8], index: usize) -> f32 {
        match self.is_float() {
            true => f32::from_le_bytes(bytes.as_chunks().0[index]),
            false => bytes[index].into(),
        }
    }
}

impl Size {
    pub(crate) fn checked_index(self, at: Point) -> Result<usize> {
        let off_the_map = || Error::Misuse(format!("tile {at} is not on a {self} map"));
        self.contains(at).then(|| self.index_of(at)).ok_or_else(off_the_map)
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
