//! Random edits, aimed at the places where edits are hardest.

use serde_json::{Value, json};
use sov_savefmt::{Biome, Point, Resource, World};

use super::{is_land, tiles};
use crate::edit::Kind;
use crate::edit::area::neighbours;
use crate::edit::rules::is_lake;
use crate::support::random::Stream;

pub struct RandomEdits {
    stream: Stream,
    /// Where the edit before was, so that the next can cross it.
    last: Point,
}

impl RandomEdits {
    pub fn new(seed: u64) -> Self {
        Self { stream: Stream::new(&seed.into(), "edits"), last: Point::new(100, 100) }
    }

    fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.stream.pick(most - least + 1)
    }

    /// A river, a lake, a coast, a capital, the map's edge, the last edit or any land.
    fn place(&mut self, world: &World, on_land: bool) -> Point {
        let (size, aim) = (world.size(), self.stream.pick(8));
        let suits = |&at: &Point| match aim {
            0 | 1 => world.river_mask[at] != 0,
            2 => is_lake(world, at),
            3 => neighbours(size, at).any(|to| is_land(world, to) != is_land(world, at)),
            4 => world.nations.iter().any(|nation| nation.capital == size.index_of(at)),
            5 => neighbours(size, at).count() < 4,
            6 => at == self.last,
            _ => true,
        };
        let places: Vec<Point> =
            tiles(world).filter(|&at| !on_land || is_land(world, at)).filter(suits).collect();
        if places.is_empty() {
            return self.place(world, on_land);
        }
        self.last = *self.stream.choose(&places);
        self.last
    }

    fn corners(&mut self, world: &World, first: Point, count: usize) -> Vec<[usize; 2]> {
        let (size, mut corners) = (world.size(), vec![[first.x, first.y]]);
        while corners.len() < count {
            let [x, y] =
                corners[corners.len() - 1].map(|at| (at + self.between(0, 70)).saturating_sub(35));
            corners.push([x.min(size.width - 1), y.min(size.height - 1)]);
        }
        corners
    }

    fn area(&mut self, world: &World) -> Value {
        let at = self.place(world, false);
        match self.stream.pick(10) {
            0 => json!({ "mask": "two.png" }),
            1 | 2 => json!({ "polygon": self.corners(world, at, 4) }),
            3..=5 => json!({ "path": self.corners(world, at, 3), "width": self.between(1, 24) }),
            _ => json!({ "at": [at.x, at.y], "radius": self.between(1, 30) }),
        }
    }

    pub fn next(&mut self, world: &World) -> Value {
        use Kind::*;
        let kinds = [
            Land, Land, Mountains, Mountains, Sea, Sea, Heights, Heights, River, River, River,
            Biome, Deposit, Claim, Nation, Flood, Climate,
        ];
        let kind = *self.stream.choose(&kinds);
        self.of_kind(kind, world)
    }

    pub fn of_kind(&mut self, kind: Kind, world: &World) -> Value {
        let at = self.place(world, true);
        let mut edit = match kind {
            Kind::Heights => {
                json!({ "picture": self.stream.choose(&["hill.png", "pit.png", "deep.png"]), "at": [at.x.saturating_sub(15), at.y.saturating_sub(15)] })
            }
            Kind::River => json!({ "path": self.corners(world, at, 3) }),
            Kind::Nation => json!({ "capital": [at.x, at.y], "name": "Łęczyca" }),
            Kind::Flood => json!({ "by": self.stream.above(-0.06, 0.1) }),
            _ => self.area(world),
        };
        let nation = self.stream.pick(world.nations.len().max(1));
        let (key, value) = match kind {
            Kind::Land | Kind::Mountains => ("height", json!(self.stream.draw())),
            Kind::Sea => ("depth", json!(self.stream.draw())),
            Kind::River => ("width", json!(self.between(1, 7))),
            Kind::Biome => ("biome", json!(self.stream.choose(&Biome::ALL[2..]))),
            Kind::Deposit => ("resource", json!(self.stream.choose(&Resource::ALL))),
            Kind::Claim => ("snap", json!(true)),
            Kind::Climate => ("warmth", json!(self.stream.above(-0.3, 0.6))),
            _ => ("do", json!(kind)),
        };
        if matches!(kind, Kind::Biome | Kind::Deposit | Kind::Climate) || self.stream.pick(2) == 0 {
            edit[key] = value;
        }
        match kind {
            Kind::Claim if self.stream.pick(4) > 0 && !world.nations.is_empty() => {
                edit["nation"] = json!(nation)
            }
            Kind::Nation => {
                let holder =
                    world.nations.iter().position(|it| it.capital == world.size().index_of(at));
                edit["nation"] =
                    json!(holder.unwrap_or(*self.stream.choose(&[nation, world.nations.len()])));
            }
            _ => {}
        }
        edit["do"] = json!(kind);
        edit["margin"] =
            json!(self.stream.choose(&[None, Some(0), Some(3), Some(12), Some(12), Some(25)]));
        edit
    }
}
