//! One tile's value in every layer.

use crate::{Biome, Code, Error, Finding, Layer, Point, Resource, Result, Save, UNCLAIMED};

/// What the eight layers hold at one tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Height, from 0 to 1. The tile is land if this is above the sea level.
    pub elevation: f32,
    /// Warmth, from 0 to 1.
    pub temperature: f32,
    /// Moisture, from 0 to 1.
    pub humidity: f32,
    /// What covers it.
    pub biome: Biome,
    /// Whether a river runs through it.
    pub river: bool,
    /// What it yields.
    pub resource: Resource,
    /// How rich the resource is.
    pub resource_density: u8,
    /// The number of the nation that holds it.
    pub owner: Option<u8>,
}

impl Tile {
    /// The tile at `at`, from its value in each layer. A value that no tile may hold is refused.
    pub(crate) fn read(at: Point, value: impl Fn(Layer) -> f32) -> Result<Self> {
        if let Some((layer, message)) = first_fault(at, &value) {
            let area = crate::Rect::new(at.x, at.y, 1, 1);
            return Err(Finding::new(Code::BadValue, message).at_tiles(layer, area).into());
        }
        let id = |layer| value(layer) as u8;
        Ok(Self {
            elevation: value(Layer::Elevation),
            temperature: value(Layer::Temperature),
            humidity: value(Layer::Humidity),
            biome: Biome::ALL[usize::from(id(Layer::BiomeIds))],
            river: id(Layer::RiverMask) == 1,
            resource: Resource::ALL[usize::from(id(Layer::ResourceType))],
            resource_density: id(Layer::ResourceDensity),
            owner: Some(id(Layer::Ownership)).filter(|&owner| owner != UNCLAIMED),
        })
    }

    fn value(&self, layer: Layer) -> f32 {
        match layer {
            Layer::Elevation => self.elevation,
            Layer::Temperature => self.temperature,
            Layer::Humidity => self.humidity,
            Layer::BiomeIds => (self.biome as u8).into(),
            Layer::RiverMask => self.river.into(),
            Layer::ResourceType => (self.resource as u8).into(),
            Layer::ResourceDensity => self.resource_density.into(),
            Layer::Ownership => self.owner.unwrap_or(UNCLAIMED).into(),
        }
    }
}

/// The first layer whose value is out of range, with what to say of it.
fn first_fault(at: Point, value: impl Fn(Layer) -> f32) -> Option<(Layer, String)> {
    let is_bad = |layer: &Layer| !(0.0..=layer.max_value().into()).contains(&value(*layer));
    let layer = Layer::ALL.into_iter().find(is_bad)?;
    let (most, found) = (layer.max_value(), value(layer));
    Some((layer, format!("expected 0 to {most} for {layer} at tile {at}, found {found}")))
}

impl Save<'_> {
    /// The tile at a position. One that holds an invalid value is refused, and can still be read
    /// with [`Layers::value`](crate::Layers::value).
    pub fn tile(&self, at: Point) -> Result<Tile> {
        let index = self.layers.size().checked_index(at)?;
        Tile::read(at, |layer| layer.value_in(self.layers.bytes(layer), index))
    }

    /// Replaces a tile. A value out of range, or an owner who is not among the save's nations, is
    /// refused and changes nothing.
    pub fn set_tile(&mut self, at: Point, tile: Tile) -> Result<()> {
        if let Some((_, message)) = first_fault(at, |layer| tile.value(layer)) {
            return Err(Error::Misuse(message));
        }
        let nations = self.header.nation_count().unwrap_or(usize::MAX).min(UNCLAIMED.into());
        if let Some(owner) = tile.owner.filter(|&owner| usize::from(owner) >= nations) {
            let message = format!("expected an owner below {nations} at tile {at}, found {owner}");
            return Err(Error::Misuse(message));
        }
        // Any copying comes first, so that a lack of memory cannot leave half of the tile set.
        self.layers.each_mut()?;
        Layer::ALL.into_iter().try_for_each(|it| self.layers.set_value(it, at, tile.value(it)))
    }
}
