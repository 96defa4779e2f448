//! What must hold between a world and its edit. None of this uses the code that it checks.

use std::collections::HashSet;

use serde_json::Value;
use sov_savefmt::{Biome, Layer, Point, PointKind, UNCLAIMED, World};

use super::{is_land, tiles};
use crate::edit::area::neighbours;

pub fn changed_tiles(before: &World, after: &World, layers: &[Layer]) -> Vec<Point> {
    let differs = |&at: &Point| {
        layers.iter().any(|&layer| {
            let start = before.size().index_of(at) * layer.tile_bytes();
            let bytes = start..start + layer.tile_bytes();
            before.layer_bytes(layer)[bytes.clone()] != after.layer_bytes(layer)[bytes]
        })
    };
    tiles(before).filter(differs).collect()
}

/// The river tiles with no way to the sea or the map's edge that never climbs.
pub fn stranded_rivers(world: &World) -> Vec<Point> {
    let size = world.size();
    let mut left: HashSet<Point> = tiles(world).filter(|&at| world.river_mask[at] != 0).collect();
    let is_mouth = |&at: &Point| neighbours(size, at).filter(|&to| is_land(world, to)).count() < 4;
    let mut front: Vec<Point> = left.extract_if(is_mouth).collect();
    while let Some(at) = front.pop() {
        front.extend(
            neighbours(size, at)
                .filter(|to| world.elevation[*to] >= world.elevation[at] && left.remove(to)),
        );
    }
    left.into_iter().collect()
}

/// How far a tile is from the area of an edit.
fn distance(edit: &Value, at: Point) -> f64 {
    let spot = |value: &Value| [0, 1].map(|axis| value[axis].as_f64().unwrap());
    let spots =
        |key: &str| edit[key].as_array().map(|list| list.iter().map(spot).collect::<Vec<_>>());
    let [x, y] = [at.x as f64, at.y as f64];
    let to_side = |[[x0, y0], [x1, y1]]: [[f64; 2]; 2]| {
        let (across, down) = (x1 - x0, y1 - y0);
        let share = (((x - x0) * across + (y - y0) * down)
            / (across * across + down * down).max(1e-9))
        .clamp(0.0, 1.0);
        (x0 + share * across - x).hypot(y0 + share * down - y)
    };
    let to_line = |line: &[[f64; 2]]| {
        line.windows(2).map(|side| to_side([side[0], side[1]])).fold(f64::MAX, f64::min)
    };
    if let Some(name) = edit["picture"].as_str() {
        let side = match name {
            "hill.png" => 39.0,
            "pit.png" => 29.0,
            _ => 23.0,
        };
        let [left, top] = spot(&edit["at"]);
        return (x - x.clamp(left, left + side)).hypot(y - y.clamp(top, top + side));
    }
    if let Some(mut corners) = spots("polygon") {
        corners.push(corners[0]);
        let crosses = |side: &&[[f64; 2]]| {
            let [[x0, y0], [x1, y1]] = [side[0], side[1]];
            (y0 <= y) != (y1 <= y) && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0)
        };
        return if corners.windows(2).filter(crosses).count() % 2 == 1 {
            0.0
        } else {
            to_line(&corners)
        };
    }
    if let Some(path) = spots("path") {
        return to_line(&path) - edit["width"].as_f64().unwrap() / 2.0;
    }
    if edit["mask"].is_string() {
        return [[70.0, 60.0], [190.0, 130.0]]
            .map(|at| to_side([at; 2]) - 200f64.sqrt())
            .into_iter()
            .fold(f64::MAX, f64::min);
    }
    let centre = spot(if edit["at"].is_null() { &edit["capital"] } else { &edit["at"] });
    to_side([centre; 2]) - edit["radius"].as_f64().unwrap_or(0.0)
}

