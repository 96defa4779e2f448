//! The nations' names, colours and capitals, which a save from the game does not hold.

use sov_savefmt::{Layer, Point, Rgb, UNCLAIMED};
use sov_worldgen::{Recipe, nation_banners};

use super::Scene;
use super::color::owner_color;

/// How a nation is shown.
#[derive(Clone, Debug)]
pub(crate) struct Banner {
    pub name: String,
    pub color: Rgb,
}

/// Where a nation is ruled from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Capital {
    pub owner: u8,
    pub tile: Point,
    /// The true capital is unknown, and this is the middle of the territory.
    pub estimated: bool,
}

impl Scene<'_> {
    /// The banner of any value of the `ownership` layer.
    pub(crate) fn banner(&self, owner: u8) -> &Banner {
        let banners = self.banners.get_or_init(|| {
            let mut known = self.known_banners().into_iter();
            let plain = |owner| (format!("Nation {owner}"), owner_color(owner));
            let banners = (0..=u8::MAX).map(|owner| known.next().unwrap_or_else(|| plain(owner)));
            banners.map(|(name, color)| Banner { name, color }).collect()
        });
        &banners[usize::from(owner)]
    }

    fn known_banners(&self) -> Vec<(String, Rgb)> {
        match (&self.nations, &self.seed) {
            (Some(nations), _) => nations.iter().map(|it| (it.name.clone(), it.color)).collect(),
            (None, Some(seed)) => nation_banners(seed, &Recipe::classic(self.size), self.owners()),
            (None, None) => Vec::new(),
        }
    }

    /// One more than the highest number of a nation that holds any tile.
    fn owners(&self) -> usize {
        let counts = self.bytes(Layer::Ownership).iter().map(|owner| owner.wrapping_add(1));
        counts.fold(0, u8::max).into()
    }

    /// The capitals, in the order of their nations.
    pub(crate) fn capitals(&self) -> Vec<Capital> {
        let Some(nations) = &self.nations else { return self.middles() };
        let listed = (0..UNCLAIMED).zip(nations.iter());
        listed
            .filter(|(_, nation)| nation.capital < self.size.tiles())
            .map(|(owner, nation)| (owner, self.size.point_at(nation.capital)))
            .map(|(owner, tile)| Capital { owner, tile, estimated: false })
            .collect()
    }

    /// For each nation that holds any tile, its own tile nearest to the mean of them all.
    fn middles(&self) -> Vec<Capital> {
        let mut sums = [[0u64; 3]; UNCLAIMED as usize];
        self.visit_claims(|owner, at| {
            let [x, y, count] = &mut sums[owner];
            (*x, *y, *count) = (*x + at.x as u64, *y + at.y as u64, *count + 1);
        });
        let means = sums.map(|[x, y, count]| [x, y].map(|sum| sum as f64 / count as f64));
        let mut nearest = [None::<(f64, Point)>; UNCLAIMED as usize];
        self.visit_claims(|owner, at| {
            let [x, y] = means[owner];
            let distance = (at.x as f64 - x).powi(2) + (at.y as f64 - y).powi(2);
            if nearest[owner].is_none_or(|(least, _)| distance < least) {
                nearest[owner] = Some((distance, at));
            }
        });
        let middle = |(owner, nearest): (u8, Option<(f64, Point)>)| {
            Some(Capital { owner, tile: nearest?.1, estimated: true })
        };
        (0..UNCLAIMED).zip(nearest).filter_map(middle).collect()
    }

    fn visit_claims(&self, mut visit: impl FnMut(usize, Point)) {
        for (y, row) in self.bytes(Layer::Ownership).chunks(self.size.width).enumerate() {
            super::biomes::positions_other_than(UNCLAIMED, row)
                .for_each(|x| visit(row[x].into(), Point::new(x, y)));
        }
    }
}
