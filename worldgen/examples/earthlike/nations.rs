//! Measures of a world's nations, from its layers and their records.

use std::collections::BTreeSet;

use sov_savefmt::{Point, Resource, Rgb, UNCLAIMED, World};
use sov_worldgen::Recipe;

use super::measures::{Measure, is_land};
use super::rivers;

/// What holds of the nations of any one world.
pub fn measure(world: &World, recipe: &Recipe) -> Vec<Measure> {
    let mut holdings = vec![[0.0; Resource::ALL.len()]; world.nations.len()];
    for (&owner, &kind) in world.ownership.tiles().iter().zip(world.resource_type.tiles()) {
        if let Some(holding) = holdings.get_mut(usize::from(owner)) {
            holding[usize::from(kind)] += 1.0;
        }
    }
    let areas = holdings.iter().map(|holding| holding.iter().sum::<f64>());
    let (least, most) = (areas.clone().fold(f64::MAX, f64::min), areas.clone().fold(0.0, f64::max));
    let mean = areas.sum::<f64>() / holdings.len() as f64;
    let basics = [Resource::Timber, Resource::Stone, Resource::Iron, Resource::Fertile];
    let lacking = holdings.iter().filter(|it| basics.iter().any(|&kind| it[kind as usize] == 0.0));
    let is_stocked = |tile: usize| {
        ![Resource::None as u8, Resource::Fish as u8].contains(&world.resource_type.tiles()[tile])
    };
    let on_lakes =
        (0..world.size().tiles()).filter(|&it| rivers::is_lake(world, it) && is_stocked(it));

    let names: Vec<Vec<char>> = (world.nations.iter())
        .map(|it| it.name.rsplit(' ').next().unwrap_or("").to_lowercase().chars().collect())
        .collect();
    let stems: BTreeSet<&[char]> = names.iter().map(|name| &name[..name.len().min(3)]).collect();
    let stutters = |name: &&Vec<char>| BTreeSet::from_iter(name.windows(2)).len() + 1 < name.len();
    let neighbours = neighbours(world);
    let difference =
        |&(a, b): &(usize, usize)| delta_e(world.nations[a].color, world.nations[b].color);
    let (count, balance) = (recipe.nations.count as f64, recipe.territory.balance);
    Measure::list([
        ("nations", holdings.len() as f64, (count, count)),
        ("smallest", least / mean, (0.1, 1.0)),
        ("area ratio", most / least, (1.0, if balance == 1.0 { 1.5 } else { f64::INFINITY })),
        ("lacking", lacking.count() as f64, (0.0, if balance > 0.0 { 0.0 } else { count })),
        ("on lakes", on_lakes.count() as f64, (0.0, 0.0)),
        ("stutters", names.iter().filter(stutters).count() as f64, (0.0, 0.0)),
        ("same stems", (names.len() - stems.len()) as f64, (0.0, 0.0)),
        ("rhymes", rhyming(&names, &neighbours), (0.0, 1.0)),
        (
            "colours",
            neighbours.iter().map(difference).fold(f64::MAX, f64::min),
            (20.0, f64::INFINITY),
        ),
    ])
}

/// The share of the land that nations hold in `world` which has an owner of the same name in
/// `other`. Land that is sea there has not.
pub fn kept(world: &World, other: &World) -> f64 {
    let (size, other_size) = (world.size(), other.size());
    let claimed = (0..size.tiles()).filter(|&tile| world.ownership.tiles()[tile] != UNCLAIMED);
    let is_kept = |&tile: &usize| {
        let at = size.point_at(tile);
        let scaled = |at: usize, from: usize, to: usize| (2 * at + 1) * to / (2 * from);
        let there = Point::new(
            scaled(at.x, size.width, other_size.width),
            scaled(at.y, size.height, other_size.height),
        );
        let owner = other.nations.get(usize::from(other.ownership[there]));
        is_land(other, other_size.index_of(there))
            && owner
                .is_some_and(|it| it.name == world.nations[usize::from(world.ownership[at])].name)
    };
    claimed.clone().filter(is_kept).count() as f64 / claimed.count() as f64
}

/// The pairs of nations that share a border.
fn neighbours(world: &World) -> BTreeSet<(usize, usize)> {
    let (owners, width) = (world.ownership.tiles(), world.size().width);
    let across = owners.chunks(width).flat_map(|row| row.iter().zip(&row[1..]));
    let pairs = across.chain(owners.iter().zip(&owners[width..]));
    let borders = pairs.filter(|&(&a, &b)| a != b && a.max(b) != UNCLAIMED);
    borders.map(|(&a, &b)| (a.min(b).into(), a.max(b).into())).collect()
}

/// The share of the pairs of neighbours whose names end in the same two letters.
fn rhyming(names: &[Vec<char>], neighbours: &BTreeSet<(usize, usize)>) -> f64 {
    let rhymes = |&&(a, b): &&(usize, usize)| names[a].last_chunk::<2>() == names[b].last_chunk();
    neighbours.iter().filter(rhymes).count() as f64 / neighbours.len().max(1) as f64
}

/// The CIE 1976 difference of two colours. About 2 can just be seen.
fn delta_e(a: Rgb, b: Rgb) -> f64 {
    let lab = |color: Rgb| {
        let [r, g, b] = color.map(|it| ((f64::from(it) / 255.0 + 0.055) / 1.055).powf(2.4));
        let x = ((0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.9505).cbrt();
        let y = (0.2126 * r + 0.7152 * g + 0.0722 * b).cbrt();
        let z = ((0.0193 * r + 0.1192 * g + 0.9505 * b) / 1.089).cbrt();
        [116.0 * y, 500.0 * (x - y), 200.0 * (y - z)]
    };
    lab(a).into_iter().zip(lab(b)).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}
