//! What a picture or an export is made from.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use serde_json::value::RawValue;
use sov_savefmt::{
    Code, Error, Finding, Header, Layer, Layers, Nation, PlaceName, Rect, Result, Rgb, Salvage,
    Save, Seed, Size, StrategicPoint, TilesByLayer, World, keys,
};

use super::frame::region_fits;
use super::{BAND_ROWS, View};
use crate::features::Features;
use crate::support::tile_scan::histogram;

/// The game's default, for a save whose own is unreadable.
const USUAL_SEA_LEVEL: f64 = 0.37;

/// How a nation is shown.
#[derive(Clone, Debug)]
pub(crate) struct NationStyle {
    pub name: String,
    pub color: Rgb,
}

/// A world to draw or export, borrowed from wherever it is.
#[derive(Debug)]
pub struct Scene<'a> {
    pub(crate) layers: Layers<'a>,
    pub(crate) size: Size,
    pub(crate) sea_level: f64,
    pub(crate) points: Cow<'a, [StrategicPoint]>,
    pub(crate) name: Option<String>,
    pub(crate) seed: Option<Seed>,
    /// The nations, where the source carries them.
    pub(super) nations: Option<Cow<'a, [Nation]>>,
    pub(super) styles: OnceLock<Vec<NationStyle>>,
    pub(super) place_names: Vec<PlaceName>,
    pub(super) features: OnceLock<Features>,
    pub(super) lost: TilesByLayer,
    warnings: Vec<Finding>,
    /// Why nothing can be made of it. Drawing or exporting it then fails with this.
    unusable: Option<String>,
}

impl<'a> Scene<'a> {
    /// Layers alone, without points or nations.
    pub fn of_layers(layers: &'a Layers, sea_level: f64) -> Self {
        Self::bare(layers.view(), sea_level)
    }

    /// A world as a generator left it. If its grids differ in size, drawing or exporting it fails.
    pub fn of_world(world: &'a World) -> Self {
        let layers = Layers::try_from(world);
        let unusable = layers.as_ref().err().map(ToString::to_string);
        let no_tiles =
            |_| Layers::borrowed(Size::new(0, 0), [&[]; 8]).expect("no tiles need no bytes");
        Self {
            points: Cow::Borrowed(&world.points),
            nations: Some(Cow::Borrowed(&world.nations)),
            unusable,
            ..Self::bare(layers.unwrap_or_else(no_tiles), world.sea_level)
        }
    }

    /// A save. Invalid values in its header are passed over, and noted in [`Self::warnings`].
    pub fn of_save(save: &'a Save) -> Self {
        Self::of_layers(&save.layers, USUAL_SEA_LEVEL).described_by(&save.header)
    }

    /// What survives of a damaged save, whose lost tiles are drawn hatched. `sea_level` stands in
    /// if the header did not survive whole.
    pub fn of_salvage(salvage: &'a Salvage, sea_level: Option<f64>) -> Self {
        let scene = Self::of_layers(&salvage.layers, sea_level.unwrap_or(USUAL_SEA_LEVEL));
        let scene = scene.with_lost(salvage.lost.clone());
        match &salvage.header {
            Some(header) => scene.described_by(header),
            None => scene,
        }
    }

    /// The same scene with these tiles hatched, in every view that reads their layer.
    pub fn with_lost(self, lost: TilesByLayer) -> Self {
        Self { lost, features: OnceLock::new(), ..self }
    }

