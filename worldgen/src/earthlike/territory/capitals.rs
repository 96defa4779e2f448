//! Capitals: on good dry land near the centre of each nation, and by a river where there is one.

use sov_savefmt::{Biome, Grid, Point, Vector, parallel};

use crate::Recipe;
use crate::earthlike::drainage::STEPS;
use crate::earthlike::field;
use crate::earthlike::nature::Nature;
use crate::stages::Terrain;

/// About this many sites are weighed for each nation.
const SITES_A_NATION: f64 = 1000.0;
const RIVER_REACH: usize = 3;

/// The distances to keep between capitals, to be tried in turn.
pub(super) fn spacings(recipe: &Recipe, land: f64, nations: usize) -> [f64; 5] {
    let roomy = recipe.territory.spread * (land / nations.max(1) as f64).sqrt();
    // Where there is too little room, the capitals move closer rather than grow fewer.
    [1.0, 0.8, 0.6, 0.3, 0.0].map(|share| recipe.nations.min_spacing.max(roomy * share))
}

/// The capital of each nation that has room for one.
pub(super) fn choose(
    recipe: &Recipe,
    nature: &Nature,
    terrain: &Terrain,
    ownership: &Grid<u8>,
    centres: &[Point<f64>],
) -> Vec<Option<Point>> {
    let (size, land) = (terrain.size(), terrain.land.count() as f64);
    let area = (land * recipe.territory.share / centres.len().max(1) as f64).max(1.0);
    let (side, step) = (area.sqrt(), ((area / SITES_A_NATION).sqrt() as usize).max(1));
    let score = |at: Point, centre: Point<f64>| {
        let appeal = Biome::from_id(nature.biome_ids[at]).and_then(Biome::appeal).unwrap_or(-0.5);
        let by_river = nature.rivers.count_within(at, RIVER_REACH) > 0;
        let centre = Point::new(centre.x * size.width as f64, centre.y * size.height as f64);
        let reach = (side / 6.0) as isize;
        let around = STEPS
            .iter()
            .filter_map(|step| size.step(at, Vector::new(step.x * reach, step.y * reach)));
        let abroad =
            around.filter(|&it| ownership[it] != ownership[at] && terrain.land.has(it.x, it.y));
        appeal + if by_river { 0.3 } else { 0.0 }
            - 2.0 * distance(at, centre) / side
            - 0.2 * abroad.count() as f64
    };
    let scored = field::collect_rows(size, |y, scored| {
        let columns = (step / 2..size.width).step_by(step).filter(|_| y % step == step / 2);
        for at in columns.map(|x| Point::new(x, y)) {
            let nation = usize::from(ownership[at]);
            if nation < centres.len() && nature.river_mask[at] == 0 {
                scored.push((nation, (score(at, centres[nation]), at)));
            }
        }
    });
    let mut sites = vec![Vec::new(); centres.len()];
    scored.into_iter().for_each(|(nation, site)| sites[nation].push(site));
    parallel::for_each(&mut sites, |sites| sites.sort_by(|a, b| b.0.total_cmp(&a.0)));
    let mut capitals: Vec<Option<Point>> = Vec::new();
    for sites in sites {
        let is_clear = |at: Point, spacing: f64| {
            capitals
                .iter()
                .flatten()
                .all(|it| distance(at, Point::new(it.x as f64, it.y as f64)) >= spacing)
        };
        // Only the last resort takes a poor site for the sake of its distance.
        let [roomy @ .., least] = spacings(recipe, land, centres.len());
        let good = &sites[..sites.len().div_ceil(8)];
        let tries = roomy.into_iter().map(|spacing| (good, spacing)).chain([(&sites[..], least)]);
        let found = tries
            .flat_map(|(sites, spacing)| sites.iter().map(move |site| (site.1, spacing)))
            .find(|&(at, spacing)| is_clear(at, spacing));
        capitals.push(found.map(|(at, _)| at));
    }
    capitals
}

fn distance(from: Point, to: Point<f64>) -> f64 {
    let (x, y) = (from.x as f64 - to.x, from.y as f64 - to.y);
    (x * x + y * y).sqrt()
}
