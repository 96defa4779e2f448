//! One tile as text.

use sov_inspect::describe::TileReport;
use sov_savefmt::{Biome, Layer, Resource};

use crate::print::console::Console;
use crate::print::table::owner_label;

pub fn print(console: &Console, tile: &TileReport) {
    let number = |value: Option<f32>| value.map(|value| format!("{value:?}"));
    let answer =
        |holds: Option<bool>| holds.map(|holds| if holds { "yes" } else { "no" }.to_owned());
    let unknown = |id: Option<u8>| id.map(|id| format!("unknown id {id}"));
    let resource = match (tile.resource, tile.resource_density) {
        (Some(Resource::None), _) => Some("none".to_owned()),
        (Some(resource), Some(density)) => Some(format!("{resource}, density {density}")),
        (Some(resource), None) => Some(format!("{resource}, density lost")),
        (None, _) => unknown(tile.resource_type),
    };
    let owner = owner_label(tile.owner, tile.owner_name.as_deref());
    let lines = [
        ("tile", Some(tile.at.to_string())),
        ("biome", tile.biome.map(biome).or(unknown(tile.biome_id))),
        ("elevation", number(tile.elevation)),
        ("temperature", number(tile.temperature)),
        ("humidity", number(tile.humidity)),
        ("river", answer(tile.river)),
        ("lake", answer(tile.lake)),
        ("water", answer(tile.water)),
        ("near shore", answer(tile.near_shore)),
        ("resource", resource),
        ("owner", (!tile.lost.contains(&Layer::Ownership)).then_some(owner)),
    ];
    for (label, value) in lines {
        console.line(format_args!("{label:<12} {}", value.as_deref().unwrap_or("lost")));
    }
}

/// The key, and the game's own word where that is another.
fn biome(biome: Biome) -> String {
    match biome.label() {
        label if label == biome.key().replace('_', " ") => biome.to_string(),
        label => format!("{biome} ({label})"),
    }
}
