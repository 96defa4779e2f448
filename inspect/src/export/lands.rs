//! Default land files for the game On Land.

use serde_json::json;
use sov_savefmt::items::{Background, Item, Land, LandKey, SURFACE};
use sov_savefmt::{Biome, Error, Layer, Point, Rect, Result, Size, limits, parallel};

use super::scatter::{PlacedItem, Scatter};
use super::{File, TargetFiles};
use crate::render::Scene;

const UNDERGROUND: &str = "_u";
/// Each land is a file, so more than this is surely a mistake.
const MAX_LANDS: usize = 1 << 17;

/// The region's top-left corner becomes that of land 0_0.
pub(super) fn export(scene: &Scene, region: Rect, land_tiles: usize) -> Result<TargetFiles> {
    let size = count_lands(region.size, land_tiles)?;
    let scatter = Scatter::new(scene, land_tiles);
    let lands = parallel::try_map(0..size.tiles(), |number| -> Result<_> {
        let land = size.point_at(number);
        let corner = Point::new(
            region.origin.x + land.x * land_tiles,
            region.origin.y + land.y * land_tiles,
        );
        let width = land_tiles.min(region.columns().end - corner.x);
        let height = land_tiles.min(region.rows().end - corner.y);
        let tiles = Rect { origin: corner, size: Size::new(width, height) };

        let (key, items) = (LandKey::new(land.x as i64, land.y as i64), scatter.items(tiles));
        let text = land_text(key, &items, &background(scene, tiles))?;
        Ok((File::new(key.file_name(), text.into()), items.len()))
    })?;
    let items: usize = lands.iter().map(|(_, items)| items).sum();
    let import = json!({ "lands": size.to_string(), "tilesPerLand": land_tiles, "items": items });
    let files = lands.into_iter().map(|(file, _)| file).collect();
    Ok(TargetFiles { files, size, import, warnings: Vec::new() })
}

fn count_lands(tiles: Size, land_tiles: usize) -> Result<Size> {
    if !(1..=limits::MAX_SIDE).contains(&land_tiles) {
        let most = limits::MAX_SIDE;
        return Err(Error::Misuse(format!(
            "expected 1 to {most} tiles a land, found {land_tiles}"
        )));
    }
    let lands = Size::new(tiles.width.div_ceil(land_tiles), tiles.height.div_ceil(land_tiles));
    if lands.tiles() > MAX_LANDS {
        return Err(Error::Misuse(format!(
            "{tiles} tiles make {lands} lands, past the limit of {MAX_LANDS} files; \
             try a smaller region, or more tiles a land"
        )));
    }
    Ok(lands)
}

fn land_text(land: LandKey, items: &[PlacedItem], background: &Background) -> Result<String> {
    let ids: Vec<String> = items.iter().map(|item| id(land, item)).collect();
    let records = items.iter().zip(&ids).map(|(item, id)| {
        let list = if item.underground { UNDERGROUND } else { SURFACE };
        Item::new(id, list, item.kind).at(Point::new(item.at.x as f64, item.at.y as f64))
    });
    Land::file_text(records, background)
}

/// The id comes from the item's plot, so that editing the world changes no other item's id.
/// It starts with a letter, since the game uses it as a CSS selector.
fn id(land: LandKey, item: &PlacedItem) -> String {
    let list = if item.underground { 'u' } else { 's' };
    format!("x{}y{}{list}{}", land.x, land.y, item.plot)
}

/// The colour of the commonest biome.
fn background(scene: &Scene, tiles: Rect) -> Background {
    let counts = scene.histogram(Layer::BiomeIds, tiles);
    let commonest = Biome::ALL.into_iter().max_by_key(|&biome| counts[biome as usize]);
    let [r, g, b] = commonest.map_or([0; 3], Biome::color).map(f64::from);
    Background::Rgb { r, g, b }
}
