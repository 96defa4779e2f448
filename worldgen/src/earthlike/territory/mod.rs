//! Nations and their land.
//!
//! They are laid out from coarse to fine, so that a seed keeps them at any size and in any climate.
//! Their centres follow from the bare outline of the continents. The land is shared out between
//! those on a coarse grid, and only the borders are then settled tile by tile.

mod borders;
mod capitals;
mod centres;
mod districts;
mod endowment;
mod first_revision;
mod shares;
pub(crate) mod travel;

use sov_savefmt::{Grid, Nation, Point, Result, parallel};

use self::districts::Districts;
pub(super) use self::endowment::endow;
use self::shares::{Bounds, Shares};
use super::nature::Nature;
use crate::job::Job;
use crate::stages::Terrain;
use crate::stages::nations::regional::nation_at;
use crate::support::census::tally;

/// How many districts a border may stray from its plan, in each try. A try fails if that leaves a
/// nation too large or too small. With no leeway, specks of wilderness remain, so that comes last.
const LEEWAYS: [u8; 11] = [2, 2, 2, 1, 1, 1, 1, 1, 1, 0, 0];

/// The nations, and the ownership layer.
pub(super) fn settle(
    job: &Job,
    nature: &Nature,
    terrain: &Terrain,
) -> Result<(Vec<Nation>, Grid<u8>)> {
    if job.recipe.revision() == 1 {
        return first_revision::settle(job, nature, terrain);
    }
    let (centres, districts) = parallel::join(
        || centres::choose(&nature.outline, job.recipe, nature.random.fork(7)),
        || Districts::of(job.recipe, nature, &terrain.land),
    );
    let (mut centres, districts) = (centres?, districts?);
    loop {
        let ownership = divide(job, nature, terrain, &districts, &centres)?;
        let capitals = capitals::choose(job.recipe, nature, terrain, &ownership, &centres);
        if let Some(capitals) = capitals.iter().copied().collect::<Option<Vec<Point>>>() {
            let mut nations = Vec::new();
            for (capital, &centre) in capitals.into_iter().zip(&centres) {
                let nation = nation_at(job.seed, &job.recipe.names, &nations, &centres, centre);
                nations.push(Nation { capital: job.size().index_of(capital), ..nation });
            }
            return Ok((nations, ownership));
        }
        // A nation with no room for a capital leaves its land to the others.
        let founded = centres.into_iter().zip(capitals).filter(|(_, capital)| capital.is_some());
        centres = founded.map(|(centre, _)| centre).collect();
    }
}

/// The ownership layer for nations with these centres.
fn divide(
    job: &Job,
    nature: &Nature,
    terrain: &Terrain,
    districts: &Districts,
    centres: &[Point<f64>],
) -> Result<Grid<u8>> {
    let bounds = Bounds::new(&job.recipe.territory, terrain.land.count(), centres.len());
    let mut shares = Shares::new(districts, centres, bounds, nature.random.fork(8))?;
    let mut leeways = LEEWAYS.into_iter().peekable();
    loop {
        let leeway = leeways.next().unwrap_or(0);
        let ownership = borders::settle(nature, &terrain.land, districts, &shares.plan()?, leeway)?;
        if shares.accept(&tally(ownership.tiles())) || leeways.peek().is_none() {
            return Ok(ownership);
        }
    }
}
