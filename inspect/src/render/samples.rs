//! Small worlds for the tests of pictures and exports.

use sov_savefmt::{
    Biome, Grid, Meta, PointKind, Resource, Save, Size, StrategicPoint, UNCLAIMED, World,
};

/// Unlike itself under any flip or turn: the ground rises eastward and, more gently, southward,
/// out of a sea in the north-west. A river runs down column 30.
pub(crate) fn lopsided_world() -> World {
    fn grid<T>(value: impl Fn(usize, usize) -> T) -> Grid<T> {
        let size = Size::new(40, 24);
        let points = (0..size.tiles()).map(|index| size.point_at(index));
        Grid::from_vec(size, points.map(|at| value(at.x, at.y)).collect()).unwrap()
    }
    let height = |x: usize, y: usize| 0.1 + x as f32 * 0.015 + y as f32 * 0.005;
    let biome = |x, y| match (height(x, y) > 0.3, y < 12) {
        (false, _) => Biome::Ocean,
        (true, true) => Biome::Woodland,
        (true, false) if x < 20 => Biome::Desert,
        (true, false) => Biome::Mountain,
    };
    let resource = |x, y| if x >= 36 && y >= 20 { Resource::Gold } else { biome(x, y).resource() };
    let owned = |x, y| (20..25).contains(&x) && (2..7).contains(&y);
    World {
        sea_level: 0.3,
        elevation: grid(height),
        temperature: grid(|_, y| y as f32 / 23.0),
        humidity: grid(|x, _| x as f32 / 39.0),
        biome_ids: grid(|x, y| biome(x, y) as u8),
        river_mask: grid(|x, _| u8::from(x == 30)),
        resource_type: grid(|x, y| resource(x, y) as u8),
        resource_density: grid(|x, y| if resource(x, y) == Resource::None { 0 } else { 200 }),
        ownership: grid(|x, y| if owned(x, y) { 0 } else { UNCLAIMED }),
        points: vec![StrategicPoint { x: 24, y: 17, kind: PointKind::MountainPass, value: 10.0 }],
        nations: Vec::new(),
    }
}

pub(crate) fn lopsided_save() -> Save<'static> {
    save_of(lopsided_world())
}

/// A small classic world in which the first nation has conquered the top row.
pub(crate) fn generated_save() -> Save<'static> {
    let recipe = sov_worldgen::Recipe::classic(Size::new(120, 100));
    let mut world = sov_worldgen::generate(&42.into(), &recipe, &|_| {}).unwrap();
    assert!(!world.nations.is_empty());
    world.ownership.row_mut(0).fill(0);
    save_of(world)
}

pub(crate) fn save_of(world: World) -> Save<'static> {
    let meta = Meta { id: "a".into(), name: "Test".into(), seed: 42.into(), created_at: 0 };
    Save::of_world(&meta, world).unwrap()
}

/// A nation with this name and capital.
pub(crate) fn nation(name: &str, capital: usize) -> sov_savefmt::Nation {
    let nation = serde_json::json!({
        "id": "nation-0", "name": name, "color": [200, 30, 30], "capital": capital, "founded": 0,
        "government": "empire",
        "flag": { "type": "solid", "background": [0, 0, 0], "accent": [0, 0, 1] },
        "personality": {
            "aggression": 0, "expansionism": 0, "diplomacy": 0, "mercantilism": 0, "militarism": 0,
        },
        "stats": { "population": 1, "military": 1, "economy": 1, "diplomacy": 1 },
    });
    serde_json::from_value(nation).unwrap()
}