/// Nothing changes beyond the margin, but along a drawn river and at a drowned capital's new place.
pub fn is_local(edit: &Value, before: &World, after: &World) -> Result<(), String> {
    if edit["do"] == "flood" {
        return Ok(());
    }
    // A tile is in an area if the area's edge passes through it.
    let margin = edit["margin"].as_f64().unwrap_or(64.0).max(1.0);
    let capitals = before
        .nations
        .iter()
        .zip(&after.nations)
        .map(|(old, new)| [old, new].map(|it| before.size().point_at(it.capital)));
    let rehoused: Vec<Point> =
        capitals.clone().filter(|[old, _]| !is_land(after, *old)).map(|[_, new]| new).collect();
    let rivers: Vec<Point> =
        tiles(after).filter(|&at| edit["do"] == "river" && after.river_mask[at] != 0).collect();
    let is_near = |at: Point| match edit["do"] == "river" {
        true => {
            rivers.iter().any(|&river| (at.squared_distance(river) as f64).sqrt() <= margin + 3.0)
        }
        false => distance(edit, at) <= margin,
    };
    let points = |one: &World, other: &World| {
        one.points
            .iter()
            .filter(|point| !other.points.contains(point))
            .map(|point| point.position())
            .collect::<Vec<_>>()
    };
    let moved =
        capitals.filter(|[old, new]| old != new && edit["do"] != "nation").flatten().collect();
    let changed = [
        changed_tiles(before, after, &Layer::ALL),
        points(before, after),
        points(after, before),
        moved,
    ];
    match changed.concat().into_iter().find(|at| !is_near(*at) && !rehoused.contains(at)) {
        Some(at) => Err(format!("{at} changed, beyond the margin")),
        None => Ok(()),
    }
}

pub fn layers_agree(world: &World) -> Result<(), String> {
    for at in tiles(world) {
        let values = [world.elevation[at], world.temperature[at], world.humidity[at]];
        let has_land_biome = world.biome_ids[at] > Biome::Ocean as u8;
        let is_bare = world.ownership[at] == UNCLAIMED
            && world.resource_type[at] == 0
            && world.river_mask[at] == 0;
        let agrees = has_land_biome == is_land(world, at)
            && (is_land(world, at) || is_bare)
            && (world.resource_type[at] == 0) == (world.resource_density[at] == 0)
            && values.iter().all(|value| (0.0..=1.0).contains(value));
        if !agrees {
            return Err(format!("the layers disagree at {at}"));
        }
    }
    for point in &world.points {
        let at = point.position();
        if is_land(world, at) == (point.kind == PointKind::Strait)
            || point.kind == PointKind::RiverCrossing && world.river_mask[at] == 0
        {
            return Err(format!("{point:?} does not lie on what it names"));
        }
    }
    match (0..)
        .zip(&world.nations)
        .find(|(number, nation)| world.ownership.tiles()[nation.capital] != *number)
    {
        Some((number, _)) => Err(format!("nation {number} does not hold its capital")),
        None => Ok(()),
    }
}

/// Only `claim` and `nation` move borders, and only edits of the ground move that.
pub fn leaves_the_rest(edit: &Value, before: &World, after: &World) -> Result<(), String> {
    let kind = edit["do"].as_str().unwrap();
    let free: &[Layer] = match kind {
        "claim" | "nation" => &[Layer::Ownership],
        "deposit" => &[Layer::ResourceType, Layer::ResourceDensity],
        "biome" => &[Layer::BiomeIds, Layer::ResourceType, Layer::ResourceDensity],
        "climate" => &[
            Layer::Temperature,
            Layer::Humidity,
            Layer::BiomeIds,
            Layer::ResourceType,
            Layer::ResourceDensity,
        ],
        _ => &Layer::ALL[..7],
    };
    let is_capital =
        |at| after.nations.iter().any(|nation| nation.capital == after.size().index_of(at));
    for layer in Layer::ALL.into_iter().filter(|layer| !free.contains(layer)) {
        let may_change =
            |at: Point| layer == Layer::Ownership && (!is_land(after, at) || is_capital(at));
        if let Some(at) =
            changed_tiles(before, after, &[layer]).into_iter().find(|&at| !may_change(at))
        {
            return Err(format!("{layer} changed at {at}"));
        }
    }
    Ok(())
}
