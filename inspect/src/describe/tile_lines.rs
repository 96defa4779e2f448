//! One tile as text.

use sov_savefmt::{Biome, Layer, Resource};

use super::TileReport;
use crate::support::wording::{ShowName, owner_label};

impl TileReport {
    /// Each line's label and its value.
    pub fn lines(&self, show_name: ShowName) -> [(&'static str, String); 11] {
        let number = |value: Option<f32>| value.map(|value| format!("{value:?}"));
        let answer =
            |holds: Option<bool>| holds.map(|holds| if holds { "yes" } else { "no" }.to_owned());
        let unknown = |id: Option<u8>| id.map(|id| format!("unknown id {id}"));
        let resource = match (self.resource, self.resource_density) {
            (Some(Resource::None), _) => Some("none".to_owned()),
            (Some(resource), Some(density)) => Some(format!("{resource}, density {density}")),
            (Some(resource), None) => Some(format!("{resource}, density lost")),
            (None, _) => unknown(self.resource_type),
        };
        let owner = owner_label(self.owner, self.owner_name.as_deref().map(show_name));
        let lines = [
            ("tile", Some(self.at.to_string())),
            ("biome", self.biome.map(biome).or(unknown(self.biome_id))),
            ("elevation", number(self.elevation)),
            ("temperature", number(self.temperature)),
            ("humidity", number(self.humidity)),
            ("river", answer(self.river)),
            ("lake", answer(self.lake)),
            ("water", answer(self.water)),
            ("near shore", answer(self.near_shore)),
            ("resource", resource),
            ("owner", (!self.lost.contains(&Layer::Ownership)).then_some(owner)),
        ];
        lines.map(|(label, value)| (label, value.unwrap_or_else(|| "lost".into())))
    }
}

/// The key, and the game's own word where that is another.
fn biome(biome: Biome) -> String {
    match biome.label() {
        label if label == biome.key().replace('_', " ") => biome.to_string(),
        label => format!("{biome} ({label})"),
    }
}
