//! The nations' names, colours and capitals, which a save from the game does not hold.

use sov_savefmt::{Layer, Nation, Point, Result, Rgb, UNCLAIMED};
use sov_worldgen::{Recipe, nation_names_and_colors};

use super::Scene;
use super::color::owner_color;
use super::scene::NationStyle;
use crate::features::Area;
use crate::support::owners::owner_count;

/// Where a nation is ruled from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Capital {
    pub owner: u8,
    pub tile: Point,
    /// The true capital is unknown, and this is the middle of the territory.
    pub estimated: bool,
}

impl Scene<'_> {
    /// The style of any value of the `ownership` layer.
    pub(crate) fn nation_style(&self, owner: u8) -> &NationStyle {
        let styles = self.styles.get_or_init(|| {
            let mut known = self.known_styles().into_iter();
            let numbered = |owner| (format!("Nation {owner}"), owner_color(owner));
            let styles = (0..=u8::MAX).map(|owner| known.next().unwrap_or_else(|| numbered(owner)));
            styles.map(|(name, color)| NationStyle { name, color }).collect()
        });
        &styles[usize::from(owner)]
    }

    /// A nation's record, if the save carries one.
    pub(crate) fn listed_nation(&self, owner: u8) -> Option<&Nation> {
        self.nations.as_ref()?.get(usize::from(owner))
    }

    fn known_styles(&self) -> Vec<(String, Rgb)> {
        match (&self.nations, &self.seed) {
            (Some(nations), _) => nations.iter().map(|it| (it.name.clone(), it.color)).collect(),
            (None, Some(seed)) => {
                nation_names_and_colors(seed, &Recipe::classic(self.size), self.nation_count())
                    .unwrap_or_default()
            }
            (None, None) => Vec::new(),
        }
    }

    /// How many nations the world lists, or else how many its tiles' owners are numbered for.
    pub fn nation_count(&self) -> usize {
        self.nations.as_ref().map_or_else(|| owner_count(&self.layers), |nations| nations.len())
    }

    /// The capitals, in the order of their nations.
    pub(super) fn capitals(&self) -> Result<Vec<Capital>> {
        let exact =
            |owner, index| Capital { owner, tile: self.size.point_at(index), estimated: false };
        if let Some(nations) = &self.nations {
            let listed = (0..UNCLAIMED).zip(nations.iter().map(|nation| nation.capital));
            let on_the_map = listed.filter(|&(_, index)| index < self.size.tiles());
            return Ok(on_the_map.map(|(owner, index)| exact(owner, index)).collect());
        }
        let founded = self.first_capitals()?;
        // A capital that its nation does not hold was lost in play, or the recipe differs.
        let settled = |middle: Capital| match founded.get(usize::from(middle.owner)) {
            Some(&index) if self.bytes(Layer::Ownership)[index] == middle.owner => {
                exact(middle.owner, index)
            }
            _ => middle,
        };
        let middle = |(owner, area): (u8, Area)| {
            Some(Capital { owner, tile: area.middle()?, estimated: true })
        };
        Ok((0..UNCLAIMED).zip(self.territories()).filter_map(middle).map(settled).collect())
    }

    /// The tiles where the game founds this seed's nations on this terrain.
    fn first_capitals(&self) -> Result<Vec<usize>> {
        let Some(seed) = &self.seed else { return Ok(Vec::new()) };
        let mut recipe = Recipe::classic(self.size);
        recipe.nations.count = self.nation_count();
        let (nations, _) = sov_worldgen::nations(&self.layers, self.sea_level, seed, &recipe)?;
        Ok(nations.iter().map(|nation| nation.capital).collect())
    }
}

#[cfg(test)]
mod tests {
    use sov_savefmt::Size;

    use super::*;
    use crate::render::samples::save_of;

    #[test]
    fn a_save_without_nations_gets_the_games_colours_and_capitals() {
        let recipe = Recipe::classic(Size::new(300, 200));
        let mut world = sov_worldgen::generate(&42.into(), &recipe, &|_| {}).unwrap();
        let nations = world.nations.clone();
        assert!(nations.len() > 1);
        // Conquest moves the middle of a territory, but not its capital.
        world.ownership.row_mut(0).fill(0);

        let save = save_of(world);
        let scene = Scene::of_save(&save);
        let shown = scene.capitals().unwrap().into_iter().map(|capital| {
            (
                scene.size.index_of(capital.tile),
                scene.nation_style(capital.owner).color,
                capital.estimated,
            )
        });
        let expected = nations.iter().map(|nation| (nation.capital, nation.color, false));
        assert_eq!(Vec::from_iter(shown), Vec::from_iter(expected));
    }
}
