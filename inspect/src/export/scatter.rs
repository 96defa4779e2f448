//! Where the items of one land stand.

use sov_savefmt::{Layer, Point, Rect, Resource};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::render::Scene;

/// A land is cut into this many plots a side, each with at most one item above and one below.
const PLOTS: usize = 10;
/// A plot's side in the game's units.
const PLOT_SIDE: usize = 100;
/// Items keep this far from their plot's edge, so that the player can walk between them.
const MARGIN: usize = 20;

/// A thing to put in a land.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PlacedItem {
    /// The game's type.
    pub kind: &'static str,
    pub underground: bool,
    /// The plot's row-major number in its land.
    pub plot: usize,
    /// In the game's units, from the land's corner.
    pub at: Point,
}

/// Places items by random numbers from the seed and the place, so no land depends on another.
pub(super) struct Scatter<'a> {
    scene: &'a Scene<'a>,
    land_tiles: usize,
    key: u64,
}

impl<'a> Scatter<'a> {
    pub fn new(scene: &'a Scene, land_tiles: usize) -> Self {
        let seed = scene.seed.as_ref().map(ToString::to_string).unwrap_or_default();
        Self { scene, land_tiles, key: xxh3_64(seed.as_bytes()) }
    }

    /// The items of the land on these tiles, which at the region's edge do not fill it.
    pub fn items(&self, land: Rect) -> Vec<PlacedItem> {
        let resources = self.scene.histogram(Layer::ResourceType, land);
        let has_ore = resources[Resource::Iron as usize] + resources[Resource::Gold as usize] > 0;
        let mut items = Vec::new();
        for plot in 0..PLOTS * PLOTS {
            let place =
                [land.origin.x, land.origin.y, plot].map(|part| (part as u32).to_le_bytes());
            let [x, y, chance, _]: [u16; 4] =
                bytemuck::cast(xxh3_64_with_seed(place.as_flattened(), self.key));
            let origin = Point::new(plot % PLOTS * PLOT_SIDE, plot / PLOTS * PLOT_SIDE);
            let inset = |random: u16| MARGIN + usize::from(random) % (PLOT_SIDE - 2 * MARGIN);
            let at = Point::new(origin.x + inset(x), origin.y + inset(y));
            if let Some(kind) = self.standing_at(land, at, chance as u8) {
                items.push(PlacedItem { kind, underground: false, plot, at });
            }
            if has_ore && let Some((kind, at)) = self.best_ore(land, origin) {
                items.push(PlacedItem { kind, underground: true, plot, at });
            }
        }
        items
    }

    /// A tree on timber or a rock on stone, as likely as the tile is dense. Rivers stay clear.
    fn standing_at(&self, land: Rect, at: Point, chance: u8) -> Option<&'static str> {
        let tile = self.tile_under(land, at)?;
        let (resource, density) = self.resource(tile);
        let kind = match resource? {
            Resource::Timber => "tree_02",
            Resource::Stone => "rock_02",
            _ => return None,
        };
        (chance < density && self.scene.bytes(Layer::RiverMask)[tile] == 0).then_some(kind)
    }

    /// The richest ore of a plot, gold before iron. Ore is rare, so it is always placed.
    fn best_ore(&self, land: Rect, plot: Point) -> Option<(&'static str, Point)> {
        let step = (PLOTS * PLOT_SIDE / self.land_tiles).clamp(1, PLOT_SIDE);
        let along = move |start: usize| (start + step / 2..start + PLOT_SIDE).step_by(step);
        let places = along(plot.y).flat_map(|y| along(plot.x).map(move |x| Point::new(x, y)));
        let ores = places.filter_map(|at| match self.resource(self.tile_under(land, at)?) {
            (Some(Resource::Gold), density) => Some(((true, density), "gem_02", at)),
            (Some(Resource::Iron), density) => Some(((false, density), "coal_02", at)),
            _ => None,
        });
        ores.max_by_key(|ore| ore.0).map(|(_, kind, at)| (kind, at))
    }

    /// The index of the tile under a position in a land, if it has one there.
    fn tile_under(&self, land: Rect, at: Point) -> Option<usize> {
        let tiles = |units: usize| units * self.land_tiles / (PLOTS * PLOT_SIDE);
        let tile = Point::new(land.origin.x + tiles(at.x), land.origin.y + tiles(at.y));
        land.contains(tile).then(|| self.scene.size.index_of(tile))
    }

    fn resource(&self, tile: usize) -> (Option<Resource>, u8) {
        let kind = Resource::from_id(self.scene.bytes(Layer::ResourceType)[tile]);
        (kind, self.scene.bytes(Layer::ResourceDensity)[tile])
    }
}
