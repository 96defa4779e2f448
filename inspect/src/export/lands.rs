//! Default land files for the game On Land.

use serde_json::json;
use sov_savefmt::items::{Background, Item, Land, LandKey, SURFACE};
use sov_savefmt::{Biome, Error, Layer, Point, Rect, Result, Size, limits, parallel};

use super::scatter::{Find, Scatter};
use super::{File, Product};
use crate::render::Scene;

const UNDERGROUND: &str = "_u";
/// Each land is a file, so more than this is surely a mistake.
const MAX_LANDS: usize = 1 << 17;

/// The region's top-left corner becomes that of land 0_0.
pub(super) fn export(scene: &Scene, region: Rect, land_tiles: usize) -> Result<Product> {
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

        let (key, finds) = (LandKey::new(land.x as i64, land.y as i64), scatter.finds(tiles));
        let text = land_text(key, &finds, &background(scene, tiles))?;
        Ok((File::new(key.file_name(), text.into()), finds.len()))
    })?;
    let items: usize = lands.iter().map(|(_, items)| items).sum();
    let import = json!({ "lands": size.to_string(), "tilesPerLand": land_tiles, "items": items });
    Ok(Product { files: lands.into_iter().map(|(file, _)| file).collect(), size, import })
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

fn land_text(land: LandKey, finds: &[Find], background: &Background) -> Result<String> {
    let ids: Vec<String> = finds.iter().map(|find| id(land, find)).collect();
    let items = finds.iter().zip(&ids).map(|(find, id)| {
        let list = if find.underground { UNDERGROUND } else { SURFACE };
        Item::new(id, list, find.kind).at(Point::new(find.at.x as f64, find.at.y as f64))
    });
    Land::file_text(items, background)
}

/// Names a place, not a rank, so that editing the world leaves the other items' ids alone.
fn id(land: LandKey, find: &Find) -> String {
    let list = if find.underground { 'u' } else { 's' };
    format!("{}x{}{list}{}", land.x, land.y, find.plot)
}

/// The colour of the commonest biome.
fn background(scene: &Scene, tiles: Rect) -> Background {
    let counts = scene.histogram(Layer::BiomeIds, tiles);
    let commonest = Biome::ALL.into_iter().max_by_key(|&biome| counts[biome as usize]);
    let [r, g, b] = commonest.map_or([0; 3], Biome::color).map(f64::from);
    Background::Rgb { r, g, b }
}
