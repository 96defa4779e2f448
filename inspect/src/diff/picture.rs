//! Where two saves differ, in colour on a grey map.

use sov_savefmt::{Grid, Layer, Point, Result, Rgb, Save, Size, parallel};

use super::tiles::{Pair, overlap};
use super::{Change, Options, SaveDiff};
use crate::render::legend_entries::Entry;
use crate::render::{Frame, Picture, legend};

/// Water and land, then both again in a cell that holds a change, then what only one map covers.
const GROUND: [Rgb; 5] = [[22; 3], [70; 3], [72; 3], [120; 3], [200; 3]];
const LIT: u8 = 2;
const ONE_SIDED: u8 = 4;

/// A tile that differs in several layers has the colour of the first of them here.
const LAYERS: [(Layer, Rgb); 8] = [
    (Layer::Ownership, [236, 72, 214]),
    (Layer::Elevation, [240, 62, 52]),
    (Layer::RiverMask, [70, 130, 255]),
    (Layer::BiomeIds, [250, 226, 60]),
    (Layer::ResourceType, [60, 200, 90]),
    (Layer::ResourceDensity, [170, 230, 150]),
    (Layer::Temperature, [255, 150, 40]),
    (Layer::Humidity, [70, 220, 230]),
];
const POINTS: [(Change, Rgb); 3] = [
    (Change::Added, [255, 255, 255]),
    (Change::Removed, [170, 130, 255]),
    (Change::Changed, [255, 190, 190]),
];

/// Cells along the map's longer side. Lighting a whole cell lets one changed tile be seen.
const CELLS: usize = 64;

impl SaveDiff {
    /// The map at a pixel a tile, with changed tiles in their layer's colour and rings on changed
    /// points. `saves` and `options` are those that this was made from.
    pub fn picture(&self, saves: [&Save; 2], options: &Options, legend: bool) -> Result<Picture> {
        let [before, after] = saves.map(|save| save.layers.size());
        let size = Size::new(before.width.max(after.width), before.height.max(after.height));
        let colors = LAYERS.map(|(_, color)| color);
        let mut picture = change_map(size, &colors, |y, row, first_code| {
            self.paint_row(saves, options, y, row, first_code);
        })?;
        for (change, color) in POINTS {
            for point in self.points.iter().filter(|it| it.change == change && size.contains(it.at))
            {
                ring(&mut picture, point.at, color)?;
            }
        }
        if legend {
            legend::attach(&picture, "changes", &self.legend_entries(before != after))
        } else {
            Ok(picture)
        }
    }

    fn paint_row(
        &self,
        saves: [&Save; 2],
        options: &Options,
        y: usize,
        row: &mut [u8],
        first_code: u8,
    ) {
        let sides = saves.map(|save| &save.layers);
        let shared = overlap(sides);
        if y >= shared.height {
            return;
        }
        let tiles = y * shared.width..(y + 1) * shared.width;
        paint_ground(saves[1], y, &mut row[..shared.width]);
        for (position, (layer, _)) in LAYERS.into_iter().enumerate().rev() {
            if !self.layers.iter().any(|it| it.layer == layer && it.area.rows().contains(&y)) {
                continue;
            }
            let (pair, code) =
                (Pair::new(sides, layer, options.tolerance), first_code + position as u8);
            match layer.is_float() {
                true => mark(row, pair.float_changes(tiles.clone()), code),
                false => mark(row, pair.byte_changes(tiles.clone()).map(u32::from), code),
            }
        }
    }

    fn legend_entries(&self, sizes_differ: bool) -> Vec<Entry> {
        let layers = LAYERS.into_iter().filter_map(|(layer, color)| {
            let change = self.layers.iter().find(|change| change.layer == layer)?;
            Some(Entry::swatch(color, layer.key(), change.count.to_string()))
        });
        let points = POINTS.into_iter().filter_map(|(change, color)| {
            let count = self.points.iter().filter(|point| point.change == change).count();
            (count > 0)
                .then(|| Entry::swatch(color, &format!("points {change}"), count.to_string()))
        });
        let one_sided =
            Entry::swatch(GROUND[ONE_SIDED as usize], "not on both maps", String::new());
        layers.chain(points).chain(sizes_differ.then_some(one_sided)).collect()
    }
}

/// A grey map with changes in `colors`. `paint_row` is given each row's number, its pixels, and the
/// code of the first colour; it starts with [`paint_ground`].
pub(crate) fn change_map(
    size: Size,
    colors: &[Rgb],
    paint_row: impl Fn(usize, &mut [u8], u8) + Sync,
) -> Result<Picture> {
    // It refuses a picture that would be too large.
    Frame::new(size.bounds(), 1.0)?;
    let (cell, mut codes) = (cell_side(size), Grid::filled(size, ONE_SIDED)?);
    let strips = codes.tiles_mut().chunks_mut(cell * size.width).enumerate();
    parallel::for_each(strips, |(strip, codes)| {
        for (y, row) in (strip * cell..).zip(codes.chunks_mut(size.width)) {
            paint_row(y, row, GROUND.len() as u8);
        }
        light_cells(codes, size.width, cell);
    });
    Ok(Picture::indexed(codes, [&GROUND, colors].concat()))
}

/// Paints the land and water of a save's row `y`, from its left edge.
pub(crate) fn paint_ground(save: &Save, y: usize, row: &mut [u8]) {
    let sea = save.header.sea_level().unwrap_or_default();
    let heights = &save.layers.elevation()[y * save.layers.size().width..];
    for (code, height) in row.iter_mut().zip(heights) {
        *code = u8::from(f64::from(f32::from_le_bytes(*height)) > sea);
    }
}

/// Rings a tile of a [`change_map`].
pub(crate) fn ring(picture: &mut Picture, at: Point, color: Rgb) -> Result<()> {
    let (centre, cell) = (Point::new(at.x as i32, at.y as i32), cell_side(picture.size()) as u32);
    picture.pen(color).map(|mut pen| pen.ring(centre, 2 + cell / 5, 1 + cell / 24))
}

fn cell_side(size: Size) -> usize {
    size.width.max(size.height).div_ceil(CELLS)
}

fn mark(row: &mut [u8], changes: impl Iterator<Item = u32>, code: u8) {
    row.iter_mut().zip(changes).for_each(|(it, change)| *it = if change > 0 { code } else { *it });
}

/// Lightens the ground in each cell of a strip of rows that holds a changed tile.
fn light_cells(strip: &mut [u8], width: usize, cell: usize) {
    for columns in (0..width).step_by(cell).map(|left| left..width.min(left + cell)) {
        let is_changed = |row: &[u8]| row[columns.clone()].iter().any(|&code| code > ONE_SIDED);
        if strip.chunks(width).any(is_changed) {
            let codes = strip.chunks_mut(width).flat_map(|row| &mut row[columns.clone()]);
            codes.filter(|code| **code < LIT).for_each(|code| *code += LIT);
        }
    }
}
