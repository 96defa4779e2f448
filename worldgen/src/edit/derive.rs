//! Painted elevation, treated as an edit so that the other layers follow it.

use sov_savefmt::{Error, Grid, Layer, Point, Rect, Result, Save, Size};

use super::area::{self, Outline, on_map};
use super::kinds::{self, MARGIN};
use super::map::Map;
use super::outcome::Outcome;
use super::site::Site;
use crate::Recipe;
use crate::earthlike::field::{self, Field};
use crate::generate::grid;

/// Paint in squares of this side that touch is one edit.
const SQUARE: usize = 64;

/// Lets the other layers follow wherever a save's elevation or sea level differs from that of
/// `unpainted`. What was painted in them stays, unless it is now under the sea.
pub fn derive(save: &mut Save, unpainted: &Save, recipe: &Recipe) -> Result<Outcome> {
    let size = save.layers.size();
    if unpainted.layers.size() != size {
        let other = unpainted.layers.size();
        return Err(Error::unsuitable(format!(
            "the map is {size}, and the unpainted one is {other}"
        )));
    }
    // The nations of the game's own files can be worked out only from the unpainted land.
    let mut map = Map::with_nations_of(save, unpainted, recipe)?;
    let painted =
        std::mem::replace(&mut map.world.elevation, grid(&unpainted.layers, Layer::Elevation)?);
    let sea_level = std::mem::replace(&mut map.world.sea_level, unpainted.header.sea_level()?);

    // The sea is at its lowest while the paint goes on, so that nothing drowns which ends up dry.
    let rise = sea_level - map.world.sea_level;
    let patches = patches(&map.world.elevation, &painted)?;
    let mut outcome = kinds::flood(&mut map, rise.min(0.0))?;
    for outline in patches {
        let site = Site::around(&map, &outline, MARGIN as f32)?;
        let elevation = field::from_cells(site.rect.size, |at| match site.depth[at] > 0.0 {
            true => painted[on_map(site.rect, at)],
            false => site.before.elevation[at],
        })?;
        outcome = outcome.and(kinds::set_ground(&mut map, &site, &elevation)?);
    }
    outcome = outcome.and(kinds::flood(&mut map, rise.max(0.0))?);
    if outcome.changed {
        map.world.sea_level = sea_level;
        map.records_nations |= !map.world.nations.is_empty();
        keep_paint(&mut map, save, unpainted);
        map.store(save)?;
    }
    Ok(outcome)
}

/// The tiles that differ, in groups that lie apart.
fn patches(before: &Field, after: &Field) -> Result<Vec<Outline>> {
    let size = before.size();
    let squares = Size::new(size.width.div_ceil(SQUARE), size.height.div_ceil(SQUARE));
    let rect_of =
        |at: Point| area::grown(Rect::new(at.x * SQUARE, at.y * SQUARE, SQUARE, SQUARE), 0, size);
    // 0 for a square without paint, 1 for one with it, and from 2 up for the groups.
    let mut groups: Grid<u32> = field::from_cells(squares, |at| {
        let rect = rect_of(at);
        rect.rows().any(|y| before.row(y)[rect.columns()] != after.row(y)[rect.columns()]).into()
    })?;
    let mut patches = Vec::new();
    for first in area::tiles_of(squares.bounds()) {
        let (group, mut front, mut bounds) = (patches.len() as u32 + 2, vec![first], None);
        while let Some(at) = front.pop() {
            if groups[at] == 1 {
                groups[at] = group;
                bounds = Some(rect_of(at).union(bounds.unwrap_or(rect_of(at))));
                front.extend(area::tiles_of(area::square_around(at, 1, squares)));
            }
        }
        let is_painted = |at: Point| {
            before[at] != after[at] && groups[Point::new(at.x / SQUARE, at.y / SQUARE)] == group
        };
        patches.extend(
            bounds.map(|bounds| Outline::of_tiles(bounds, is_painted)).transpose()?.flatten(),
        );
    }
    Ok(patches)
}

/// Puts back what was painted in the other layers, wherever the ground allows it.
fn keep_paint(map: &mut Map, painted: &Save, unpainted: &Save) {
    let (sea, world) = (map.sea(), &mut map.world);
    let is_land = |tile: usize| sea.is_land(world.elevation.tiles()[tile]);
    let layers: [(Layer, &mut [u8]); 7] = [
        (Layer::Temperature, bytemuck::cast_slice_mut(world.temperature.tiles_mut())),
        (Layer::Humidity, bytemuck::cast_slice_mut(world.humidity.tiles_mut())),
        (Layer::BiomeIds, world.biome_ids.tiles_mut()),
        (Layer::RiverMask, world.river_mask.tiles_mut()),
        (Layer::ResourceType, world.resource_type.tiles_mut()),
        (Layer::ResourceDensity, world.resource_density.tiles_mut()),
        (Layer::Ownership, world.ownership.tiles_mut()),
    ];
    for (layer, bytes) in layers {
        let (paint, before, length) =
            (painted.layers.bytes(layer), unpainted.layers.bytes(layer), layer.tile_bytes());
        if paint == before {
            continue;
        }
        let tiles = bytes
            .chunks_exact_mut(length)
            .zip(paint.chunks_exact(length).zip(before.chunks_exact(length)));
        for (tile, (held, (paint, _))) in
            tiles.enumerate().filter(|(_, (_, (paint, before)))| paint != before)
        {
            let fits = match layer {
                Layer::BiomeIds => super::rules::is_land_biome(paint[0]) == is_land(tile),
                _ => layer.is_float() || is_land(tile),
            };
            if fits {
                held.copy_from_slice(paint);
            }
        }
    }
}
