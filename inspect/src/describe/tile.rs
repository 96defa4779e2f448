//! One tile, as the game's tooltip tells it.

use std::ops::Range;

use serde::Serialize;
use sov_savefmt::{
    Base, Biome, Contents, Error, Finding, FormatVersion, Layer, Layers, Point, Reading, Resource,
    Result, Size, TilesByLayer, UNCLAIMED, Vector, parallel,
};
use sov_worldgen::{LAKE_REACH, is_lake, seed_base};

use crate::damage::diagnose;
use crate::support::wording::nation_names;

/// What is at a tile. A field is `None` if its layer is [lost](Self::lost) there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TileReport {
    /// The tile.
    #[serde(flatten)]
    pub at: Point,
    /// The biome, if its id is known.
    pub biome: Option<Biome>,
    /// The value of `biomeIds`.
    pub biome_id: Option<u8>,
    /// Height.
    pub elevation: Option<f32>,
    /// Warmth.
    pub temperature: Option<f32>,
    /// Moisture.
    pub humidity: Option<f32>,
    /// Whether the river layer is set here, as it is on a lake too.
    pub river: Option<bool>,
    /// Whether it is part of a lake: a level patch of river tiles.
    pub lake: Option<bool>,
    /// Whether it is no higher than the sea.
    pub water: Option<bool>,
    /// Whether the waterline runs along one of its four edges.
    pub near_shore: Option<bool>,
    /// The resource, if its id is known.
    pub resource: Option<Resource>,
    /// The value of `resourceType`.
    pub resource_type: Option<u8>,
    /// How rich the resource is.
    pub resource_density: Option<u8>,
    /// The number of the nation that holds it, if one does.
    pub owner: Option<u8>,
    /// That nation's name, if the readable header lists nations.
    pub owner_name: Option<String>,
    /// The layers that cannot be read here.
    pub lost: Vec<Layer>,
    /// The damage that was met on the way. Most of a healthy file is never looked at.
    pub findings: Vec<Finding>,
}

impl TileReport {
    /// Reads one tile. Of a damaged file it gives what survives, unless not even the size does.
    pub fn of(contents: &Contents, at: Point) -> Result<Self> {
        let reading = Reading::new(contents);
        match is_read_as_stored(contents, &reading).then(|| Self::of_whole(&reading, at)) {
            None | Some(Err(Error::Refused(_))) => Self::of_damaged(contents, at),
            Some(report) => report,
        }
    }

    fn of_whole(reading: &Reading, at: Point) -> Result<Self> {
        let summary = reading.summary().expect("a file without findings has a header");
        let size = summary.size.expect("a header without findings has a size");
        check_on_map(size, at)?;
        let base = seed_base(reading)?;
        let base = base.as_ref().map(Base::save);
        // Telling a lake from a river takes more rows, which may lie in a second band.
        let is_river = reading.value(Layer::RiverMask, at, base)? != 0.0;
        let rows_of = |layer| {
            let reach = match layer {
                Layer::Elevation | Layer::RiverMask if is_river => LAKE_REACH,
                Layer::Elevation => 1,
                _ => 0,
            };
            at.y.saturating_sub(reach)..size.height.min(at.y + reach + 1)
        };
        let read = |layer| reading.rows(layer, rows_of(layer), base);
        let rows = match summary.format_version {
            // With nothing to decode, starting the threads would be most of the work.
            FormatVersion::V1 => Layer::ALL.into_iter().map(read).collect(),
            _ => parallel::try_map(Layer::ALL, read),
        }?;
        let stored = |layer, tile| {
            let first = rows_of(layer).start * size.width;
            Some(&rows[layer as usize][bytes_of(layer, tile - first)])
        };
        let mut report = StoredTiles { size, sea: summary.sea_level, stored }.report(at);
        report.name_owner(reading);
        Ok(report)
    }

    fn of_damaged(contents: &Contents, at: Point) -> Result<Self> {
        let save = diagnose(contents)?;
        let (findings, reading) = (save.findings(), Reading::new(save.bytes()));
        let Some(remains) = save.salvage() else {
            let cause = findings.into_iter().find(Finding::is_error);
            return Err(cause.expect("only an error keeps every tile from being read").into());
        };
        let size = remains.layers.size();
        check_on_map(size, at)?;
        let sea = reading.summary().and_then(|summary| summary.sea_level);
        let mut report = StoredTiles::of(&remains.layers, &remains.lost, sea).report(at);
        report.name_owner(&reading);
        Ok(Self { findings, ..report })
    }

