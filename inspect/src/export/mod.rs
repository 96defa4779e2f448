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

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value, json};
use sov_savefmt::items::LandKey;
use sov_savefmt::{Code, Finding, Layer, Rect, Result, Size, keyed_enum, parallel};

use self::terrain::Engine;
use crate::render::Scene;
use crate::support::wording::counted;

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
    /// What the export holds, in a line.
    pub fn about(self) -> &'static str {
        match self {
            Self::Unity => "A heightmap and ground textures for a Unity terrain",
            Self::Unreal => "A heightmap and ground textures for an Unreal landscape",
            Self::Godot => "A heightmap and ground textures for Godot's Terrain3D",
            Self::Tiled => "A tile map for the Tiled editor and for Phaser",
            Self::Lands => "Land files for the game On Land, with trees, rocks and ore",
            Self::Geojson => {
                "Borders, coasts and rivers as GeoJSON, and GeoTIFF rasters, for a GIS"
            }
            Self::Csv => "Tables of the nations and places, for a spreadsheet",
        }
    }

    /// Whether it is a game engine's terrain, which [`Options::tiles`] can cut up.
    pub fn is_terrain(self) -> bool {
        matches!(self, Self::Unity | Self::Unreal | Self::Godot)
    }

    /// What the importer would take an entry of this name in the export's folder for, if it is one
    /// that only some exports write.
    fn optional_part(self, name: &str) -> Option<&'static str> {
        match self {
            Self::Lands => LandKey::from_file_name(name).map(|_| "land"),
            Self::Tiled => (name == tiled::JSON_FILE).then_some("map"),
            _ => (self.is_terrain() && name.starts_with(terrain::FOLDER)).then_some("terrain"),
        }
    }

    /// A warning if `folder` holds parts of an earlier export that the `written` files did not
    /// replace, which would be taken for parts of this one.
    pub fn leftovers(self, folder: &Path, written: &[File]) -> Option<String> {
        let written: HashSet<&str> =
            written.iter().filter_map(|it| it.name.split('/').next()).collect();
        let names =
            folder.read_dir().ok()?.filter_map(|it| it.ok()?.file_name().into_string().ok());
        let others = names.filter(|name| !written.contains(name.as_str()));
        let others = Vec::from_iter(others.filter_map(|it| Some((self.optional_part(&it)?, it))));
        let (noun, first) = others.iter().min()?;
        let (folder, others) = (folder.display(), counted(others.len(), noun));
        Some(format!(
            "{folder} also holds {others} that this export did not write, such as {first}"
        ))
    }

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
