//! Translucent pictures that lie over a view.

use sov_savefmt::{Grid, Result, Size};

use super::Piece;
use crate::features::Area;
use crate::png::Png;
use crate::render::Scene;
use crate::render::drawing::Paint;
use crate::render::relief::{INK, LAND_VEIL, SEA_VEIL};

/// What pales a piece of the relief into the ground of the atlas and inks its coasts, as a PNG file.
pub fn veil(scene: &Scene, piece: Piece) -> Result<Vec<u8>> {
    let (region, sea) = (piece.region(scene.size), scene.highest_water());
    let mut pixels = Grid::zeroed(piece.pixels(scene.size, piece.level))?;
    for (row, y) in region.rows().step_by(1 << piece.level).enumerate() {
        let tiles = scene.layers.elevation()[scene.row_tiles(region, y)].iter();
        for (pixel, &height) in pixels.row_mut(row).iter_mut().zip(tiles.step_by(1 << piece.level))
        {
            *pixel = u8::from(f32::from_le_bytes(height) <= sea);
        }
    }
    encode(with_edges(pixels), &[LAND_VEIL, SEA_VEIL, (INK, 0.4)])
}

/// A piece that dims all but an area and lights its edge, as a PNG file. Even one tile shows.
pub fn lit_areas(area: &Area, map: Size, piece: Piece) -> Result<Vec<u8>> {
    const PAINTS: [Paint; 3] =
        [([12, 16, 28], 0.45), ([255, 214, 10], 0.12), ([255, 214, 10], 0.9)];
    let (region, size) = (piece.region(map), piece.pixels(map, piece.level));
    let mut pixels = Grid::<u8>::zeroed(size)?;
    for run in area.within(region).runs() {
        let [first, last] =
            [run.start, run.end - 1].map(|x| (x as usize - region.origin.x) >> piece.level);
        pixels.row_mut((run.y as usize - region.origin.y) >> piece.level)[first..=last].fill(1);
    }
    encode(with_edges(pixels), &PAINTS)
}

/// Turns each 1 that has a 0 beside it into a 2.
fn with_edges(mut pixels: Grid<u8>) -> Grid<u8> {
    let (Size { width, height }, plain) = (pixels.size(), pixels.clone());
    for y in 0..height {
        let [above, row, below] =
            [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| plain.row(y));
        for (x, pixel) in pixels.row_mut(y).iter_mut().enumerate() {
            let is_inside =
                above[x] & below[x] & row[x.saturating_sub(1)] & row[(x + 1).min(width - 1)];
            *pixel += *pixel & !is_inside;
        }
    }
    pixels
}

fn encode(pixels: Grid<u8>, paints: &[Paint]) -> Result<Vec<u8>> {
    let (palette, opacities): (Vec<_>, Vec<_>) =
        paints.iter().map(|&(color, opacity)| (color, (opacity * 255.0) as u8)).unzip();
    Png::indexed(pixels.size(), pixels.tiles(), &palette)
        .translucent(&opacities)
        .encode_sound(false)
}
