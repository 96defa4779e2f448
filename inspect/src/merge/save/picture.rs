//! A merge drawn on the map: what each side changed, and the conflicts.

use sov_savefmt::{Point, Result, Rgb, TileSet};

use super::MergedSave;
use crate::diff::{change_map, paint_ground, ring};
use crate::merge::{Region, Subject};
use crate::render::legend_entries::Entry;
use crate::render::{Font, Picture, legend};

/// Each kind of tile is drawn over those before it. The colours stay apart for colour-blind readers.
const TILES: [(&str, Rgb); 5] = [
    ("ours", [60, 130, 230]),
    ("theirs", [40, 190, 150]),
    ("from both", [170, 150, 230]),
    ("in a conflict's region", [250, 200, 60]),
    ("contested", CONTESTED),
];
const CONTESTED: Rgb = [240, 62, 52];
const MARK: Rgb = [255, 255, 255];
/// Past this many, the regions' numbers would only cover each other.
const MOST_NUMBERED: usize = 99;

impl MergedSave<'_> {
    /// The merged map at a pixel a tile, with a legend. Each region has its place among the
    /// conflicts beside it, counting from 1, and small ones are ringed, as
    /// contested points and capitals are.
    pub fn picture(&self) -> Result<Picture> {
        let size = self.save.layers.size();
        let regions = Vec::from_iter(self.conflicts.iter().map_while(|it| match &it.subject {
            Subject::Region(region) => Some(region),
            _ => None,
        }));
        let of_regions = |tiles: fn(&Region) -> &TileSet| -> TileSet {
            regions.iter().flat_map(|region| tiles(region).iter().cloned()).collect()
        };
        let (settled, contested) = (of_regions(|it| &it.tiles), of_regions(|it| &it.contested));
        let [ours, theirs] = self.changed.each_ref().map(|tiles| tiles.without(&settled));
        let both = ours.intersection(&theirs);
        let kinds = [ours.without(&both), theirs.without(&both), both, settled, contested];

        let mut picture =
            change_map(size, &TILES.map(|(_, color)| color), |y, row, first_code| {
                paint_ground(&self.save, y, row);
                let (start, whole_row) =
                    (y * size.width, TileSet::from(y * size.width..(y + 1) * size.width));
                for (tiles, code) in kinds.iter().zip(first_code..) {
                    for run in whole_row.intersection(tiles).iter() {
                        row[run.start - start..run.end - start].fill(code);
                    }
                }
            })?;

        let (places, font) = (self.contested_places(), Font::for_picture(size));
        places.iter().try_for_each(|&at| ring(&mut picture, at, MARK))?;
        for (Region { area, .. }, number) in regions.iter().zip(1..=MOST_NUMBERED) {
            if area.size.width.max(area.size.height) < font.height() {
                let middle = [area.columns(), area.rows()].map(|it| it.start.midpoint(it.end));
                ring(&mut picture, Point::new(middle[0], middle[1]), CONTESTED)?;
            }
            let (label, Point { x, y }) = (number.to_string(), area.origin);
            let at = Point::new(
                x.saturating_sub(font.measure(&label).width),
                y.saturating_sub(font.height()),
            );
            picture.pen(MARK)?.text(at, &label, font);
        }
        let counts = kinds.iter().map(TileSet::count).chain([places.len()]);
        let entries =
            TILES.into_iter().chain([("contested points and capitals", MARK)]).zip(counts);
        let entries = entries.filter(|(_, count)| *count > 0);
        let entry = |((label, color), count): ((&str, Rgb), usize)| {
            Entry::swatch(color, label, count.to_string())
        };
        legend::attach(&picture, "merge", &Vec::from_iter(entries.map(entry)))
    }

    /// The points in conflict, and the capitals of the nations that are.
    fn contested_places(&self) -> Vec<Point> {
        let (size, nations) = (self.save.layers.size(), self.save.header.nations());
        let nations = nations.ok().flatten().unwrap_or_default();
        let places = self.conflicts.iter().filter_map(|conflict| match conflict.subject {
            Subject::Point { at, .. } | Subject::Place { at } => Some(at),
            Subject::Nation { number, .. } => Some(size.point_at(nations.get(number?)?.capital)),
            _ => None,
        });
        places.filter(|&at| size.contains(at)).collect()
    }
}
