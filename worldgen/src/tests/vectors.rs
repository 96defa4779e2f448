//! The classic generator against figures measured from the game.

use std::collections::BTreeMap;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use sov_savefmt::{FormatVersion, Layer, Meta, Nation, NationStats, Personality, PointKind, World};

use crate::{Recipe, generate, generate_file};

#[derive(Deserialize)]
pub(super) struct Case {
    pub(super) seed: String,
    set: Vec<String>,
    sea: f64,
    points: [usize; 4],
    capitals: Vec<usize>,
    layers: [String; 8],
    file: String,
}

pub(super) fn cases() -> BTreeMap<String, Case> {
    toml::from_str(include_str!("../../vectors/worlds.toml")).unwrap()
}

impl Case {
    pub(super) fn recipe(&self) -> Recipe {
        let mut recipe = Recipe::default();
        for (path, value) in self.set.iter().filter_map(|setting| setting.split_once('=')) {
            recipe.set(path, value).unwrap();
        }
        recipe
    }

    pub(super) fn world(&self) -> World {
        generate(&self.seed.parse().unwrap(), &self.recipe(), &|_| ()).unwrap()
    }
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn every_world_is_the_games() {
    assert_eq!(cases().len(), 20);
    for (name, case) in cases() {
        let (id, seed) = ("save-1700000000000-4fzzzx".into(), case.seed.parse().unwrap());
        let meta = Meta { id, name: "Autosave".into(), seed, created_at: 1_700_000_000_000 };
        let mut file = Vec::new();
        let world =
            generate_file(&meta, &case.recipe(), FormatVersion::V1, &|_| (), &mut file).unwrap();
        assert_eq!(world.sea_level, case.sea, "{name}");
        for (layer, expected) in Layer::ALL.into_iter().zip(&case.layers) {
            assert_eq!(&digest(world.layer_bytes(layer))[..16], expected, "{name}: {layer}");
        }
        let count = |kind| world.points.iter().filter(|point| point.kind == kind).count();
        assert_eq!(PointKind::ALL.map(count), case.points, "{name}");
        let capitals: Vec<usize> = world.nations.iter().map(|nation| nation.capital).collect();
        assert_eq!(capitals, case.capitals, "{name}");
        assert_eq!(digest(&file), case.file, "{name}");
    }
}

fn line_of(nation: &Nation) -> String {
    let Nation { capital, color: [red, green, blue], government, flag, .. } = nation;
    let Personality { aggression, expansionism, diplomacy, mercantilism, militarism } =
        nation.personality;
    let NationStats { population, military, economy, diplomacy: standing } = nation.stats;
    let tones = [flag.background, flag.accent].into_iter().chain(flag.detail).flatten();
    format!(
        "{capital} {red} {green} {blue} {government} {aggression} {expansionism} {diplomacy} \
         {mercantilism} {militarism} {population} {military} {economy} {standing} {} {}",
        flag.pattern,
        tones.map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
    )
}

#[test]
fn nations_are_the_games() {
    for name in ["default-42", "every-knob"] {
        let lines = include_str!("../../vectors/nations.txt").lines();
        let expected: Vec<&str> =
            lines.filter_map(|it| it.strip_prefix(name)).map(str::trim).collect();
        let nations = cases()[name].world().nations;
        assert_eq!(nations.iter().map(line_of).collect::<Vec<_>>(), expected);
        assert_eq!((nations[3].id.as_str(), nations[3].founded), ("nation-3", 0.0));
    }
}
