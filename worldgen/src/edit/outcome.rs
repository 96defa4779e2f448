//! What an edit changed.

use std::collections::BTreeMap;

use serde::Serialize;
use sov_savefmt::{Layer, Point, Rect, parallel};

use super::area;
use super::file::{Kind, Location};
use super::map::Map;
use super::site::Site;

/// What one edit changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outcome {
    /// The file that it is in, if that was given.
    pub file: Option<String>,
    /// The line on which it starts.
    pub line: Option<usize>,
    /// What it does. Painted elevation has no kind.
    #[serde(rename = "do")]
    pub kind: Option<Kind>,
    /// Whether it changed anything, in the layers or in the header.
    pub changed: bool,
    /// How many tiles changed in any layer.
    pub tiles: usize,
    /// The rectangle that holds them.
    pub area: Option<Rect>,
    /// How many tiles changed in each layer that changed.
    pub layers: BTreeMap<Layer, usize>,
    /// How many tiles of sea became land.
    pub land_gained: usize,
    /// How many tiles of land became sea.
    pub land_lost: usize,
    /// What else happened, such as that a capital moved, or why nothing did.
    pub notes: Vec<String>,
}

impl Outcome {
    /// Which edit it is, as in `island.toml:4: land`.
    pub fn title(&self) -> String {
        let (file, line) = (self.file.as_deref().unwrap_or("edits"), self.line.unwrap_or(1));
        format!("{file}:{line}: {}", self.kind.map_or("paint", Kind::key))
    }

    /// That of an edit which changed no tile.
    pub(super) fn without_tiles(changed: bool, notes: Vec<String>) -> Self {
        Self {
            file: None,
            line: None,
            kind: None,
            changed,
            tiles: 0,
            area: None,
            layers: BTreeMap::new(),
            land_gained: 0,
            land_lost: 0,
            notes,
        }
    }

    /// Compares a site with how it was.
    pub(super) fn of(map: &Map, site: &Site, notes: Vec<String>) -> Self {
        const ROWS: usize = 64;
        let height = site.rect.size.height;
        let bands = parallel::map((0..height).step_by(ROWS), |top| {
            let mut band = Self::without_tiles(false, Vec::new());
            (top..height.min(top + ROWS)).for_each(|y| band.count_row(map, site, y));
            band
        });
        let moved_sea = map.world.sea_level != site.before.sea_level;
        bands.into_iter().fold(Self::without_tiles(moved_sea, notes), Self::and)
    }

    fn count_row(&mut self, map: &Map, site: &Site, y: usize) {
        let (width, start) = (site.rect.size.width, area::on_map(site.rect, Point::new(0, y)));
        let mut changed = vec![false; width];
        for layer in Layer::ALL {
            let row =
                |first: usize| first * layer.tile_bytes()..(first + width) * layer.tile_bytes();
            let before = &site.before.layer_bytes(layer)[row(y * width)];
            let after = &map.world.layer_bytes(layer)[row(map.world.size().index_of(start))];
            if before != after {
                *self.layers.entry(layer).or_default() += match layer.is_float() {
                    true => mark(&mut changed, before.as_chunks::<4>().0, after.as_chunks().0),
                    false => mark(&mut changed, before, after),
                };
            }
        }
        let ends = changed.iter().position(|&it| it).zip(changed.iter().rposition(|&it| it));
        let row =
            ends.map(|(first, last)| Rect::new(start.x + first, start.y, last + 1 - first, 1));
        self.area = self.area.into_iter().chain(row).reduce(Rect::union);
        self.tiles += changed.iter().filter(|&&it| it).count();

        let (seas, after) = ([site.sea_before(), map.sea()], map.world.elevation.row(start.y));
        for (&before, &after) in site.before.elevation.row(y).iter().zip(&after[start.x..]) {
            let (was_land, is_land) = (seas[0].is_land(before), seas[1].is_land(after));
            self.land_gained += usize::from(!was_land & is_land);
            self.land_lost += usize::from(was_land & !is_land);
        }
    }

    /// The sum of two changes to different tiles.
    pub(super) fn and(mut self, other: Self) -> Self {
        self.tiles += other.tiles;
        self.changed |= other.changed || self.tiles > 0;
        self.area = self.area.into_iter().chain(other.area).reduce(Rect::union);
        for (layer, tiles) in other.layers {
            *self.layers.entry(layer).or_default() += tiles;
        }
        self.land_gained += other.land_gained;
        self.land_lost += other.land_lost;
        self.notes.extend(other.notes);
        self
    }

    /// Adds the reason, if nothing changed.
    pub(super) fn or_because(mut self, reason: &str) -> Self {
        self.notes.extend((!self.changed).then(|| reason.to_owned()));
        self
    }

    pub(super) fn written_at(self, location: &Location) -> Self {
        Self { file: location.file.clone(), line: location.text.map(|at| at.line), ..self }
    }
}

/// Marks the tiles that differ, and counts them.
fn mark<T: PartialEq>(marks: &mut [bool], before: &[T], after: &[T]) -> usize {
    let tiles = marks.iter_mut().zip(before.iter().zip(after));
    tiles.fold(0, |count, (mark, (before, after))| {
        *mark |= before != after;
        count + usize::from(before != after)
    })
}