    fn name_owner(&mut self, reading: &Reading) {
        let name = |owner| nation_names(reading.readable_header()?).remove(&owner);
        self.owner_name = self.owner.and_then(name);
    }
}

/// Whether a report takes a file's tiles as they are, without looking for damage among them.
pub(crate) fn is_read_as_stored(contents: &Contents, reading: &Reading) -> bool {
    contents.check().is_ok() && reading.first_findings().is_empty()
}

/// What reports are made from.
pub(crate) struct StoredTiles<F> {
    size: Size,
    sea: Option<f64>,
    /// Gives a tile's bytes by its row-major index, unless they are lost.
    stored: F,
}

impl StoredTiles<()> {
    pub fn of<'b>(
        layers: &'b Layers,
        lost: &'b TilesByLayer,
        sea: Option<f64>,
    ) -> StoredTiles<impl Fn(Layer, usize) -> Option<&'b [u8]>> {
        let stored = |layer: Layer, tile| {
            let is_lost = !lost[layer].is_empty() && lost[layer].has(tile);
            (!is_lost).then(|| &layers.bytes(layer)[bytes_of(layer, tile)])
        };
        StoredTiles { size: layers.size(), sea, stored }
    }
}

impl<'b, F: Fn(Layer, usize) -> Option<&'b [u8]>> StoredTiles<F> {
    /// A tile's report, less its owner's name and any findings.
    pub fn report(&self, at: Point) -> TileReport {
        let byte = |layer| self.byte(layer, at);
        let [river, lake, water, near_shore] = self.waters(at);
        TileReport {
            at,
            biome: byte(Layer::BiomeIds).and_then(Biome::from_id),
            biome_id: byte(Layer::BiomeIds),
            elevation: self.float(Layer::Elevation, at),
            temperature: self.float(Layer::Temperature, at),
            humidity: self.float(Layer::Humidity, at),
            river,
            lake,
            water,
            near_shore,
            resource: byte(Layer::ResourceType).and_then(Resource::from_id),
            resource_type: byte(Layer::ResourceType),
            resource_density: byte(Layer::ResourceDensity),
            owner: byte(Layer::Ownership).filter(|&owner| owner != UNCLAIMED),
            owner_name: None,
            lost: Layer::ALL.into_iter().filter(|&layer| byte(layer).is_none()).collect(),
            findings: Vec::new(),
        }
    }

    /// Whether a tile is river, lake, water and near the shore.
    #[inline]
    pub fn waters(&self, at: Point) -> [Option<bool>; 4] {
        let is_land = |at| Some(f64::from(self.float(Layer::Elevation, at)?) > self.sea?);
        let is_river = |at| Some(self.byte(Layer::RiverMask, at)? != 0);
        let water_level =
            |at| self.float(Layer::Elevation, at).filter(|_| is_river(at) == Some(true));
        let edges = [(0, -1), (-1, 0), (1, 0), (0, 1)];
        let neighbours =
            edges.into_iter().filter_map(|(x, y)| self.size.step(at, Vector::new(x, y)));
        let (river, land) = (is_river(at), is_land(at));
        let lake = |river| river && is_lake(self.size, at, water_level);
        [
            river,
            self.float(Layer::Elevation, at).and(river).map(lake),
            land.map(|is_land| !is_land),
            land.map(|here| neighbours.filter_map(is_land).any(|it| it != here)),
        ]
    }

    #[inline]
    fn float(&self, layer: Layer, at: Point) -> Option<f32> {
        Some(f32::from_le_bytes(*(self.stored)(layer, self.size.index_of(at))?.first_chunk()?))
    }

    #[inline]
    fn byte(&self, layer: Layer, at: Point) -> Option<u8> {
        Some((self.stored)(layer, self.size.index_of(at))?[0])
    }
}

#[inline]
fn bytes_of(layer: Layer, tile: usize) -> Range<usize> {
    tile * layer.tile_bytes()..(tile + 1) * layer.tile_bytes()
}

fn check_on_map(size: Size, at: Point) -> Result<()> {
    if size.contains(at) {
        return Ok(());
    }
    let last = Point::new(size.width - 1, size.height - 1);
    Err(Error::Misuse(format!("expected a tile of the {size} map, from 0,0 to {last}, found {at}")))
}
