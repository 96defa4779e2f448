//! A small world, and edits of it that keep its layers in agreement.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use sov_savefmt::{
    Biome, FormatVersion, Meta, Nation, Point, PointKind, Resource, Save, Size, StrategicPoint,
    Tile,
};
use sov_worldgen::{Recipe, generate_save};

pub const SIZE: Size = Size::new(96, 64);

/// A save to edit. Each edit takes and gives the save, so that they chain.
#[derive(Clone)]
pub struct Draft(pub Save<'static>);

impl Deref for Draft {
    type Target = Save<'static>;
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Draft {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

pub fn every_tile() -> impl Iterator<Item = Point> {
    (0..SIZE.tiles()).map(|index| SIZE.point_at(index))
}

/// A plain with the sea east of column 80 and a river along row 56. Nation 0 holds the columns up
/// to 30 and nation 1 those up to 60, with capitals at 15,30 and 45,30.
pub fn plain() -> Draft {
    static PLAIN: LazyLock<Draft> = LazyLock::new(|| {
        let meta = Meta { id: "a".into(), name: "Plain".into(), seed: 8.into(), created_at: 5 };
        let mut save =
            generate_save(&meta, &Recipe::classic(SIZE), FormatVersion::V2, &|_| ()).unwrap();
        save.header.set_sea_level(0.4).unwrap();
        save.header.set_points(&[]).unwrap();
        let first = save.header.nations().unwrap().unwrap().remove(0);
        let nations = [(0, "West", 15), (1, "East", 45)].map(|(number, name, x)| Nation {
            id: format!("nation-{number}"),
            name: name.into(),
            capital: SIZE.index_of(Point::new(x, 30)),
            ..first.clone()
        });
        save.set_nations(&nations).unwrap();
        for at in every_tile() {
            let is_land = at.x < 80;
            let tile = Tile {
                elevation: if is_land { 0.6 - at.x as f32 / 500.0 } else { 0.3 },
                biome: if is_land { Biome::Grassland } else { Biome::Ocean },
                river: is_land && at.y == 56,
                resource: Resource::None,
                resource_density: 0,
                owner: (at.x < 60).then_some(at.x as u8 / 30),
                ..save.tile(at).unwrap()
            };
            save.set_tile(at, tile).unwrap();
        }
        Draft(save)
    });
    PLAIN.clone()
}

fn distance(at: Point, [x, y]: [usize; 2]) -> f32 {
    (at.x.abs_diff(x) as f32).hypot(at.y.abs_diff(y) as f32)
}

impl Draft {
    pub fn nations(&self) -> Vec<Nation> {
        self.header.nations().unwrap().unwrap()
    }

    pub fn is_land(&self, at: Point) -> bool {
        f64::from(self.tile(at).unwrap().elevation) > self.header.sea_level().unwrap()
    }

    fn change(mut self, change: impl Fn(Point, &mut Tile)) -> Self {
        let sea = self.header.sea_level().unwrap();
        for at in every_tile() {
            let mut tile = self.tile(at).unwrap();
            change(at, &mut tile);
            if f64::from(tile.elevation) <= sea {
                (tile.biome, tile.owner, tile.river) = (Biome::Ocean, None, false);
                (tile.resource, tile.resource_density) = (Resource::None, 0);
            } else if tile.biome == Biome::Ocean {
                tile.biome = Biome::Shore;
            }
            self.set_tile(at, tile).unwrap();
        }
        let mut points = self.header.points().unwrap();
        points.retain(|point| self.is_land(point.position()));
        self.header.set_points(&points).unwrap();
        self.with_capitals_at_home()
    }

    /// Moves each capital that is off its nation's land to that land, or else claims some.
    fn with_capitals_at_home(mut self) -> Self {
        for number in 0..self.nations().len() {
            let capitals =
                Vec::from_iter(self.nations().iter().map(|it| SIZE.point_at(it.capital)));
            let is_home = |at: &Point| self.tile(*at).unwrap().owner == Some(number as u8);
            if !is_home(&capitals[number]) {
                let free = || every_tile().find(|at| self.is_land(*at) && !capitals.contains(at));
                let Point { x, y } = every_tile().filter(is_home).last().or_else(free).unwrap();
                self = self.capital(number, [x, y]);
            }
        }
        self
    }

    /// Raises or lowers the ground in a blob with a frayed edge, most of all in its middle.
    pub fn reshape(self, centre: [usize; 2], radius: f32, by: f32) -> Self {
        self.change(|at, tile| {
            let strength = 1.0 - distance(at, centre) / radius;
            let is_frayed = strength < 0.15 && (at.x * 7 + at.y * 13) % 3 == 0;
            if strength > 0.0 && !is_frayed {
                tile.elevation = (tile.elevation + by * strength).clamp(0.01, 1.0);
                tile.humidity = (tile.humidity - by * strength / 4.0).clamp(0.0, 1.0);
            }
        })
    }

    pub fn flood(mut self, level: f64) -> Self {
        self.header.set_sea_level(level).unwrap();
        self.change(|_, _| ())
    }

    pub fn claim(self, centre: [usize; 2], radius: f32, owner: Option<u8>) -> Self {
        self.change(|at, tile| {
            tile.owner = if distance(at, centre) <= radius { owner } else { tile.owner }
        })
    }

    pub fn deposit(self, centre: [usize; 2], radius: f32, resource: Resource) -> Self {
        self.change(|at, tile| {
            if distance(at, centre) <= radius {
                (tile.resource, tile.resource_density) = (resource, 50 + resource as u8);
            }
        })
    }

    /// Draws or dries a river in a rectangle.
    pub fn river(
        self,
        x: std::ops::Range<usize>,
        y: std::ops::Range<usize>,
        is_there: bool,
    ) -> Self {
        self.change(|at, tile| {
            tile.river = if x.contains(&at.x) && y.contains(&at.y) { is_there } else { tile.river };
        })
    }

    pub fn point(mut self, [x, y]: [usize; 2], value: f64) -> Self {
        let mut points = self.header.points().unwrap();
        points.retain(|point| (point.x, point.y) != (x, y));
        points.push(StrategicPoint { x, y, kind: PointKind::MountainPass, value });
        self.header.set_points(&points).unwrap();
        self
    }

    pub fn nation(mut self, number: usize, edit: impl FnOnce(&mut Nation)) -> Self {
        let mut nations = self.nations();
        edit(&mut nations[number]);
        self.set_nations(&nations).unwrap();
        self
    }

    pub fn capital(mut self, number: usize, [x, y]: [usize; 2]) -> Self {
        let at = Point::new(x, y);
        let tile = Tile { owner: Some(number as u8), ..self.tile(at).unwrap() };
        self.set_tile(at, tile).unwrap();
        self.nation(number, |nation| nation.capital = SIZE.index_of(at))
    }

    pub fn found(mut self, name: &str, capital: [usize; 2], radius: f32) -> Self {
        let mut nations = self.nations();
        let number = nations.len();
        nations.push(Nation {
            id: format!("nation-{number}"),
            name: name.into(),
            ..nations[0].clone()
        });
        self.set_nations(&nations).unwrap();
        self.capital(number, capital).claim(capital, radius, Some(number as u8))
    }

    pub fn key(mut self, key: &str, json: &str) -> Self {
        self.header.set_raw(key, json).unwrap();
        self
    }
}
