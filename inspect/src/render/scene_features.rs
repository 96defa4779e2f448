//! A scene's features, which are found once.

use sov_savefmt::{Layer, Rect, Result};

use super::Scene;
use crate::features::{Area, Facts, Features, Polygon, Terrain, Territory};

impl Scene<'_> {
    /// The layers that finding features reads.
    pub const FEATURE_LAYERS: [Layer; 4] =
        [Layer::Elevation, Layer::BiomeIds, Layer::RiverMask, Layer::Ownership];

    /// The nations, seas, islands, lakes, ranges and rivers of the whole map.
    pub fn features(&self) -> Result<&Features> {
        if let Some(features) = self.features.get() {
            return Ok(features);
        }
        // Holding the lock meanwhile could leave a thread of the pool waiting for itself.
        let features =
            self.features_without_given_names()?.with_given_names(&self.place_names, self.size);
        Ok(self.features.get_or_init(|| features))
    }

    /// Finds the features afresh, with only their made-up names.
    pub(crate) fn features_without_given_names(&self) -> Result<Features> {
        self.checked_region(None)?;
        let (seed, nations) = (self.seed.as_ref(), self.nations_on_the_map()?);
        Features::find(&self.terrain(), Facts { seed, nations, points: &self.points })
    }

    /// The polygons of the part of an area that lies in a region. They follow the edges of tiles,
    /// and neighbours share the corners of their common border.
    pub fn outline(&self, area: &Area, region: Rect) -> Vec<Polygon> {
        let within =
            |start: usize, length: usize, side: usize| length.min(side.saturating_sub(start));
        let Rect { origin, size } = region;
        let width = within(origin.x, size.width, self.size.width);
        let height = within(origin.y, size.height, self.size.height);
        self.terrain().outline(area, Rect::new(origin.x, origin.y, width, height))
    }

    pub(crate) fn terrain(&self) -> Terrain<'_> {
        Terrain { layers: &self.layers, sea: self.highest_water() }
    }

    /// The tiles that are known to be each nation's, by its number.
    pub(super) fn territories(&self) -> Vec<Area> {
        let intact = self.intact(Layer::Ownership, self.size.bounds(), 0..self.size.height);
        self.terrain().territories(intact)
    }

    /// Those that the save lists, and any others that hold a tile.
    fn nations_on_the_map(&self) -> Result<Vec<Territory>> {
        let (capitals, listed) = (self.capitals()?, self.nations.as_ref().map_or(0, |it| it.len()));
        let nations = (0..=u8::MAX).zip(self.territories());
        let nations =
            nations.filter(|(number, area)| usize::from(*number) < listed || area.tiles() > 0);
        let territory = |(number, area)| {
            let (style, capital) =
                (self.nation_style(number), capitals.iter().find(|it| it.owner == number));
            let is_capital_estimated = capital.is_some_and(|it| it.estimated);
            let (name, capital) = (style.name.clone(), capital.map(|it| it.tile));
            Territory { number, name, color: style.color, capital, is_capital_estimated, area }
        };
        Ok(nations.map(territory).collect())
    }
}
