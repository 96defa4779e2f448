//! Worlds as the files that other engines import.

mod geojson;
mod geotiff;
mod lands;
pub(crate) mod records;
mod scatter;
mod tables;
mod terrain;
#[cfg(test)]
mod tests;
mod tiled;

use serde_json::{Value, json};
use sov_savefmt::{Code, Finding, Layer, Rect, Result, Size, keyed_enum, parallel};

use self::terrain::Engine;
use crate::render::Scene;

keyed_enum! {
    /// What an export is for.
    #[non_exhaustive]
    pub enum Target {
        Unity = "unity",
        Unreal = "unreal",
        Godot = "godot",
        Tiled = "tiled",
        Lands = "lands",
        Geojson = "geojson",
        Csv = "csv",
    }
}

impl Target {
    /// The layers that the export is made from.
    pub fn layers(self) -> &'static [Layer] {
        use Layer::*;
        match self {
            Self::Unity | Self::Unreal | Self::Godot => &[Elevation, BiomeIds, RiverMask],
            Self::Tiled => &[Elevation, BiomeIds, RiverMask, ResourceType, Ownership],
            Self::Geojson => &Layer::ALL,
            Self::Csv => &[Elevation, BiomeIds, RiverMask, ResourceType, Ownership],
            Self::Lands => &[Elevation, BiomeIds, RiverMask, ResourceType, ResourceDensity],
        }
    }
}

/// What to export.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The tiles to export, which must lie on the map; all of them by default.
    pub region: Option<Rect>,
    /// For [`Target::Lands`], the tiles along one side of a land.
    pub land_tiles: usize,
    /// For a terrain engine, how many terrains to cut the region into, across and down. Each gets
    /// a folder, `tile_<column>_<row>`.
    pub tiles: Option<Size>,
}

impl Default for Options {
    fn default() -> Self {
        Self { region: None, land_tiles: 50, tiles: None }
    }
}

/// One file of an export's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// The name within the folder, with `/` after any subfolder.
    pub name: String,
    /// The contents.
    pub bytes: Vec<u8>,
}

impl File {
    fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes }
    }
}

/// A folder's worth of files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// Every file. The last is `export.json`, which holds the summary.
    pub files: Vec<File>,
    /// The size, height range and sea level, and under `import` the settings to type.
    pub summary: Value,
    /// What the target could not hold.
    pub warnings: Vec<Finding>,
}

/// What a target makes of a region.
struct TargetFiles {
    files: Vec<File>,
    /// The extent of the result, in the target's own units.
    size: Size,
    import: Value,
    warnings: Vec<Finding>,
}

/// Converts a world, or a region of it. The same save always gives the same bytes.
pub fn export(scene: &Scene, target: Target, options: &Options) -> Result<Export> {
    let region = scene.checked_region(options.region)?;
    let TargetFiles { mut files, size, import, mut warnings } = match target {
        Target::Unity => terrain::export(scene, region, Engine::Unity, options.tiles),
        Target::Unreal => terrain::export(scene, region, Engine::Unreal, options.tiles),
        Target::Godot => terrain::export(scene, region, Engine::Godot, options.tiles),
        Target::Tiled => tiled::export(scene, region),
        Target::Lands => lands::export(scene, region, options.land_tiles),
        Target::Geojson => geojson::export(scene, region),
        Target::Csv => tables::export(scene, region),
    }?;
    let ([min, max], invalid) = height_range(scene, region);
    let summary = json!({
        "target": target,
        "region": region,
        "size": size,
        "heightRange": { "min": shortest(min), "max": shortest(max) },
        "seaLevel": scene.sea_level,
        "import": import,
    });
    files.push(summary_file(&summary));
    let message = format!("elevations outside 0 to 1 were clamped, NaN to 0; tiles: {invalid}");
    // These keep every value as it is stored.
    if invalid > 0 && !matches!(target, Target::Geojson | Target::Csv) {
        warnings.push(Finding::warning(Code::BadValue, message));
    }
    Ok(Export { files, summary, warnings })
}

fn summary_file(summary: &Value) -> File {
    File::new("export.json", format!("{summary:#}\n").into_bytes())
}

/// An elevation within 0 to 1. An engine has no way to hold anything else, so NaN is 0.
#[inline]
fn height(bytes: [u8; 4]) -> f32 {
    let value = f32::from_le_bytes(bytes);
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// The lowest and highest heights of a region, and how many of its elevations are invalid.
fn height_range(scene: &Scene, region: Rect) -> ([f32; 2], usize) {
    let rows = parallel::map(region.rows(), |y| {
        let row = &scene.layers.elevation()[scene.row_tiles(region, y)];
        // The bits of floats from 0 up sort as the floats do, and integer comparisons vectorise.
        let bits = row.iter().map(|&bytes| height(bytes).to_bits() as i32);
        let invalid = row.iter().filter(|&&bytes| height(bytes) != f32::from_le_bytes(bytes));
        (bits.clone().fold(i32::MAX, i32::min), bits.fold(0, i32::max), invalid.count())
    });
    let range = [rows.iter().map(|row| row.0).min(), rows.iter().map(|row| row.1).max()];
    (range.map(|bits| f32::from_bits(bits.unwrap_or(0) as u32)), rows.iter().map(|row| row.2).sum())
}

/// The `f64` that prints as this `f32` does.
fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}
