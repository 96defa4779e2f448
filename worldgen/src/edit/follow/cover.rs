//! What lies on the ground: biomes, resources and owners.

use sov_savefmt::{Grid, Point, Result, UNCLAIMED, World};

use crate::earthlike::elevation::Sea;
use crate::earthlike::field;
use crate::edit::rules::{Rules, can_hold, is_land_biome};
use crate::edit::site::Site;

/// For each tile of a site, its biome, its resource with the density, and its owner.
pub(super) struct Cover {
    biomes: Grid<u8>,
    others: Grid<[u8; 3]>,
}

impl Cover {
    /// `now` is the site as the edit left it, and `rules` are those before and after.
    pub fn following(site: &Site, now: &World, [old, new]: [&Rules; 2]) -> Result<Self> {
        let (before, size) = (&site.before, site.rect.size);
        let (old_sea, sea) = (site.sea_before(), Sea::at(now.sea_level));
        let was_land = |at: Point| old_sea.is_land(before.elevation[at]);
        let is_land = |at: Point| sea.is_land(now.elevation[at]);
        // Layers that disagreed before are mended only where something changed.
        let is_changed = |at: Point| {
            was_land(at) != is_land(at)
                || before.elevation[at] != now.elevation[at]
                || before.temperature[at] != now.temperature[at]
                || before.humidity[at] != now.humidity[at]
                || before.biome_ids[at] != now.biome_ids[at]
                || before.river_mask[at] != now.river_mask[at]
        };

        let ruled = [old.biomes()?, new.biomes()?];
        let biomes = field::from_cells(size, |at| {
            let held = now.biome_ids[at];
            let follows = held == ruled[0][at] && held == before.biome_ids[at]
                || is_land_biome(held) != is_land(at) && is_changed(at);
            if follows && site.covers(at) { ruled[1][at] } else { held }
        })?;

        let ruled = [
            old.resources(&before.biome_ids, &before.resource_type)?,
            new.resources(&biomes, &before.resource_type)?,
        ];
        let others = field::from_cells(size, |at| {
            let held = (now.resource_type[at], now.resource_density[at]);
            let [was, is] = ruled.each_ref().map(|(kinds, densities)| (kinds[at], densities[at]));
            let is_possible = || can_hold(now, sea, at, held.0) && (held.0 == 0) == (held.1 == 0);
            let follows = held == was || (was != is || is_changed(at)) && !is_possible();
            let (kind, density) = if follows { is } else { held };
            let keeps_owner = was_land(at) && is_land(at) || !is_changed(at);
            [kind, density, if keeps_owner { now.ownership[at] } else { UNCLAIMED }]
        })?;
        Ok(Self { biomes, others })
    }

    pub fn write(&self, site: &Site, world: &mut World) {
        site.update(&mut world.biome_ids, |at, _| self.biomes[at]);
        let layers = [&mut world.resource_type, &mut world.resource_density, &mut world.ownership];
        for (part, layer) in layers.into_iter().enumerate() {
            site.update(layer, |at, _| self.others[at][part]);
        }
    }
}