    /// What had to be left out or assumed.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    fn bare(layers: Layers<'a>, sea_level: f64) -> Self {
        Self {
            size: layers.size(),
            layers,
            sea_level,
            points: Cow::Borrowed(&[]),
            name: None,
            seed: None,
            nations: None,
            styles: OnceLock::new(),
            place_names: Vec::new(),
            features: OnceLock::new(),
            lost: TilesByLayer::default(),
            warnings: Vec::new(),
            unusable: None,
        }
    }

    fn described_by(mut self, header: &Header) -> Self {
        (self.name, self.seed) = (header.name(), header.seed());
        match header.sea_level() {
            Ok(level) if (0.0..=1.0).contains(&level) => self.sea_level = level,
            _ => self.warn(format!("`seaLevel` is not from 0 to 1; using {}", self.sea_level)),
        }
        match header.nations() {
            Ok(nations) => self.nations = nations.map(Cow::Owned),
            Err(finding) => self.warn(format!("{}; the nations are left out", finding.message)),
        }
        match header.place_names() {
            Ok(names) => self.place_names = names,
            Err(finding) => self.warn(format!("{}; the names are left out", finding.message)),
        }
        let points = header.points().unwrap_or_else(|finding| {
            self.warn(format!("{}; unreadable points are left out", finding.message));
            readable_points(header)
        });
        self.points = Cow::Owned(points);
        self
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(Finding::warning(Code::BadValue, message));
    }

    /// The region that was asked for, or the whole map. All drawing and exporting starts here.
    pub(crate) fn checked_region(&self, region: Option<Rect>) -> Result<Rect> {
        let (map, region) = (self.size, region.unwrap_or(self.size.bounds()));
        let Rect { origin, size } = region;
        Err(Error::Misuse(match &self.unusable {
            Some(why) => why.clone(),
            None if self.sea_level.is_nan() => "expected a sea level, found NaN".into(),
            None if region_fits(region, map) => return Ok(region),
            None => format!(
                "the region {origin},{},{} does not fit the {map} map; \
                 expected X,Y,W,H with W and H of at least 1, X+W at most {} and Y+H at most {}",
                size.width, size.height, map.width, map.height
            ),
        }))
    }

    /// Whether a layer that a view reads has lost tiles.
    pub fn has_lost_tiles(&self, view: View) -> bool {
        view.layers().iter().any(|&layer| !self.lost[layer].is_empty())
    }

    pub(crate) fn bytes(&self, layer: Layer) -> &[u8] {
        self.layers.bytes(layer)
    }

    /// The highest `f32` that is not above the sea, so that `f32` comparisons with it are exact.
    pub(crate) fn highest_water(&self) -> f32 {
        sov_worldgen::narrow_down(self.sea_level)
    }

    /// The row-major indices of the part of the map's row `y` that lies in a region's columns.
    pub(crate) fn row_tiles(&self, region: Rect, y: usize) -> Range<usize> {
        let start = y * self.size.width + region.origin.x;
        start..start + region.size.width
    }

    /// The parts of some rows of a region that are not lost from a layer, as row-major indices.
    pub(super) fn intact(
        &self,
        layer: Layer,
        region: Rect,
        rows: Range<usize>,
    ) -> Vec<Range<usize>> {
        let kept = self.lost[layer].complement(self.size);
        let mut parts = Vec::new();
        for row in rows.map(|y| self.row_tiles(region, y)) {
            let from_here = &kept[kept.partition_point(|tiles| tiles.end <= row.start)..];
            let in_row = from_here.iter().take_while(|tiles| tiles.start < row.end);
            parts.extend(in_row.map(|tiles| tiles.start.max(row.start)..tiles.end.min(row.end)));
        }
        parts
    }

    /// How many intact tiles of a region hold each value of a byte layer.
    pub(crate) fn histogram(&self, layer: Layer, region: Rect) -> [usize; 256] {
        let band = |top: usize| {
            let parts = self.intact(layer, region, top..region.rows().end.min(top + BAND_ROWS));
            parts.into_iter().map(|tiles| &self.bytes(layer)[tiles])
        };
        histogram(region.rows().step_by(BAND_ROWS).map(band))
    }
}

fn readable_points(header: &Header) -> Vec<StrategicPoint> {
    let each = header.raw(keys::POINTS).and_then(|json| serde_json::from_str(json).ok());
    let each: Vec<&RawValue> = each.unwrap_or_default();
    each.into_iter().filter_map(|point| serde_json::from_str(point.get()).ok()).collect()
}
