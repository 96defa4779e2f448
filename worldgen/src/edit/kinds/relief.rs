//! Hills and ranges, raised and worn down as the earthlike generator's are.

use sov_savefmt::{Grid, Point, Result, Size};

use crate::earthlike::coast::Coast;
use crate::earthlike::field::{self, Field, mix, ramp};
use crate::earthlike::landform;
use crate::earthlike::tectonics::{BASE_SIDE, Tectonics};
use crate::edit::area::on_map;
use crate::edit::follow::{follow, weather_follows_relief};
use crate::edit::map::Map;
use crate::edit::outcome::Outcome;
use crate::edit::site::Site;
use crate::edit::{distance, rivers};

/// This share of the area rises to at least this share of the summit, so that a range is high
/// along its whole length.
const CREST: (f64, f32) = (0.07, 0.87);
/// The most that lower ground is lifted to bring that about, before the range would get a flat top.
const MOST_LIFT: f32 = 2.5;
/// The share of the summit's height over which a coast climbs out of its beach.
const BEACH_SLOPE: f32 = 0.012;

pub(super) struct Relief {
    /// How fast each tile of the site rises, from 0 to about 1.
    pub uplift: Field,
    /// The highest that it gets, from 0 at the sea to 1.
    pub summit: f32,
}

impl Relief {
    /// The site's elevation with this relief on it. Valleys open toward the sea and toward the
    /// river tiles that are `spared`, which stay as they are.
    pub fn raised(
        &self,
        map: &Map,
        site: &Site,
        spared: impl Fn(Point) -> bool + Sync,
    ) -> Result<Field> {
        let (size, sea) = (site.rect.size, map.sea());
        let ground = |at: Point| map.world.elevation[on_map(site.rect, at)];
        let cell = (field::side(map.world.size()) / BASE_SIDE as f32)
            .min((site.thickness / 3.0).max(2.0))
            .max(1.0);
        let crust = field::from_cells(size, |at| match spared(at) {
            // Deep enough that a river still divides the land on the coarsest grid.
            true => -2.0 * cell,
            false if self.uplift[at] > 0.0 && sea.is_land(ground(at)) => 1.0,
            false => -1.0,
        })?;
        let mut heights = self.eroded(map, site, &crust, cell)?;
        let blur = mix(14.0, 0.0, site.roughness).min(0.6 * site.thickness) as usize;
        if blur > 1 {
            let inland = distance::to_nearest(size, |at| crust[at] < 0.0)?;
            let rounded = field::blurred(&inland, blur / 2)?;
            let smooth = field::blurred(&heights, blur)?;
            heights = field::from_cells(size, |at| {
                let inland =
                    mix(inland[at] - 0.5, rounded[at], ramp(0.0, blur as f32 / 2.0, inland[at]));
                let near = (1.0 - inland / (3.0 * blur as f32)).clamp(0.0, 1.0);
                smooth[at].max(0.0) * (1.0 - near * near)
            })?;
        }

        let inside = heights.tiles().iter().zip(site.depth.tiles()).filter(|tile| *tile.1 >= 0.0);
        let inside: Vec<f32> = inside.map(|tile| *tile.0).collect();
        let highest = heights.tiles().iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let crest = field::Sample::of(&inside, 0.0)
            .exceeded_by(CREST.0)
            .unwrap_or(highest)
            .min(0.99 * highest);
        let crest = crest / highest;
        let lift = ((CREST.1 - crest) / (crest * (1.0 - CREST.1)))
            .clamp(0.0, MOST_LIFT * mix(0.3, 1.0, site.roughness));
        let beach = sea.beach(&map.recipe) * site.roughness;
        field::from_cells(size, |at| {
            if crust[at] < 0.0 {
                return ground(at);
            }
            let height = heights[at] / highest;
            let share =
                height * (1.0 + lift) / (1.0 + lift * height) * ramp(0.0, 0.1, self.uplift[at]);
            let added = share
                + beach / self.summit.max(beach + 1e-3)
                    * (share / BEACH_SLOPE).min(1.0)
                    * (1.0 - share);
            // Added as squares, so that foothills melt into higher land, and the summit is not passed.
            let old = sea.rise(ground(at));
            let gain = added * added * (self.summit * self.summit - old * old);
            if gain > 0.0 {
                sea.land((old * old + gain).sqrt()).max(ground(at))
            } else {
                ground(at)
            }
        })
    }

    /// Heights in the landform's own unit. `cell` is the side of the tectonic grid's cells, in tiles.
    fn eroded(&self, map: &Map, site: &Site, crust: &Field, cell: f32) -> Result<Field> {
        let (size, random) = (site.rect.size, site.random(map, "relief"));
        let cells = |tiles: usize| ((tiles as f32 / cell) as usize).max(4);
        let base = Size::new(cells(size.width), cells(size.height));
        let tectonics = Tectonics {
            crust: field::resample(crust, base)?,
            uplift: field::resample(&self.uplift, base)?,
            sea_floor: Grid::zeroed(base)?,
            share: base.tiles() as f64 / (BASE_SIDE * BASE_SIDE) as f64,
        };
        let mut landform =
            landform::shape(&tectonics, Coast::Drawn(crust), &map.recipe, size, random.fork(0))?;
        landform.erode(&map.recipe, 1, 0.25, random.fork(1))?;
        Ok(landform.height)
    }
}

/// Gives a site this elevation, and lets the rivers and all else follow.
pub(in crate::edit) fn set_ground(
    map: &mut Map,
    site: &Site,
    elevation: &Field,
) -> Result<Outcome> {
    if *elevation == site.before.elevation {
        return Ok(Outcome::without_tiles(false, Vec::new()));
    }
    rivers::reshape(map, site, elevation)?;
    weather_follows_relief(map, site)?;
    rivers::add_streams(map, site)?;
    follow(map, site)
}
